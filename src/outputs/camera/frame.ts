/** A frame's arrays, and what is said of its pose. */
import type { Tile } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE, wrap } from '../../core/math/curves.ts';
import { applied, composed, plus, quaternionOf } from '../../core/math/rotation.ts';
import { levelOf } from '../../surface/light-levels.ts';
import { trueNorthDegrees } from '../../terrain/bodies/geography.ts';
import { transposed } from './affine.ts';
import { CLASSES } from './look.ts';
import type { Rig } from './rig.ts';
import { emptyTruth, shutterOver, type Truth } from './shutter.ts';

/** Row by row, with the bands of a pixel together. */
export interface Frame extends Truth {
  readonly bands: 1 | 3;
  /** The radiance factor I/F. */
  readonly radiance: Float32Array;
  /** In sRGB, at the fixed exposure. */
  readonly image: Uint8Array;
}

export function drawRadiance(rig: Rig, frame: number, eye: number, part: Tile, truth?: Truth): Float32Array {
  const colours = shutterOver(rig.surface, rig.space).draw(rig.shot(frame, eye), part, truth);
  if (rig.bands === 3) return colours;
  const greys = new Float32Array(colours.length / 3);
  for (let i = 0; i < greys.length; i++) greys[i] = colours[3 * i];
  return greys;
}

export function drawFrame(rig: Rig, frame: number, eye: number, part: Tile): Frame {
  const truth = emptyTruth(part.width * part.height);
  const radiance = drawRadiance(rig, frame, eye, part, truth);
  const image = new Uint8Array(radiance.length);
  for (let i = 0; i < image.length; i++) image[i] = levelOf(radiance[i] / rig.white);
  return { ...truth, bands: rig.bands, radiance, image };
}

export function sideBySide(left: Frame, right: Frame, rows: number): Frame {
  const pixels = left.depth.length + right.depth.length;
  const [radiance, image] = [new Float32Array(left.bands * pixels), new Uint8Array(left.bands * pixels)];
  const whole = { ...emptyTruth(pixels), bands: left.bands, radiance, image };
  for (const name of ['radiance', 'image', 'depth', 'normals', 'classes', 'boulders', 'craters'] as const) {
    for (let row = 0, at = 0; row < rows; row++) {
      for (const half of [left[name], right[name]]) {
        const length = half.length / rows;
        whole[name].set(half.subarray(row * length, (row + 1) * length), at);
        at += length;
      }
    }
  }
  for (const kind of ['boulders', 'craters'] as const)
    whole.listed[kind] = new Map([...left.listed[kind], ...right.listed[kind]]);
  return whole;
}

/** Without the last digits, which are rounding, or a minus sign on zero. */
const tidy = (value: number): number => +value.toFixed(12) + 0;

export function poseRecord({ poses, space, eyesM }: Rig, frame: number) {
  const { position, station, axes, sun, timeMs } = poses[frame];
  const toWorld = transposed(composed(station.axes, axes));
  const placed = (rightM: number) => {
    const origin = space.shown(plus(station.origin, applied(toWorld, [rightM, 0, 0])));
    return [...toWorld.map((row, axis) => [...row, origin[axis]].map(tidy)), [0, 0, 0, 1]];
  };
  const northDegrees = trueNorthDegrees(space.body, position[0], position[1]);
  return {
    frame,
    position,
    /** From the camera's axes to east, north and up where it stands; on a plane, along the map's x and y. */
    rotation: transposed(axes).map((row) => row.map(tidy)),
    camera_to_world: placed(0),
    right_camera_to_world: eyesM.length > 1 ? placed(eyesM[1]) : undefined,
    quaternion: quaternionOf(toWorld).map(tidy),
    time: timeMs === undefined ? undefined : new Date(timeMs).toISOString(),
    sun: {
      azimuth_degrees: tidy(wrap(Math.atan2(sun[0], sun[1]) / RADIANS_PER_DEGREE - northDegrees, 360)),
      elevation_degrees: tidy(Math.atan2(sun[2], Math.hypot(sun[0], sun[1])) / RADIANS_PER_DEGREE),
    },
  };
}

/** What is the same in every frame. */
export function rigRecord({ lens, space, eyesM, white, air }: Rig) {
  const { width, height, fx, fy, cx, cy } = lens;
  const isCurvedPlane = !space.body.whole && space.radiusM < Infinity;
  return {
    width,
    height,
    intrinsics: { fx, fy, cx, cy },
    camera_matrix: [
      [fx, 0, cx],
      [0, fy, cy],
      [0, 0, 1],
    ],
    stereo_baseline: eyesM[1],
    white,
    air,
    classes: CLASSES,
    world: isCurvedPlane
      ? { type: 'tangent_plane', anchor: space.anchorM, radius: space.radiusM }
      : { type: space.body.whole ? 'body_fixed' : 'plane' },
  };
}
