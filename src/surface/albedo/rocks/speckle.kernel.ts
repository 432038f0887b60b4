import { scramble } from '../../../core/kernels/simd/lattice.simd';
import { both, mulAdd, pairAt } from '../../../core/kernels/simd/pairs.simd';
import { add, all, max, mul, narrowAt, sub } from '../../../core/kernels/simd/quads.simd';
import { cosTurns4, exp4, log4 } from '../../../core/kernels/simd/series.simd';

/** Shifts the cubes, so that no round position is on an edge. */
const CUBE_SHIFT = 0.2371;

/** As `mix` in core/math/hash.ts. */
function mix4(hash: v128, word: v128): v128 {
  let h = i32x4.add(i32x4.mul(hash, i32x4.splat(0x2c1b3c6d)), i32x4.mul(word, i32x4.splat(0x9e3779b1)));
  h = inline.always(scramble(i32x4.add(h, i32x4.splat(0x6a09e667))));
  return v128.xor(h, i32x4.shr_u(h, 16));
}

/** In (0, 1]. */
function uniform4(hash: v128): v128 {
  return mul(add(f32x4.convert_i32x4_s(i32x4.shr_u(hash, 1)), all(0.5)), all(1.0 / 2147483648));
}

/** Adding 1.5 × 2⁵² leaves a whole number in the low bits. */
function cubesAt(metres: usize, i: i32, perMetre: f64): v128 {
  const low = f64x2.floor(mulAdd(pairAt(metres, i), both(perMetre), both(CUBE_SHIFT)));
  const high = f64x2.floor(mulAdd(pairAt(metres, i + 2), both(perMetre), both(CUBE_SHIFT)));
  const shift = both(6755399441055744.0);
  return v128.shuffle<i32>(f64x2.add(low, shift), f64x2.add(high, shift), 0, 2, 4, 6);
}

/**
 * Turns each sample's mean cover m and its variance v into a log-normal draw: σ² = ln(1 + v / m²), m e^(σZ − σ²/2), with
 * Z normal (Box and Muller 1958) and the same throughout a small cube of space. `zs` is 0 on a plane.
 */
export function drawSpeckle(
  seed: i32,
  xs: usize,
  ys: usize,
  zs: usize,
  cubesPerMetre: f64,
  count: i32,
  means: usize,
  variances: usize,
): void {
  for (let i = 0; i < count; i += 4) {
    const mean = inline.always(narrowAt(means, i));
    const hasCover = f32x4.gt(mean, all(0));
    if (!v128.any_true(hasCover)) continue;
    let hash = inline.always(mix4(i32x4.splat(seed), inline.always(cubesAt(xs, i, cubesPerMetre))));
    hash = inline.always(mix4(hash, inline.always(cubesAt(ys, i, cubesPerMetre))));
    hash = inline.always(mix4(hash, zs ? inline.always(cubesAt(zs, i, cubesPerMetre)) : i32x4.splat(0)));
    const squared = inline.always(log4(add(all(1), f32x4.div(f32x4.div(narrowAt(variances, i), mean), mean))));
    const radius = f32x4.sqrt(max(all(0), mul(mul(all(-2), inline.always(log4(uniform4(hash)))), squared)));
    const turn = inline.always(cosTurns4(uniform4(inline.always(mix4(hash, i32x4.splat(1))))));
    const factor = inline.always(exp4(sub(mul(radius, turn), mul(all(0.5), squared))));
    const drawn = v128.and(hasCover, f32x4.pmin(mul(mean, factor), all(1)));
    v128.store(means + 8 * i, f64x2.promote_low_f32x4(drawn));
    v128.store(means + 8 * i, f64x2.promote_low_f32x4(v128.shuffle<i64>(drawn, drawn, 1, 1)), 16);
  }
}
