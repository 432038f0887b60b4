/** A camera's settings, checked and turned into a shot for each frame and eye. */
import type { Window } from '../../core/geometry/grid.ts';
import { refuse, within } from '../../core/input/errors.ts';
import { parseTime } from '../../core/input/time.ts';
import { RADIANS_PER_DEGREE as RADIANS } from '../../core/math/curves.ts';
import { applied, cross, type Matrix, plus, type Triple, times, UP, unit } from '../../core/math/rotation.ts';
import { type Sun, towardSun, turned } from '../../surface/lighting.ts';
import { Sky, sightingFrom, stationAt } from '../../surface/sky.ts';
import { type Surface, SurfaceBatch } from '../../surface/surface.ts';
import { trueNorthDegrees } from '../../terrain/bodies/geography.ts';
import { planetOfRadius, radiusOf } from '../../terrain/bodies/planets.ts';
import { Samples } from '../../terrain/samples.ts';
import type { Scene } from '../output.ts';
import { PICTURE_DEFAULTS } from '../picture/plan.ts';
import { transposed } from './affine.ts';
import { Air, type AirKind } from './air.ts';
import { groundsUnder, onTheGround } from './footing.ts';
import { LOOK, LOOK_ONE, writeLooks } from './look.ts';
import { FOV_DEGREES, type ViewConfig } from './schema.ts';
import type { Lens, Shot } from './shutter.ts';
import { Space, type Station, seenFrom } from './space.ts';
import type { Row } from './trajectory.ts';

/** Vectors are east, north and up at the station. */
export interface Pose {
  /** x, y and height above the datum. */
  readonly position: Triple;
  readonly station: Station;
  /** Right, down and forward. */
  readonly axes: Matrix;
  readonly sun: Triple;
  readonly timeMs: number | undefined;
}

export interface Rig {
  readonly surface: Surface;
  readonly space: Space;
  readonly lens: Lens;
  readonly poses: readonly Pose[];
  /** How far each eye is to the right of the pose. */
  readonly eyesM: readonly number[];
  /** Around the cameras. */
  readonly window: Window;
  /** The first frame's sun, at the place that it faces. */
  readonly sun: Sun;
  /** The width of a pixel there. */
  readonly footprintM: number;
  readonly air: AirKind;
  readonly bands: 1 | 3;
  readonly white: number;
  shot(frame: number, eye: number): Shot;
}

/** The sky over a flat plane is that of a planet this large. */
const FLAT_SKY_RADIUS_M = 6_371_000;
/** Under a dusty sky, ground with no colour is given that of Mars. Its own reflectance is then the red. */
const MARS_TINT: Triple = [1, 0.62, 0.4];
const LEAST_WHITE_UNDER_SKY = 0.45;
/** Reflectance is probed so many times each way, at a spacing of the range over the second. */
const [PROBES, PROBE_SPACINGS] = [8, 128];

function lensOf({ width, height, fov_degrees, intrinsics }: ViewConfig): Lens {
  const fx = intrinsics?.fx ?? width / 2 / Math.tan((fov_degrees / 2) * RADIANS);
  const [fy, cx, cy] = [intrinsics?.fy ?? fx, intrinsics?.cx ?? (width - 1) / 2, intrinsics?.cy ?? (height - 1) / 2];
  for (const [name, focal, side] of [
    ['fx', fx, width],
    ['fy', fy, height],
  ] as const) {
    const fovDegrees = (2 * Math.atan(side / 2 / focal)) / RADIANS;
    if (intrinsics && !(fovDegrees >= FOV_DEGREES.min && fovDegrees <= FOV_DEGREES.max))
      refuse(
        ['intrinsics', name],
        `gives a field of view of ${+fovDegrees.toPrecision(3)}°, outside ${FOV_DEGREES.min}° to ${FOV_DEGREES.max}°; it is in pixels`,
      );
  }
  return { width, height, fx, fy, cx, cy };
}

async function rowsOf(config: ViewConfig, scene: Scene): Promise<Row[]> {
  const { position, trajectory, time } = config;
  const lookAt = (config.look_at ?? undefined) as Triple | undefined;
  const timeMs = time === null ? undefined : within('time', () => parseTime(time));
  if (trajectory === null) {
    if (!position) refuse('position', 'missing; give [x, y, height], or a trajectory');
    if (!lookAt) refuse('look_at', 'missing; give the [x, y, height] that the camera faces');
    const fail = (reason: string, field = 'position') => refuse(field, reason);
    return [{ position: position as unknown as Triple, lookAt, timeMs, refuse: fail }];
  }
  const { readTrajectory } = await import('./trajectory.ts');
  const rows = within('trajectory', () => readTrajectory(scene.inputs.files.open(trajectory), scene.body));
  const [first] = rows;
  const isLit = first.sun !== undefined || first.timeMs !== undefined;
  const { sunAzimuth, sunElevation } = PICTURE_DEFAULTS;
  const overruled = {
    look_at: lookAt && (first.lookAt ?? first.azimuthDegrees ?? first.elevationDegrees) !== undefined,
    roll_degrees: config.roll_degrees !== 0 && first.rollDegrees !== undefined,
    time: time !== null && isLit,
    sun_azimuth_degrees: config.sun_azimuth_degrees !== sunAzimuth && isLit,
    sun_elevation_degrees: config.sun_elevation_degrees !== sunElevation && isLit,
  };
  for (const [field, isOverruled] of Object.entries(overruled))
    if (isOverruled) refuse(field, "would not be read, since the trajectory's columns give that for each frame");
  return rows.map((row) => ({
    ...row,
    lookAt: row.lookAt ?? lookAt,
    timeMs: row.timeMs ?? timeMs,
    refuse: (reason, field) =>
      field === 'look_at' && lookAt ? refuse(field, reason) : within('trajectory', () => row.refuse(reason)),
  }));
}

/** The level way to the next place along the track that is not this one, or else from the last such. */
function alongTrack(rows: readonly Row[], index: number, space: Space, station: Station): number {
  const [x, y] = rows[index].position;
  for (const step of [1, -1]) {
    let other = index + step;
    while (rows[other]?.position[0] === x && rows[other].position[1] === y) other += step;
    if (!rows[other]) continue;
    const [east, north] = seenFrom(station, space.stationAt(rows[other].position).origin);
    return Math.atan2(step * east, step * north) / RADIANS;
  }
  return rows[index].refuse('the camera faces nowhere; give look_at, or a column azimuth_degrees');
}

function axesOf(rows: readonly Row[], index: number, space: Space, station: Station, rollDegrees: number): Matrix {
  const { position, lookAt, azimuthDegrees, elevationDegrees = 0, refuse: fail } = rows[index];
  const northDegrees = trueNorthDegrees(space.body, position[0], position[1]);
  const way = lookAt && seenFrom(station, space.stationAt(lookAt).origin);
  if (way && Math.hypot(...way) < 1e-6) fail('the camera is at the place that it faces', 'look_at');
  let heading: number;
  if (!way)
    heading = azimuthDegrees === undefined ? alongTrack(rows, index, space, station) : azimuthDegrees + northDegrees;
  // Straight down, the map's y is at the top.
  else heading = lookAt[0] === position[0] && lookAt[1] === position[1] ? 0 : Math.atan2(way[0], way[1]) / RADIANS;
  const forward = way ? unit(way) : towardSun({ azimuthDegrees: heading, elevationDegrees });
  const level = unit(cross(towardSun({ azimuthDegrees: heading, elevationDegrees: 0 }), UP));
  const roll = (rows[index].rollDegrees ?? rollDegrees) * RADIANS;
  const right = plus(times(level, Math.cos(roll)), cross(forward, level), Math.sin(roll));
  return [right, cross(forward, right), forward];
}

/** The mean reflectance of dry ground about a place, at a spacing. */
function reflectanceAround(surface: Surface, [x, y]: Triple, spacingM: number): number {
  const { body, scratch } = surface.ground;
  const { minX, minY, maxX, maxY } = body.windowAround(x, y, PROBES * spacingM);
  const across = (low: number, high: number) =>
    new Float64Array(PROBES).map((_, i) => low + ((high - low) * (i + 0.5)) / PROBES);
  const looks = new Int16Array(LOOK.length * PROBES ** 2);
  scratch.scoped(() =>
    writeLooks(
      new SurfaceBatch(surface, new Samples(body, { xs: across(minX, maxX), ys: across(minY, maxY) }, spacingM), {
        width: PROBES,
      }),
      looks,
    ),
  );
  let sum = 0;
  for (let at = 0; at < looks.length; at += LOOK.length)
    sum += Math.max(...looks.subarray(at + LOOK.colour, at + LOOK.colour + 3));
  return Math.max(0.005, sum / LOOK_ONE / PROBES ** 2);
}

function airOf({ air }: ViewConfig, surface: Surface): AirKind {
  if (air !== 'auto') return air;
  const planet = planetOfRadius(radiusOf(surface.ground.body));
  if (planet === 'Mars') return 'dusty';
  return planet === 'Earth' || surface.land || surface.ground.hasWater ? 'clear' : 'none';
}

function windowOver(rows: readonly Row[]): Window {
  const window = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  for (const {
    position: [x, y],
  } of rows) {
    [window.minX, window.maxX] = [Math.min(window.minX, x), Math.max(window.maxX, x)];
    [window.minY, window.maxY] = [Math.min(window.minY, y), Math.max(window.maxY, y)];
  }
  return window;
}

export async function openRig(config: ViewConfig, scene: Scene): Promise<Rig> {
  const { body } = scene;
  const lens = lensOf(config);
  const typed = await rowsOf(config, scene);
  const ground = await scene.groundToDraw();
  const surface = await scene.surfaceOf(ground);
  const rows = onTheGround(ground, typed, config.above_ground, config.trajectory === null);
  const [first] = rows;
  const space = new Space(body, first.position[0], first.position[1]);
  const sky =
    first.timeMs === undefined
      ? undefined
      : await within(config.time === null ? 'trajectory' : 'time', () => Sky.over(body));
  const fixedSun = { azimuthDegrees: config.sun_azimuth_degrees, elevationDegrees: config.sun_elevation_degrees };
  const sunOf = ({ timeMs, sun = fixedSun }: Row, [x, y]: Triple): Sun =>
    sky ? sightingFrom(stationAt(body, x, y), sky.positionOf('Sun', timeMs as number)) : sun;
  const poses = rows.map((row, index): Pose => {
    const station = space.stationAt(row.position);
    // A sun that the config gives stays where it is in space.
    const { lookAt, position } = sky || row.sun ? row : first;
    const lit = lookAt ?? position;
    const there = towardSun(turned(sunOf(row, lit), trueNorthDegrees(body, lit[0], lit[1])));
    const sun = applied(station.axes, applied(transposed(space.stationAt(lit).axes), there));
    return {
      position: row.position,
      station,
      axes: axesOf(rows, index, space, station, config.roll_degrees),
      sun,
      timeMs: row.timeMs,
    };
  });

  const faced = first.lookAt ?? first.position;
  const rangeM = first.lookAt
    ? Math.hypot(...seenFrom(poses[0].station, space.stationAt(faced).origin))
    : first.position[2] - groundsUnder(ground, [first.position])[0];
  const reflectance = reflectanceAround(
    surface,
    faced,
    2 ** Math.round(Math.log2(Math.min(rangeM, space.radiusM) / PROBE_SPACINGS)),
  );
  const kind = airOf(config, surface);
  const air = kind === 'none' ? undefined : new Air(kind, Math.min(space.radiusM, FLAT_SKY_RADIUS_M));
  const law = surface.scattering ? 'hapke' : kind === 'clear' ? 'matt' : 'lunar';
  const tint = kind === 'dusty' && surface.bandCount < 3 ? MARS_TINT : undefined;
  const eyesM = config.stereo_baseline === null ? [0] : [0, config.stereo_baseline];
  const pixelAngle = 1 / Math.max(lens.fx, lens.fy);
  return {
    surface,
    space,
    lens,
    poses,
    eyesM,
    window: windowOver(rows),
    sun: sunOf(first, faced),
    footprintM: rangeM * pixelAngle,
    air: kind,
    bands: air || surface.bandCount === 3 ? 3 : 1,
    white: config.white ?? Math.max(+(2 * reflectance).toPrecision(2), air ? LEAST_WHITE_UNDER_SKY : 0),
    shot(frame, eye) {
      const { position, station, axes, sun } = poses[frame];
      const radiusM = space.radiusM < Infinity ? Math.hypot(...station.origin) - position[2] : Infinity;
      return {
        lens,
        viewpoint: { position, station, pixelAngle, detail: config.detail },
        eye: times(axes[0], eyesM[eye]),
        axes,
        lighting: {
          sun,
          air,
          law,
          tint,
          ambient: config.ambient ?? undefined,
          reflectance,
          heightM: position[2],
          radiusM,
        },
      };
    },
  };
}
