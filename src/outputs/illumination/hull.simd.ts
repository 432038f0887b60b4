/**
 * The upper convex hull of the ground along a ray, far points first. A point is the address of its step, and its height
 * lies `HEIGHTS` bytes on. Below the first are four that are so far and low that nothing hides behind them.
 */
import { all, mul, sub } from '../../core/kernels/simd/quads.simd';
import { HULL_BYTES } from './layout';

const LAST = 0;
const RIDGE = 4;
const FLOOR = 16;
const FIRST = 32;
const HEIGHTS = HULL_BYTES / 2;

export function lastOf(hull: usize): usize {
  return load<u32>(hull, LAST);
}

export function stepOf(point: usize): f32 {
  return load<f32>(point);
}

export function slopeTo(point: usize, step: f32, height: f32): f32 {
  return (load<f32>(point, HEIGHTS) - height) / (load<f32>(point) - step);
}

export function clearHull(hull: usize): void {
  v128.store(hull, all(1e12), FLOOR);
  v128.store(hull + HEIGHTS, all(-1e24), FLOOR);
  store<u32>(hull, hull + FIRST - 4, LAST);
}

export function copyHull(hull: usize, from: usize): void {
  const bytes = lastOf(from) - from;
  for (let at: usize = FLOOR; at <= bytes; at += 16) {
    v128.store(hull + at, v128.load(from + at));
    v128.store(hull + at, v128.load(from + at, HEIGHTS), HEIGHTS);
  }
  store<u32>(hull, hull + bytes, LAST);
  store<u32>(hull, hull + bytes, RIDGE);
}

/**
 * Adds a nearer point, drops those that it hides, and returns its horizon. Four are tried at once, since a branch for
 * each would mostly be guessed wrong.
 */
export function addPoint(hull: usize, step: f32, height: f32): usize {
  let last = lastOf(hull);
  let kept = last < hull + FIRST ? 8 : 0;
  while (kept === 0) {
    const near = mul(sub(v128.load(last - 12, HEIGHTS), all(height)), sub(v128.load(last - 16), all(step)));
    const far = mul(sub(v128.load(last - 16, HEIGHTS), all(height)), sub(v128.load(last - 12), all(step)));
    kept = i32x4.bitmask(f32x4.gt(near, far));
    last -= 4 * (clz(kept) - 28);
  }
  store<f32>(last, step, 4);
  store<f32>(last, height, HEIGHTS + 4);
  store<u32>(hull, last + 4, LAST);
  return last;
}

/** From a mast the horizon lies farther along the hull than from the ground, and near where it lay a step ago. */
export function slopeFromMast(hull: usize, fromGround: usize, step: f32, eye: f32): f32 {
  let ridge = min<usize>(load<u32>(hull, RIDGE), fromGround);
  while (inline.always(slopeTo(ridge - 4, step, eye)) > inline.always(slopeTo(ridge, step, eye))) ridge -= 4;
  while (ridge < fromGround && inline.always(slopeTo(ridge + 4, step, eye)) > inline.always(slopeTo(ridge, step, eye)))
    ridge += 4;
  store<u32>(hull, ridge, RIDGE);
  return inline.always(slopeTo(ridge, step, eye));
}
