/**
 * The loops of Deflate (RFC 1951), for data whose only repeats are runs. Bytes are taken eight at a time: either all
 * eight repeat the byte before them, or each is a literal.
 */

const GROUP: usize = 8;
const END_OF_BLOCK = 256;
const LONGEST_RUN_SYMBOL = 285;
const LONGEST_RUN = 258;
/** Only one group in so many is counted. */
const SAMPLING = 3;

/** Where the groups that repeat the byte before `at` end. */
function endOfRun(at: usize, end: usize): usize {
  while (at + GROUP <= end && load<u64>(at) === load<u64>(at - 1)) at += GROUP;
  return at;
}

/** The next piece of a run, which leaves none under three bytes. */
function pieceOf(bytes: i32): i32 {
  return bytes > LONGEST_RUN && bytes < LONGEST_RUN + 3 ? bytes - 3 : min(bytes, LONGEST_RUN);
}

function extraBitsOf(run: i32): i32 {
  return run === LONGEST_RUN ? 0 : max(29 - clz(run - 3), 0);
}

function symbolOf(run: i32): i32 {
  const extra = extraBitsOf(run);
  return run === LONGEST_RUN ? LONGEST_RUN_SYMBOL : END_OF_BLOCK + 1 + 4 * extra + ((run - 3) >> extra);
}

function count(counts: usize, symbol: i32, by: i32): void {
  store<i32>(counts + symbol * 4, load<i32>(counts + symbol * 4) + by);
}

/** Adds to 286 counts about how often each symbol will be written. */
export function countSymbols(data: usize, bytes: usize, counts: usize): void {
  const end = data + bytes;
  for (let at = data + GROUP, skipped = 0; at + GROUP <= end; ) {
    const next = endOfRun(at, end);
    for (let left = <i32>(next - at); left > 0; left -= pieceOf(left)) count(counts, symbolOf(pieceOf(left)), 1);
    at = next + GROUP;
    if (++skipped < SAMPLING || at > end) continue;
    skipped = 0;
    for (let byte = next; byte < at; byte++) count(counts, load<u8>(byte), SAMPLING);
  }
}

/**
 * Writes each byte or run and then the block's end, after `bits` that are already at `out`. Returns the bits there are
 * then. `codes` has two 16-bit numbers for each symbol: its code, reversed, and its length, which is 14 at most.
 */
export function packSymbols(data: usize, bytes: usize, codes: usize, out: usize, bits: u32): u32 {
  const end = data + bytes;
  let to = out + (bits >> 3);
  let held = <u64>load<u8>(to);
  let heldBits = <u64>(bits & 7);
  for (let at = data; at <= end; ) {
    const next = at > data ? endOfRun(at, end) : at;
    for (let left = <i32>(next - at); left > 0; left -= pieceOf(left)) {
      const run = pieceOf(left);
      const code = codes + symbolOf(run) * 4;
      const extra = (run - 3) & ((1 << extraBitsOf(run)) - 1);
      held |= (<u64>load<u16>(code) | ((<u64>extra) << load<u16>(code, 2))) << heldBits;
      // The distance, 1, is a single 0.
      heldBits += load<u16>(code, 2) + extraBitsOf(run) + 1;
      store<u64>(to, held);
      to += <usize>(heldBits >> 3);
      held >>= heldBits & 56;
      heldBits &= 7;
    }
    at = next;
    const isWhole = at + GROUP <= end;
    for (const last = isWhole ? at + GROUP : end + 1; at < last; at += isWhole ? 4 : 1) {
      const first = codes + (at < end ? <i32>load<u8>(at) : END_OF_BLOCK) * 4;
      held |= (<u64>load<u16>(first)) << heldBits;
      heldBits += load<u16>(first, 2);
      if (isWhole) {
        const second = codes + <usize>load<u8>(at, 1) * 4;
        const third = codes + <usize>load<u8>(at, 2) * 4;
        const fourth = codes + <usize>load<u8>(at, 3) * 4;
        held |= (<u64>load<u16>(second)) << heldBits;
        heldBits += load<u16>(second, 2);
        held |= (<u64>load<u16>(third)) << heldBits;
        heldBits += load<u16>(third, 2);
        held |= (<u64>load<u16>(fourth)) << heldBits;
        heldBits += load<u16>(fourth, 2);
      }
      store<u64>(to, held);
      to += <usize>(heldBits >> 3);
      held >>= heldBits & 56;
      heldBits &= 7;
    }
  }
  return 8 * <u32>(to - out) + <u32>heldBits;
}

const ADLER_MODULUS: u64 = 65521;

/** Its sums fit 32 bits over so many bytes. */
const ADLER_BYTES: usize = 4096;

/** The Adler-32 checksum (RFC 1950) carried on over some more bytes. */
export function adler32(data: usize, bytes: usize, checksum: u32): u32 {
  let low: u64 = checksum & 0xffff;
  let high: u64 = checksum >>> 16;
  const end = data + bytes;
  while (data + 16 <= end) {
    let sums = i32x4.splat(0);
    let earlier = sums;
    let weighted = sums;
    const start = data;
    for (; data + 16 <= min(end, start + ADLER_BYTES); data += 16) {
      const first = v128.load8x8_u(data);
      const second = v128.load8x8_u(data + 8);
      earlier = i32x4.add(earlier, sums);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(i16x8.add(first, second), i16x8.splat(1)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(first, i16x8(16, 15, 14, 13, 12, 11, 10, 9)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(second, i16x8(8, 7, 6, 5, 4, 3, 2, 1)));
    }
    high = (high + (data - start) * low + 16 * total(earlier) + total(weighted)) % ADLER_MODULUS;
    low = (low + total(sums)) % ADLER_MODULUS;
  }
  for (; data < end; data++) {
    low += load<u8>(data);
    high += low;
  }
  return u32(((high % ADLER_MODULUS) << 16) | (low % ADLER_MODULUS));
}

function total(lanes: v128): u64 {
  const halves = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(halves, 0) + i64x2.extract_lane(halves, 1);
}
