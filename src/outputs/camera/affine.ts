/** Maps between the camera's spaces, and boxes in them. */
import { cross, dot, type Matrix, type Triple, times } from '../../core/math/rotation.ts';

/** Three rows of four: a matrix, with the offset last in each. */
export type Affine = readonly number[];
/** The least and greatest x, then y, then z. */
export type Box = readonly number[];

export const EMPTY: Box = [Infinity, -Infinity, Infinity, -Infinity, Infinity, -Infinity];

export const affine = ([x, y, z]: Matrix, to: Triple): Affine => [...x, to[0], ...y, to[1], ...z, to[2]];

export const transposed = ([x, y, z]: Matrix): Matrix => [
  [x[0], y[0], z[0]],
  [x[1], y[1], z[1]],
  [x[2], y[2], z[2]],
];

export function inverted(m: Affine): Affine {
  const [x, y, z, offset] = [0, 1, 2, 3].map((column): Triple => [m[column], m[4 + column], m[8 + column]]);
  const scale = 1 / dot(x, cross(y, z));
  const rows: Matrix = [times(cross(y, z), scale), times(cross(z, x), scale), times(cross(x, y), scale)];
  return affine(rows, [-dot(rows[0], offset), -dot(rows[1], offset), -dot(rows[2], offset)]);
}

export const isEmpty = (box: Box): boolean => !(box[0] <= box[1]);

export const united = (a: Box, b: Box): Box =>
  a.map((side, index) => (index & 1 ? Math.max(side, b[index]) : Math.min(side, b[index])));

export const padded = (box: Box, aside: number, below = aside, above = aside): Box => [
  box[0] - aside,
  box[1] + aside,
  box[2] - aside,
  box[3] + aside,
  box[4] - below,
  box[5] + above,
];

/** The box around a box's image (Arvo 1990). */
export function mappedBox(m: Affine, box: Box): Box {
  if (isEmpty(box)) return EMPTY;
  const out = [m[3], m[3], m[7], m[7], m[11], m[11]];
  for (let row = 0; row < 3; row++) {
    for (let axis = 0; axis < 3; axis++) {
      const [a, b] = [m[4 * row + axis] * box[2 * axis], m[4 * row + axis] * box[2 * axis + 1]];
      out[2 * row] += Math.min(a, b);
      out[2 * row + 1] += Math.max(a, b);
    }
  }
  return out;
}

/** Carries a normal, in place, out of the space that a map leads into. Its length changes. */
export function normalOutOf(m: Affine, normal: Float64Array): void {
  const x = normal[0];
  const y = normal[1];
  const z = normal[2];
  for (let axis = 0; axis < 3; axis++) normal[axis] = m[axis] * x + m[4 + axis] * y + m[8 + axis] * z;
}

export function normalise(vector: Float64Array): void {
  const scale = 1 / Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
  for (let axis = 0; axis < 3; axis++) vector[axis] *= scale;
}
