import { FRAME, type Frame } from '../../terrain/bodies/body.ts';
import type { CachedField } from '../../terrain/cached-field.ts';

function riseAlong(heights: CachedField, { values }: Frame, axis: number, stepM: number): number {
  const x = stepM * values[axis];
  const y = stepM * values[axis + 1];
  const z = stepM * values[axis + 2];
  return (
    heights.valueToward(values[0] + x, values[1] + y, values[2] + z) -
    heights.valueToward(values[0] - x, values[1] - y, values[2] - z)
  );
}

/** The slope in radians at a frame's origin, from heights one step away on each of four sides. NaN without data. */
export function slopeAt(heights: CachedField, frame: Frame, stepM: number): number {
  const east = riseAlong(heights, frame, FRAME.east, stepM);
  const north = riseAlong(heights, frame, FRAME.north, stepM);
  return Math.atan(Math.sqrt(east * east + north * north) / (2 * stepM));
}
