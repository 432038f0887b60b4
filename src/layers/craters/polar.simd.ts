/** Samples around a crater in float32 polar form, four to a block. */
import { arcTangentSeries4, clamp4 } from '../../core/kernels/simd/lanes.simd';

/** Byte offsets. The distance, in radii, is `Radii` + `Shift`: kept apart, a small shift loses no precision. */
export enum Polar {
  Radii = 0,
  Shift = 16,
  Cosine = 32,
  Sine = 48,
  Bytes = 64,
}

export function radiiAt(block: usize): v128 {
  return f32x4.add(v128.load(block, Polar.Radii), v128.load(block, Polar.Shift));
}

/** Four float64 values as float32. */
export function narrowed(values: usize): v128 {
  return v128.shuffle<i64>(
    f32x4.demote_f64x2_zero(v128.load(values)),
    f32x4.demote_f64x2_zero(v128.load(values, 16)),
    0,
    2,
  );
}

/** Adds four float32 values to four float64 ones. */
export function addWidened(values: usize, terms: v128): void {
  const upper = v128.shuffle<i64>(terms, terms, 1, 1);
  v128.store(values, f64x2.add(v128.load(values), f64x2.promote_low_f32x4(terms)));
  v128.store(values, f64x2.add(v128.load(values, 16), f64x2.promote_low_f32x4(upper)), 16);
}

/** From 0 at `start` to 1 at `start` + 1 / `steepness`, and held there. */
export function ramp4(x: v128, start: f32, steepness: f32): v128 {
  return inline.always(clamp4(f32x4.mul(f32x4.sub(x, f32x4.splat(start)), f32x4.splat(steepness)), 0, 1));
}

/** A smoothstep over the same span. */
export function ease4(x: v128, start: f32, steepness: f32): v128 {
  const t = inline.always(ramp4(x, start, steepness));
  return f32x4.mul(f32x4.mul(t, t), f32x4.sub(f32x4.splat(3), f32x4.add(t, t)));
}

export function isAnyAboveZero(values: v128): bool {
  return v128.any_true(f32x4.gt(values, f32x4.splat(0)));
}

/** The azimuth of a unit vector in turns, from 0 to 1. */
export function turns4(cosine: v128, sine: v128): v128 {
  const across = f32x4.abs(cosine);
  const up = f32x4.abs(sine);
  const t = f32x4.div(f32x4.pmin(across, up), f32x4.pmax(f32x4.pmax(across, up), f32x4.splat(1e-30)));
  const s = f32x4.mul(t, t);
  const series = inline.always(arcTangentSeries4(s));
  let turns = f32x4.mul(f32x4.add(t, f32x4.mul(f32x4.mul(series, s), t)), f32x4.splat(<f32>(0.5 / Math.PI)));
  turns = v128.bitselect(f32x4.sub(f32x4.splat(0.25), turns), turns, f32x4.gt(up, across));
  turns = v128.bitselect(f32x4.sub(f32x4.splat(0.5), turns), turns, f32x4.lt(cosine, f32x4.splat(0)));
  return v128.bitselect(f32x4.sub(f32x4.splat(1), turns), turns, f32x4.lt(sine, f32x4.splat(0)));
}

/**
 * A Catmull-Rom spline at positions from 0 to `intervals`, through a float32 table of nodes −1 to `intervals` + 1.
 * A stray position in a spare lane still reads within the table.
 */
export function spline4(table: usize, intervals: i32, position: v128): v128 {
  const node = i32x4.min_s(i32x4.max_s(i32x4.trunc_sat_f32x4_s(position), i32x4.splat(0)), i32x4.splat(intervals - 1));
  const t = f32x4.sub(position, f32x4.convert_i32x4_s(node));
  const first = v128.load(table + i32x4.extract_lane(node, 0) * 4);
  const second = v128.load(table + i32x4.extract_lane(node, 1) * 4);
  const third = v128.load(table + i32x4.extract_lane(node, 2) * 4);
  const fourth = v128.load(table + i32x4.extract_lane(node, 3) * 4);
  const earlyLow = v128.shuffle<f32>(first, second, 0, 4, 1, 5);
  const earlyHigh = v128.shuffle<f32>(third, fourth, 0, 4, 1, 5);
  const lateLow = v128.shuffle<f32>(first, second, 2, 6, 3, 7);
  const lateHigh = v128.shuffle<f32>(third, fourth, 2, 6, 3, 7);
  const from = v128.shuffle<i64>(earlyLow, earlyHigh, 1, 3);
  const to = v128.shuffle<i64>(lateLow, lateHigh, 0, 2);
  const half = f32x4.splat(0.5);
  const leaving = f32x4.mul(half, f32x4.sub(to, v128.shuffle<i64>(earlyLow, earlyHigh, 0, 2)));
  const arriving = f32x4.mul(half, f32x4.sub(v128.shuffle<i64>(lateLow, lateHigh, 1, 3), from));
  const rise = f32x4.sub(to, from);
  const cubic = f32x4.sub(f32x4.add(leaving, arriving), f32x4.add(rise, rise));
  const square = f32x4.sub(f32x4.sub(rise, leaving), cubic);
  return f32x4.add(from, f32x4.mul(t, f32x4.add(leaving, f32x4.mul(t, f32x4.add(square, f32x4.mul(t, cubic))))));
}
