/** From a footprint's gathered samples back to the heights of their batch. */
import { Falloff, falloff } from '../../core/kernels/simd/falloff.simd';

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

/**
 * z ← z + m · (level + riseEast · east + riseNorth · north − z), where m is strength · falloff(distance) or, if that is
 * more, `mantling` times the ejecta's share (x⁻³ − X⁻³) / (1 − X⁻³), with X at `mantleEnd`. That share fades in just
 * inside the rim, to leave no step.
 */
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
  mantling: f64,
  radius: f64,
  mantleEnd: f64,
): void {
  const last = 1 / (mantleEnd * mantleEnd * mantleEnd);
  const mantleScale = mantling / (1 / (radius * radius * radius) - last);
  const reach = max(end, mantleEnd);
  const reaches = f64x2.splat(reach);
  for (let i = 0; i < count; i++) {
    // Most samples lie beyond, and are passed over four at a time.
    while (
      i < count &&
      !v128.any_true(f64x2.lt(f64x2.pmin(v128.load(distances + i * 8), v128.load(distances + i * 8, 16)), reaches))
    )
      i += 4;
    if (i >= count) return;
    const distance = load<f64>(distances + i * 8);
    if (distance >= reach) continue;
    const plane = level + riseEast * load<f64>(easts + i * 8) + riseNorth * load<f64>(norths + i * 8);
    const height = heights + <usize>load<i32>(indices + i * 4) * 8;
    let share = strength * inline.always(falloff(shape, distance, start, end));
    if (distance < mantleEnd) {
      const buried =
        distance > radius
          ? mantleScale * (1 / (distance * distance * distance) - last)
          : mantling * inline.always(falloff(Falloff.Smoothstep, radius - distance, 0, 0.15 * radius));
      if (buried > share) share = buried;
    }
    store<f64>(height, load<f64>(height) + share * (plane - load<f64>(height)));
  }
}
