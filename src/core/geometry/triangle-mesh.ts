import type { Vector } from './cube.ts';

export interface TriangleMesh {
  /** x, y and z of each vertex. */
  readonly positions: Float64Array;
  /** Three vertex indices a triangle, counter-clockwise seen from outside. */
  readonly triangles: Uint32Array;
}

export interface Bounds {
  readonly min: Vector;
  readonly max: Vector;
}

/** The box around points whose x, y and z start every `stride` values. */
export function boundsOf(positions: ArrayLike<number>, stride = 3): Bounds {
  const min: Vector = [Infinity, Infinity, Infinity];
  const max: Vector = [-Infinity, -Infinity, -Infinity];
  for (let at = 0; at < positions.length; at += stride) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, max };
}

function squaredDistance(positions: ArrayLike<number>, from: number, to: number): number {
  const x = positions[3 * from] - positions[3 * to];
  const y = positions[3 * from + 1] - positions[3 * to + 1];
  const z = positions[3 * from + 2] - positions[3 * to + 2];
  return x * x + y * y + z * z;
}

/** Writes six indices at `at`: the quad a, b, c, d as two triangles that meet along its shorter diagonal. */
export function splitQuad(
  positions: ArrayLike<number>,
  a: number,
  b: number,
  c: number,
  d: number,
  triangles: Uint32Array,
  at: number,
): void {
  const alongAc = squaredDistance(positions, a, c) <= squaredDistance(positions, b, d);
  triangles[at] = a;
  triangles[at + 1] = b;
  triangles[at + 2] = alongAc ? c : d;
  triangles[at + 3] = alongAc ? a : b;
  triangles[at + 4] = c;
  triangles[at + 5] = d;
}

/** The next corner of the same triangle, as an index into a list of triangles. */
export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);
