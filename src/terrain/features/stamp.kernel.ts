/** From a footprint's gathered samples back to the heights of their batch. */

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
