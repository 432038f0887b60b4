/** Exponentials, logarithms and cosines of four float32 lanes, good to a few parts in 10⁷. */
import { add, all, mul, sub } from './quads.simd';

/** c₀ + c₁ s + c₂ s² + c₃ s³ */
function cubic(s: v128, c0: f32, c1: f32, c2: f32, c3: f32): v128 {
  return add(all(c0), mul(s, add(all(c1), mul(s, add(all(c2), mul(s, all(c3)))))));
}

/** eˣ = 2ⁿ eʳ, with n whole and eʳ by its series. x is held within ±87. */
export function exp4(value: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(value, all(-87)), all(87));
  const n = f32x4.nearest(mul(x, all(<f32>Math.LOG2E)));
  const r = sub(x, mul(n, all(<f32>Math.LN2)));
  const tail = mul(mul(mul(r, r), mul(r, r)), inline.always(cubic(r, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040)));
  // Adding 1.5 × 2²³ leaves a whole number in the low bits.
  const scale = i32x4.shl(add(n, all(12582912 + 127)), 23);
  return mul(scale, add(inline.always(cubic(r, 1, 1, 0.5, 1.0 / 6)), tail));
}

/** ln x = n ln 2 + 2 artanh((m − 1) / (m + 1)), where x = 2ⁿ m and m is within √2 of 1. For x above 0. */
export function log4(x: v128): v128 {
  const n = i32x4.shr_s(i32x4.sub(x, all(<f32>Math.SQRT1_2)), 23);
  const m = i32x4.sub(x, i32x4.shl(n, 23));
  const s = f32x4.div(sub(m, all(1)), add(m, all(1)));
  const series = mul(s, inline.always(cubic(mul(s, s), 2, 2.0 / 3, 2.0 / 5, 2.0 / 7)));
  return add(mul(f32x4.convert_i32x4_s(n), all(<f32>Math.LN2)), series);
}

/** cos 2πt, by the series of the sine within a quarter turn of zero. */
export function cosTurns4(turns: v128): v128 {
  const x = mul(sub(all(0.25), f32x4.abs(sub(turns, f32x4.nearest(turns)))), all(2 * <f32>Math.PI));
  const s = mul(x, x);
  const tail = mul(mul(mul(s, s), mul(s, s)), sub(all(1.0 / 362880), mul(s, all(1.0 / 39916800))));
  return mul(x, add(inline.always(cubic(s, 1, -1.0 / 6, 1.0 / 120, -1.0 / 5040)), tail));
}
