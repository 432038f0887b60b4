/**
 * Simplex noise (Perlin 2001): each corner of the enclosing simplex adds (½ − r²)⁴ times its gradient's ramp.
 * Cells and fractions arrive already skewed. A radius² of ½, not the often copied 0.6, keeps it continuous in space.
 */
import { dot4 } from './lanes.simd';
import {
  alongGradient,
  PLANE_GRADIENT_LENGTH,
  planeGradientX,
  planeGradientY,
  scramble,
  storeSpaceGradient,
} from './lattice.simd';
import { STEP_X, STEP_Y, STEP_Z } from './steps';

function reach(distanceSquared: v128): v128 {
  const left = f32x4.pmax(f32x4.sub(f32x4.splat(0.5), distanceSquared), f32x4.splat(0));
  const squared = f32x4.mul(left, left);
  return f32x4.mul(squared, squared);
}

/** A fraction, or its offset from the next cell in the lanes that `moves` selects. */
function offset(fraction: v128, moves: v128): v128 {
  return f32x4.sub(fraction, v128.and(moves, f32x4.splat(1)));
}

function moved(key: v128, moves: v128, step: i32): v128 {
  return i32x4.add(key, v128.and(moves, i32x4.splat(step)));
}

function planeCorner(key: v128, x: v128, y: v128, movesX: v128, movesY: v128): v128 {
  const u = offset(x, movesX);
  const v = offset(y, movesY);
  const unskew = f32x4.mul(f32x4.add(u, v), f32x4.splat(0.21132487)); // (3 − √3) / 6
  const dx = f32x4.sub(u, unskew);
  const dy = f32x4.sub(v, unskew);
  const hash = inline.always(scramble(moved(moved(key, movesX, STEP_X), movesY, STEP_Y)));
  const ramp = f32x4.add(f32x4.mul(planeGradientX(hash), dx), f32x4.mul(planeGradientY(hash), dy));
  return f32x4.mul(reach(f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy))), ramp);
}

export function simplexPlane(key: v128, x: v128, y: v128): v128 {
  const none = i32x4.splat(0);
  const all = i32x4.splat(-1);
  const xFirst = f32x4.gt(x, y);
  let sum = inline.always(planeCorner(key, x, y, none, none));
  sum = f32x4.add(sum, inline.always(planeCorner(key, x, y, xFirst, v128.not(xFirst))));
  sum = f32x4.add(sum, inline.always(planeCorner(key, x, y, all, all)));
  return f32x4.mul(sum, f32x4.splat(99.2 / PLANE_GRADIENT_LENGTH));
}

const GRADIENT = memory.data(48, 16);

function spaceCorner(key: v128, x: v128, y: v128, z: v128, movesX: v128, movesY: v128, movesZ: v128): v128 {
  const u = offset(x, movesX);
  const v = offset(y, movesY);
  const w = offset(z, movesZ);
  const unskew = f32x4.mul(f32x4.add(f32x4.add(u, v), w), f32x4.splat(1.0 / 6));
  const dx = f32x4.sub(u, unskew);
  const dy = f32x4.sub(v, unskew);
  const dz = f32x4.sub(w, unskew);
  inline.always(storeSpaceGradient(GRADIENT, moved(moved(moved(key, movesX, STEP_X), movesY, STEP_Y), movesZ, STEP_Z)));
  return f32x4.mul(reach(dot4(dx, dy, dz, dx, dy, dz)), inline.always(alongGradient(GRADIENT, dx, dy, dz)));
}

export function simplexSpace(key: v128, x: v128, y: v128, z: v128): v128 {
  const none = i32x4.splat(0);
  const all = i32x4.splat(-1);
  // The path across the cell takes the axes in order of their fractions, largest first.
  const xy = f32x4.ge(x, y);
  const yz = f32x4.ge(y, z);
  const xz = f32x4.ge(x, z);
  const xFirst = v128.and(xy, xz);
  const yFirst = v128.andnot(yz, xy);
  const zFirst = v128.not(v128.or(xz, yz));
  const xEarly = v128.or(xy, xz);
  const yEarly = v128.or(v128.not(xy), yz);
  const zEarly = v128.not(v128.and(xz, yz));
  let sum = inline.always(spaceCorner(key, x, y, z, none, none, none));
  sum = f32x4.add(sum, inline.always(spaceCorner(key, x, y, z, xFirst, yFirst, zFirst)));
  sum = f32x4.add(sum, inline.always(spaceCorner(key, x, y, z, xEarly, yEarly, zEarly)));
  sum = f32x4.add(sum, inline.always(spaceCorner(key, x, y, z, all, all, all)));
  return f32x4.mul(sum, f32x4.splat(76.8));
}
