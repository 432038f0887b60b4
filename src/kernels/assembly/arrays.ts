/** out[i] += factor · values[i], in float64. */
export function addScaled(out: usize, values: usize, count: i32, factor: f64): void {
  const factors = f64x2.splat(factor);
  const end = <usize>count * 8;
  let at: usize = 0;
  do {
    v128.store(out + at, f64x2.add(v128.load(out + at), f64x2.mul(factors, v128.load(values + at))));
    at += 16;
  } while (at < end);
}
