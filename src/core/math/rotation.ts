/** Vectors and rotations in space, for work done once for each object rather than for each sample. */

export type Triple = readonly [number, number, number];
/** A 3 × 3 matrix, row by row. */
export type Matrix = readonly [Triple, Triple, Triple];

export const UP: Triple = [0, 0, 1];

export const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const cross = (a: Triple, b: Triple): Triple => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const times = (a: Triple, factor: number): Triple => [a[0] * factor, a[1] * factor, a[2] * factor];

/** a + factor × b */
export const plus = (a: Triple, b: Triple, factor = 1): Triple => [
  a[0] + factor * b[0],
  a[1] + factor * b[1],
  a[2] + factor * b[2],
];

/** Multiplies each part by the same part of `by`. */
export const stretched = (a: Triple, by: Triple): Triple => [a[0] * by[0], a[1] * by[1], a[2] * by[2]];

export const unit = (a: Triple): Triple => times(a, 1 / Math.sqrt(dot(a, a)));

export const tripleAt = (values: ArrayLike<number>, index: number): Triple => [
  values[3 * index],
  values[3 * index + 1],
  values[3 * index + 2],
];

export const applied = (m: Matrix, v: Triple): Triple => [dot(m[0], v), dot(m[1], v), dot(m[2], v)];

/** The rotation `first`, followed by `second`. */
export const composed = (first: Matrix, second: Matrix): Matrix => [
  mixedRows(first, second[0]),
  mixedRows(first, second[1]),
  mixedRows(first, second[2]),
];

const mixedRows = (m: Matrix, by: Triple): Triple => [
  m[0][0] * by[0] + m[1][0] * by[1] + m[2][0] * by[2],
  m[0][1] * by[0] + m[1][1] * by[1] + m[2][1] * by[2],
  m[0][2] * by[0] + m[1][2] * by[1] + m[2][2] * by[2],
];

/** Rodrigues's formula: R = cosine I + sine [k]× + share k kᵀ. */
function rodrigues(axis: Triple, sine: number, cosine: number, share: number): Matrix {
  const x = axis[0];
  const y = axis[1];
  const z = axis[2];
  return [
    [cosine + share * x * x, share * x * y - sine * z, share * x * z + sine * y],
    [share * x * y + sine * z, cosine + share * y * y, share * y * z - sine * x],
    [share * x * z - sine * y, share * y * z + sine * x, cosine + share * z * z],
  ];
}

/** Counter-clockwise about a unit axis. */
export function turnAbout(axis: Triple, angle: number): Matrix {
  const cosine = Math.cos(angle);
  return rodrigues(axis, Math.sin(angle), cosine, 1 - cosine);
}

/** The least rotation that takes one unit vector to another. Opposite ones must not lie along x. */
export function turnBetween(from: Triple, to: Triple): Matrix {
  const cosine = dot(from, to);
  return cosine > -1 + 1e-9 ? rodrigues(cross(from, to), 1, cosine, 1 / (1 + cosine)) : turnAbout([1, 0, 0], Math.PI);
}

export const NO_TURN = turnBetween(UP, UP);

/** A rotation as the unit quaternion x, y, z, w, from whichever of the four is largest (Shepperd 1978). */
export function quaternionOf([[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]]: Matrix): number[] {
  const multiples = [
    [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
    [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
    [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
    [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
  ];
  const best = multiples.find((multiple, index) => multiple[index] >= 1 - 1e-9) as number[];
  const length = Math.hypot(...best);
  return best.map((part) => part / length);
}
