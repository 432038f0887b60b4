import type { RadialGrid } from '../../terrain/bodies/radial-grid.ts';

const TABLE_STEPS = 2048;
/** Where a point of a flat face, from -1 to 1, lies along the equiangular face, from 0 to 1. */
const SHARES = Float64Array.from(
  { length: TABLE_STEPS + 2 },
  (_, step) => 0.5 + (2 / Math.PI) * Math.atan((2 * step) / TABLE_STEPS - 1),
);

function shareAt(tangent: number): number {
  const place = (tangent + 1) * (TABLE_STEPS / 2);
  const step = place | 0;
  return SHARES[step] + (place - step) * (SHARES[step + 1] - SHARES[step]);
}

/**
 * The radius in a direction of any length, bilinear between nodes. A picture asks a dozen times a pixel, so this
 * spells out the cube's faces and reads its arctangents from a table, good to 5e-8 of a face.
 */
export function radiusAlong({ q, radiiM }: RadialGrid, x: number, y: number, z: number): number {
  const sizeX = Math.abs(x);
  const sizeY = Math.abs(y);
  const sizeZ = Math.abs(z);
  const isPolar = sizeZ >= sizeX && sizeZ >= sizeY;
  const isY = sizeY >= sizeX;
  const face = isPolar ? (z > 0 ? 0 : 5) : isY ? (y > 0 ? 3 : 1) : x > 0 ? 4 : 2;
  const across = q * shareAt(isPolar ? x / sizeZ : isY ? -x / y : y / x);
  const down = q * shareAt(isPolar ? -y / z : -z / (isY ? sizeY : sizeX));
  const i = Math.min(q - 1, across | 0);
  const j = Math.min(q - 1, down | 0);
  const node = (face * (q + 1) + j) * (q + 1) + i;
  const upper = radiiM[node] + (across - i) * (radiiM[node + 1] - radiiM[node]);
  const lower = radiiM[node + q + 1] + (across - i) * (radiiM[node + q + 2] - radiiM[node + q + 1]);
  return upper + (down - j) * (lower - upper);
}
