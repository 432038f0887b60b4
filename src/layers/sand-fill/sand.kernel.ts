/** Sand that pools in hollows, and how much of the ground it hides. */
import { add, both, mul, pairAt, smoothstep2, sub } from '../../core/kernels/simd/pairs.simd';

/** 1 − exp(−x) for x ≥ 0, to about 10⁻⁸: the series at x / 64, squared six times. */
function saturate(x: v128): v128 {
  const t = mul(f64x2.pmin(x, both(24)), both(1.0 / 64));
  const series = sub(both(0.5), mul(t, sub(both(1.0 / 6), mul(t, both(1.0 / 24)))));
  let filled = mul(t, sub(both(1), mul(t, series)));
  for (let squaring = 0; squaring < 6; squaring++) filled = mul(filled, sub(both(2), filled));
  return filled;
}

/** Raises `heights` toward `levels`, and replaces each level with the sand's share of the ground. */
export function fillWithSand(levels: usize, heights: usize, count: i32, fill: f64, most: f64, hiding: f64): void {
  for (let i = 0; i < count; i += 2) {
    const depth = f64x2.pmax(both(0), mul(sub(pairAt(levels, i), pairAt(heights, i)), both(fill / most)));
    const thickness = mul(inline.always(saturate(depth)), both(most));
    v128.store(heights + i * 8, add(pairAt(heights, i), thickness));
    v128.store(levels + i * 8, inline.always(smoothstep2(mul(thickness, both(1 / hiding)))));
  }
}

/** values ← smoothstep(scale · values), with 0 for NaN. */
export function smoothsteps(values: usize, count: i32, scale: f64): void {
  for (let i = 0; i < count; i += 2) {
    const shares = inline.always(smoothstep2(mul(pairAt(values, i), both(scale))));
    if (i + 1 < count) v128.store(values + i * 8, shares);
    else v128.store64_lane(values + i * 8, shares, 0);
  }
}
