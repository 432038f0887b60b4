/** PNG's Up filter: each byte less the one above it. With `isWide`, 16-bit samples are also turned big-endian. */
export function filterUp(row: usize, above: usize, bytes: usize, isWide: bool, out: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const change = i8x16.sub(v128.load(row + at), v128.load(above + at));
    v128.store(out + at, isWide ? v128.or(i16x8.shl(change, 8), i16x8.shr_u(change, 8)) : change);
  }
}
