/** out = above + share · (below − above), for a row of values. It may write up to three values past the row's end. */
export function blendLines(above: usize, below: usize, share: f32, out: usize, count: i32): void {
  const shares = f32x4.splat(share);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const first = v128.load(above + at);
    v128.store(out + at, f32x4.add(first, f32x4.mul(shares, f32x4.sub(v128.load(below + at), first))));
  }
}

/** Multiplies each value by its factor, in place. */
export function multiplyCells(values: usize, factors: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    v128.store(values + at, f32x4.mul(v128.load(values + at), v128.load(factors + at)));
  }
}
