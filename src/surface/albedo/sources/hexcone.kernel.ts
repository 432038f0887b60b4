import { add, both, mul, oneLess, pairAt, sub, toUnit } from '../../../core/kernels/simd/pairs.simd';

/**
 * One band of the hexcone (Smith 1978): whole within a sixth of a turn of its primary, and least beyond a third. Hues
 * are in degrees and `primary` in sixths of a turn.
 */
export function hexconeBand(
  hues: usize,
  saturations: usize,
  values: usize,
  count: i32,
  primary: f64,
  out: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const sixths = add(sub(f64x2.div(pairAt(hues, i), both(60)), both(primary)), both(3));
    const away = f64x2.abs(sub(sub(sixths, mul(both(6), f64x2.floor(f64x2.div(sixths, both(6))))), both(3)));
    const taken = mul(toUnit(pairAt(saturations, i)), toUnit(sub(away, both(1))));
    v128.store(out + 8 * i, mul(pairAt(values, i), oneLess(taken)));
  }
}
