/** PNG's Up filter: each byte less the one above it. With `isWide`, 16-bit samples are also turned big-endian. */
export function filterUp(row: usize, above: usize, bytes: usize, isWide: bool, out: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const change = i8x16.sub(v128.load(row + at), v128.load(above + at));
    v128.store(out + at, isWide ? v128.or(i16x8.shl(change, 8), i16x8.shr_u(change, 8)) : change);
  }
}

const ADLER_MODULUS: u64 = 65521;

/** The Adler-32 checksum (RFC 1950) carried on over some more bytes. */
export function adler32(data: usize, bytes: usize, checksum: u32): u32 {
  let low: u64 = checksum & 0xffff;
  let high: u64 = checksum >>> 16;
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    const first = v128.load8x8_u(data + at);
    const second = v128.load8x8_u(data + at + 8);
    const sum = i32x4.extadd_pairwise_i16x8_u(i16x8.add(first, second));
    const weighted = i32x4.add(
      i32x4.dot_i16x8_s(first, i16x8(16, 15, 14, 13, 12, 11, 10, 9)),
      i32x4.dot_i16x8_s(second, i16x8(8, 7, 6, 5, 4, 3, 2, 1)),
    );
    high += 16 * low + total(weighted);
    low += total(sum);
  }
  for (; at < bytes; at++) {
    low += load<u8>(data + at);
    high += low;
  }
  return u32(((high % ADLER_MODULUS) << 16) | (low % ADLER_MODULUS));
}

function total(lanes: v128): u64 {
  const halves = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(halves, 0) + i64x2.extract_lane(halves, 1);
}
