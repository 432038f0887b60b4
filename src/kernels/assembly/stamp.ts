/** From a footprint's gathered samples back to the heights of their batch. */
import { falloff } from './lib/falloff';

/** For a handful of values, this is quicker than a typed array's `fill`. */
export function clear(values: usize, count: i32): void {
  for (let at = values; at < values + count * 8; at += 16) v128.store(at, f64x2.splat(0));
}

/** heights[indices[i]] += values[i] */
export function addGathered(heights: usize, indices: usize, values: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const height = heights + <usize>load<i32>(indices + i * 4) * 8;
    store<f64>(height, load<f64>(height) + load<f64>(values + i * 8));
  }
}

export function isAnyBelow(values: usize, count: i32, limit: f64): bool {
  for (let at = values; at < values + count * 8; at += 8) if (load<f64>(at) < limit) return true;
  return false;
}

/** z ← z + strength · falloff(distance) · (level + riseEast · east + riseNorth · north − z) */
export function drawToPlane(
  heights: usize,
  indices: usize,
  distances: usize,
  easts: usize,
  norths: usize,
  count: i32,
  level: f64,
  riseEast: f64,
  riseNorth: f64,
  strength: f64,
  shape: i32,
  start: f64,
  end: f64,
): void {
  for (let i = 0; i < count; i++) {
    const distance = load<f64>(distances + i * 8);
    if (distance >= end) continue;
    const plane = level + riseEast * load<f64>(easts + i * 8) + riseNorth * load<f64>(norths + i * 8);
    const height = heights + <usize>load<i32>(indices + i * 4) * 8;
    const share = strength * inline.always(falloff(shape, distance, start, end));
    store<f64>(height, load<f64>(height) + share * (plane - load<f64>(height)));
  }
}
