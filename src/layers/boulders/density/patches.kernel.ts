import { pairAt } from '../../../core/kernels/simd/pairs.simd';
import { all, mul, narrowAt } from '../../../core/kernels/simd/quads.simd';
import { exp4 } from '../../../core/kernels/simd/series.simd';

/** values ← values · scale · e^(rate · patches) */
export function multiplyByPatches(values: usize, patches: usize, count: i32, rate: f32, scale: f32): void {
  for (let i = 0; i < count; i += 4) {
    const factors = mul(all(scale), inline.always(exp4(mul(all(rate), narrowAt(patches, i)))));
    const later = v128.shuffle<i64>(factors, factors, 1, 1);
    v128.store(values + 8 * i, f64x2.mul(pairAt(values, i), f64x2.promote_low_f32x4(factors)));
    v128.store(values + 8 * i, f64x2.mul(pairAt(values, i + 2), f64x2.promote_low_f32x4(later)), 16);
  }
}
