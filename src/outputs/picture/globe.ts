/**
 * An orthographic picture of a star-shaped body, with cast shadows.
 *
 * Parallel rays stay within the half-planes that share an axis along them through the body's centre. Walking such a
 * meridian away from the source, a point is reached only if it lies farther from the axis than all before it. So one
 * sweep about the sun finds every shadow, and one about the camera finds what each pixel sees, with no ray marching.
 */
import type { Vector } from '../../core/geometry/cube.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { SUN_WIDTH, type Sun, towardSun } from '../../surface/lighting.ts';
import { writeLongitudeLatitude } from '../../terrain/bodies/cube-lattice.ts';
import type { RadialGrid } from '../../terrain/bodies/radial-grid.ts';
import type { Facets } from './canvas.ts';
import { radiusAlong } from './relief.ts';

export interface GlobeView {
  /** The picture's side in pixels. */
  readonly size: number;
  /** The point under the camera. North is up, and the sun is as seen from this point. */
  readonly longitude: number;
  readonly latitude: number;
  readonly sun: Sun;
}

/** Unit vectors at right angles. Meridians start toward `first`, turn toward `second`, and all meet on `axis`. */
interface Frame {
  readonly first: Vector;
  readonly second: Vector;
  readonly axis: Vector;
}

/** All that threads share to make one picture. */
export interface GlobeScene {
  readonly surface: RadialGrid;
  readonly maxRadiusM: number;
  readonly size: number;
  readonly pixelM: number;
  readonly camera: Frame;
  readonly sun: Frame;
  /** For each meridian about the sun and each step along it, how much of the sun shows: 0 to 255. */
  readonly sunlight: Uint8Array;
  /** For each meridian about the camera and each pixel out from the centre, the angle from the axis of what is seen. */
  readonly seenAngles: Float32Array;
  /** For each meridian about the camera, the outline's distance from the centre in pixels. */
  readonly limbs: Float32Array;
}

const MARGIN = 1.04;
/** Neighbouring sight lines that land more steps apart than this have an occluding edge between them. */
const EDGE_STEPS = 8;

/** The cells along a cube's edge at which a cell is at most a pixel wide. */
export const globeQ = (size: number): number => Math.ceil((size * Math.PI) / 4);
export const meridianCount = (q: number): number => 4 * q;
const stepCount = (q: number): number => 2 * q;
const ringCount = (size: number): number => Math.ceil(size / 2) + 2;

const dot = (a: Vector, x: number, y: number, z: number): number => a[0] * x + a[1] * y + a[2] * z;

function toBody({ first, second, axis }: Frame, [a, b, c]: Vector): Vector {
  return first.map((_, part) => a * first[part] + b * second[part] + c * axis[part]) as Vector;
}

/** East, north and up at a longitude and latitude in degrees. */
function frameAt(longitude: number, latitude: number): Frame {
  const [lon, lat] = [longitude * RADIANS_PER_DEGREE, latitude * RADIANS_PER_DEGREE];
  return {
    first: [-Math.sin(lon), Math.cos(lon), 0],
    second: [-Math.sin(lat) * Math.cos(lon), -Math.sin(lat) * Math.sin(lon), Math.cos(lat)],
    axis: [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)],
  };
}

/** A scene whose tables `sweepMeridians` has yet to fill. `allocate` gives them memory that threads can share. */
export function globeScene(surface: RadialGrid, view: GlobeView, allocate: (bytes: number) => ArrayBufferLike) {
  const { q, radiiM } = surface;
  let maxRadiusM = 0;
  for (let node = 0; node < radiiM.length; node++) maxRadiusM = Math.max(maxRadiusM, radiiM[node]);
  const camera = frameAt(view.longitude, view.latitude);
  const [x, y, z] = toBody(camera, towardSun(view.sun));
  return {
    surface,
    maxRadiusM,
    size: view.size,
    pixelM: (2 * MARGIN * maxRadiusM) / view.size,
    camera,
    sun: frameAt(Math.atan2(y, x) / RADIANS_PER_DEGREE, Math.atan2(z, Math.hypot(x, y)) / RADIANS_PER_DEGREE),
    sunlight: new Uint8Array(allocate(meridianCount(q) * (stepCount(q) + 1))),
    seenAngles: new Float32Array(allocate(4 * meridianCount(q) * ringCount(view.size))),
    limbs: new Float32Array(allocate(4 * meridianCount(q))),
  } satisfies GlobeScene;
}

/** The outline of the body in one half-plane: at each step, the distance from the axis and the height along it. */
class Profile {
  readonly offAxisM: Float64Array;
  readonly alongAxisM: Float64Array;
  /** Steps traced. Later ones cannot come out from behind these. */
  length = 0;
  private readonly sines: Float64Array;
  private readonly cosines: Float64Array;

  constructor(private readonly scene: GlobeScene) {
    const steps = stepCount(scene.surface.q);
    this.offAxisM = new Float64Array(steps + 1);
    this.alongAxisM = new Float64Array(steps + 1);
    this.sines = this.offAxisM.map((_, step) => Math.sin((Math.PI * step) / steps));
    this.cosines = this.offAxisM.map((_, step) => Math.cos((Math.PI * step) / steps));
  }

  trace(frame: Frame, meridian: number): void {
    const { surface, maxRadiusM } = this.scene;
    const turn = (2 * Math.PI * meridian) / meridianCount(surface.q);
    const [outX, outY, outZ] = toBody(frame, [Math.cos(turn), Math.sin(turn), 0]);
    const [axisX, axisY, axisZ] = frame.axis;
    let widestM = 0;
    for (this.length = 0; this.length < this.sines.length; this.length++) {
      const sin = this.sines[this.length];
      const cos = this.cosines[this.length];
      if (cos < -SUN_WIDTH && maxRadiusM * sin < widestM) return;
      const radiusM = radiusAlong(
        surface,
        sin * outX + cos * axisX,
        sin * outY + cos * axisY,
        sin * outZ + cos * axisZ,
      );
      this.offAxisM[this.length] = radiusM * sin;
      this.alongAxisM[this.length] = radiusM * cos;
      widestM = Math.max(widestM, radiusM * sin);
    }
  }
}

function findSunlight({ offAxisM, alongAxisM, length }: Profile, sunlight: Uint8Array): void {
  sunlight[0] = 255;
  for (let step = 1, ridge = 0; step < length; step++) {
    // The sun's angle above the ridge that comes nearest to hiding it.
    const clearance = (offAxisM[step] - offAxisM[ridge]) / Math.abs(alongAxisM[ridge] - alongAxisM[step]);
    sunlight[step] = Math.round(255 * clamp(0.5 + clearance / SUN_WIDTH, 0, 1));
    if (offAxisM[step] > offAxisM[ridge]) ridge = step;
  }
}

/** Fills a meridian's rings, and returns its limb. */
function findSeen({ offAxisM, length }: Profile, pixelM: number, angles: Float32Array): number {
  const stepAngle = Math.PI / (offAxisM.length - 1);
  let ring = 1;
  let limb = 0;
  for (let step = 1; step < length; step++) {
    if (offAxisM[step] > offAxisM[limb]) limb = step;
    for (; ring * pixelM <= offAxisM[step]; ring++) {
      angles[ring] = (step - (offAxisM[step] - ring * pixelM) / (offAxisM[step] - offAxisM[step - 1])) * stepAngle;
    }
  }
  angles.fill(limb * stepAngle, ring);
  return offAxisM[limb] / pixelM;
}

/** Fills the scene's tables for `count` meridians from `first`. */
export function sweepMeridians(scene: GlobeScene, first: number, count: number): void {
  const profile = new Profile(scene);
  const steps = stepCount(scene.surface.q) + 1;
  const rings = ringCount(scene.size);
  for (let meridian = first; meridian < first + count; meridian++) {
    profile.trace(scene.sun, meridian);
    findSunlight(profile, scene.sunlight.subarray(meridian * steps, (meridian + 1) * steps));
    profile.trace(scene.camera, meridian);
    const angles = scene.seenAngles.subarray(meridian * rings, (meridian + 1) * rings);
    scene.limbs[meridian] = findSeen(profile, scene.pixelM, angles);
  }
}

/**
 * A value from a table with a row for each meridian, at a turn in radians and a fractional column. It is bilinear,
 * unless the four entries differ by more than `maxSpread`: then it is the nearest.
 */
function lookUp(table: Float32Array | Uint8Array, columns: number, turn: number, column: number, maxSpread: number) {
  const meridians = table.length / columns;
  const place = (turn / (2 * Math.PI) + 1) * meridians;
  const meridian = Math.floor(place);
  const inner = Math.min(Math.floor(column), columns - 1);
  const outer = Math.min(inner + 1, columns - 1);
  const near = (meridian % meridians) * columns;
  const far = ((meridian + 1) % meridians) * columns;
  const a = table[near + inner];
  const b = table[near + outer];
  const c = table[far + inner];
  const d = table[far + outer];
  const isSmooth = Math.max(a, b, c, d) - Math.min(a, b, c, d) <= maxSpread;
  const along = isSmooth ? column - inner : Math.round(column - inner);
  const around = isSmooth ? place - meridian : Math.round(place - meridian);
  return (a + (b - a) * along) * (1 - around) + (c + (d - c) * along) * around;
}

/** How much of the sun shows from the ground in a direction, 0 to 1. */
function sunlightAt({ sun, sunlight, surface }: GlobeScene, x: number, y: number, z: number): number {
  const steps = stepCount(surface.q);
  const turn = Math.atan2(dot(sun.second, x, y, z), dot(sun.first, x, y, z));
  const angle = Math.acos(clamp(dot(sun.axis, x, y, z), -1, 1));
  return lookUp(sunlight, steps + 1, turn, (angle / Math.PI) * steps, Infinity) / 255;
}

/** The slope of the ground, against a sphere, at the unit vector (x, y, z) toward the unit tangent (u, v, w). */
function slopeAlong(surface: RadialGrid, x: number, y: number, z: number, u: number, v: number, w: number): number {
  const reach = (0.7 * Math.PI) / (2 * surface.q);
  const ahead = radiusAlong(surface, x + reach * u, y + reach * v, z + reach * w);
  const behind = radiusAlong(surface, x - reach * u, y - reach * v, z - reach * w);
  return (ahead - behind) / (reach * (ahead + behind));
}

/** What a pixel sees, for each one that is on the body. */
export interface Sights extends Facets {
  /** Counted along the picture's rows. */
  readonly pixels: Int32Array;
  readonly longitudes: Float64Array;
  readonly latitudes: Float64Array;
  /** How much of the pixel the body fills, and how much of the sun shows from there. */
  readonly coverage: Float32Array;
  readonly sunlight: Float32Array;
}

export function sightsIn(scene: GlobeScene, tile: Tile): Sights {
  const { size, surface, camera, sun } = scene;
  const { first, second, axis } = camera;
  const edgeAngle = (EDGE_STEPS * Math.PI) / stepCount(surface.q);
  const most = tile.width * tile.height;
  const pixels = new Int32Array(most);
  const [longitudes, latitudes, place] = [new Float64Array(most), new Float64Array(most), new Float64Array(2)];
  const [cosIncidence, cosEmission, coverages, sunlight] = Array.from({ length: 4 }, () => new Float32Array(most));
  let count = 0;
  for (let cell = 0; cell < most; cell++) {
    const column = tile.column + (cell % tile.width);
    const row = tile.row + Math.floor(cell / tile.width);
    const right = column + 0.5 - size / 2;
    const up = size / 2 - (row + 0.5);
    const ring = Math.sqrt(right * right + up * up);
    const turn = Math.atan2(up, right);
    const coverage = Math.min(1, lookUp(scene.limbs, 1, turn, 0, Infinity) - ring + 0.5);
    if (coverage <= 0) continue;

    const angle = lookUp(scene.seenAngles, ringCount(size), turn, ring, edgeAngle);
    const sin = Math.sin(angle);
    const cos = Math.cos(angle);
    const cosTurn = ring ? right / ring : 1;
    const sinTurn = ring ? up / ring : 0;
    // The way out from the picture's centre, and the way round it.
    const outX = cosTurn * first[0] + sinTurn * second[0];
    const outY = cosTurn * first[1] + sinTurn * second[1];
    const outZ = cosTurn * first[2] + sinTurn * second[2];
    const roundX = cosTurn * second[0] - sinTurn * first[0];
    const roundY = cosTurn * second[1] - sinTurn * first[1];
    const roundZ = cosTurn * second[2] - sinTurn * first[2];
    // The direction of the ground that is seen, and the tangent to the meridian there.
    const x = sin * outX + cos * axis[0];
    const y = sin * outY + cos * axis[1];
    const z = sin * outZ + cos * axis[2];
    const awayX = cos * outX - sin * axis[0];
    const awayY = cos * outY - sin * axis[1];
    const awayZ = cos * outZ - sin * axis[2];

    const awaySlope = slopeAlong(surface, x, y, z, awayX, awayY, awayZ);
    const roundSlope = slopeAlong(surface, x, y, z, roundX, roundY, roundZ);
    const length = Math.sqrt(1 + awaySlope * awaySlope + roundSlope * roundSlope);
    const normalX = (x - awaySlope * awayX - roundSlope * roundX) / length;
    const normalY = (y - awaySlope * awayY - roundSlope * roundY) / length;
    const normalZ = (z - awaySlope * awayZ - roundSlope * roundZ) / length;
    writeLongitudeLatitude(x, y, z, place, 0);
    longitudes[count] = place[0];
    latitudes[count] = place[1];
    cosIncidence[count] = dot(sun.axis, normalX, normalY, normalZ);
    cosEmission[count] = Math.max(0, dot(axis, normalX, normalY, normalZ));
    sunlight[count] = sunlightAt(scene, x, y, z);
    coverages[count] = coverage;
    pixels[count++] = row * size + column;
  }
  return {
    pixels: pixels.subarray(0, count),
    longitudes: longitudes.subarray(0, count),
    latitudes: latitudes.subarray(0, count),
    cosIncidence,
    cosEmission,
    cosPhase: dot(sun.axis, ...axis),
    coverage: coverages,
    sunlight,
  };
}
