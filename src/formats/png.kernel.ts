const FILTER_UP = 2;

/**
 * PNG's Up filter, on the rows that follow one `above`: each byte less the one above it, after a byte that names the
 * filter. With `isWide`, 16-bit samples are also turned big-endian.
 */
export function filterUp(above: usize, rows: i32, rowBytes: usize, isWide: bool, out: usize): void {
  for (let row = 0; row < rows; row++, above += rowBytes, out += rowBytes + 1) {
    store<u8>(out, FILTER_UP);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const change = i8x16.sub(v128.load(above + rowBytes + at), v128.load(above + at));
      v128.store(out + at, isWide ? v128.or(i16x8.shl(change, 8), i16x8.shr_u(change, 8)) : change, 1);
    }
  }
}
