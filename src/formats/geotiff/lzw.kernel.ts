// LZW as TIFF 6.0 section 13 has it: codes of 9 to 12 bits, high bit first, that widen one code early.
const CLEAR: u32 = 256;
const END: u32 = 257;
const FIRST_STRING: u32 = 258;
const CODE_LIMIT: u32 = 4096;
/** Readers expect a clear code before the table is quite full. */
const CLEAR_AT: u32 = 4094;

// The encoder's working space. `strings` has a row for each last byte and in it a u16 for each prefix: the string's code,
// or 0. The rows are staggered so as not to share cache sets. `codes` and `slots` list what was emitted and entered.
const STRING_ROW_BYTES: u32 = 2 * CODE_LIMIT + 576;
const CODES_AT: u32 = 256 * STRING_ROW_BYTES;
const SLOTS_AT: u32 = CODES_AT + 2 * CODE_LIMIT + 64;
/** The code of each known run of zeros, by its length. */
const ZEROS_AT: u32 = SLOTS_AT + 4 * CODE_LIMIT;

const CHUNK_BYTES: u32 = 128;
/** Set on real DEMs: bytes that repeat their neighbour less often than this in a chunk gain little from a search. */
const NOISE_BELOW_REPEATS: i32 = 12;

/** The working space that either direction needs. */
export function lzwTableBytes(): i32 {
  return ZEROS_AT + 2 * CODE_LIMIT;
}

function reverseBytes(word: u64): u64 {
  const both = i64x2.splat(word);
  return i64x2.extract_lane(i8x16.shuffle(both, both, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8), 0);
}

function isNoise(chunk: usize, end: usize): bool {
  if (chunk + CHUNK_BYTES > end) return false;
  let repeats = 0;
  for (let at = chunk; at < chunk + CHUNK_BYTES; at += 16) {
    repeats += popcnt(i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(at, 1))) & 0x7fff);
  }
  return repeats < NOISE_BELOW_REPEATS;
}

/** Where the chunks from `start` stop being noise, or stop not being it. */
function endOfSpan(start: usize, end: usize, noise: bool): usize {
  let at = start + CHUNK_BYTES;
  while (at < end && isNoise(at, end) === noise) at += CHUNK_BYTES;
  return min(at, end);
}

/** How many zeros there are from `start` on, up to `most`. */
function zerosAt(start: usize, most: u32): u32 {
  let length: u32 = 0;
  let others: i32 = 0;
  for (; length < most && others === 0; length += 16)
    others = i8x16.bitmask(i8x16.ne(v128.load(start + length), i8x16.splat(0)));
  return min(most, length - 16 + ctz(others | 0x10000));
}

function zeroStrings(strings: usize, fromPrefix: u32, toPrefix: u32): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    memory.fill(strings + byte * STRING_ROW_BYTES + 2 * fromPrefix, 0, 2 * (toPrefix - fromPrefix));
  }
}

/** Appends codes of one width at a bit position, four at a time, and returns the new position. */
function packCodes(out: usize, position: u64, codes: usize, count: u32, width: u32): u64 {
  const pairing = i32x4.splat((1 << width) | (1 << 16));
  // The last four may take in wider codes, which must not spill into these.
  const mask = i16x8.splat(<i16>(((<u32>1) << width) - 1));
  const end = codes + 2 * count;
  let at = out + <usize>(position >> 3);
  let pending = <u32>position & 7;
  let bits = <u64>load<u8>(at) >> (8 - pending);
  do {
    const pairs = i32x4.dot_i16x8_s(v128.and(v128.load64_zero(codes), mask), pairing);
    const four = ((<u64>i32x4.extract_lane(pairs, 0)) << (2 * width)) | <u32>i32x4.extract_lane(pairs, 1);
    bits = (bits << (4 * width)) | four;
    pending += 4 * width;
    store<u64>(at, inline.always(reverseBytes(bits << (64 - pending))));
    at += pending >> 3;
    pending &= 7;
    codes += 8;
  } while (codes < end);
  return position + count * width;
}

/** Appends the codes since the last clear, which are listed by the string code that each would define. */
function packListed(out: usize, position: u64, codes: usize, last: u32): u64 {
  store<u64>(codes + 2 * last, 0, 2);
  for (let width: u32 = 9, from = FIRST_STRING; from <= last; from = 1 << width++) {
    position = packCodes(out, position, codes + 2 * from, min(last + 1, 1 << width) - from, width);
  }
  return position;
}

/**
 * Compresses at least one byte, and returns the size, which is under 1.51 · length + 8.
 *
 * The low bytes of heights are noise, in which a search finds nothing, so noise is written a code to a byte. Where it
 * fills much of the table, the table is cleared as soon as codes would widen, since narrow codes then save more than
 * old strings would. Any reader accepts both.
 */
export function lzwEncode(out: usize, input: usize, length: i32, strings: usize): i32 {
  const codes = strings + CODES_AT;
  const slots = strings + SLOTS_AT;
  const zeros = strings + ZEROS_AT;
  const end = input + <usize>length;
  let spanEnd = input;
  let noise = false;
  let zeroedPrefixes: u32 = 0;
  store<u64>(codes, CLEAR);
  let position = packCodes(out, 0, codes, 1, 9);

  while (input < end) {
    let next = FIRST_STRING;
    let limit: u32 = 511;
    let slotsEnd = slots;
    let noiseCodes: u32 = 0;
    let longestZeros: u32 = 1;
    store<u16>(zeros, 0, 2);
    while (input < end) {
      if (next === limit) {
        if (limit === CLEAR_AT || noiseCodes > (next - FIRST_STRING) / 4) break;
        limit = min(2 * limit + 1, CLEAR_AT);
      }
      if (zeroedPrefixes < limit) {
        zeroStrings(strings, zeroedPrefixes, limit);
        zeroedPrefixes = limit;
      }
      if (input === spanEnd) {
        noise = isNoise(input, end);
        spanEnd = endOfSpan(input, end, noise);
      }

      if (noise) {
        const count = min(<u32>(spanEnd - input), limit - next);
        for (let i: u32 = 0; i < count; i += 8) v128.store(codes + 2 * (next + i), v128.load8x8_u(input + i));
        input += count;
        next += count;
        noiseCodes += count;
        continue;
      }
      do {
        // Follow the longest known string, emit it, and enter the string that is one byte longer.
        let prefix = <u32>load<u8>(input);
        if (load<u32>(input) === 0) {
          // The high bytes of differences are mostly zeros, whose strings need not be followed a byte at a time.
          let longer = load<u16>(strings + 2 * load<u16>(zeros + 2 * longestZeros));
          for (; longer !== 0; longer = load<u16>(strings + 2 * longer)) store<u16>(zeros + 2 * ++longestZeros, longer);
          const run = zerosAt(input, min(longestZeros, <u32>(spanEnd - input)));
          prefix = load<u16>(zeros + 2 * run);
          input += run - 1;
        }
        while (++input < spanEnd) {
          const slot = strings + <u32>load<u8>(input) * STRING_ROW_BYTES + 2 * prefix;
          const code = <u32>load<u16>(slot);
          if (code === 0) {
            store<u16>(slot, next);
            store<u32>(slotsEnd, slot);
            slotsEnd += 4;
            break;
          }
          prefix = code;
        }
        store<u16>(codes + 2 * next++, prefix);
        if (next === limit) break;
      } while (input < spanEnd);
    }

    store<u16>(codes + 2 * next, input < end ? CLEAR : END);
    position = packListed(out, position, codes, next);
    for (let at = slots; at < slotsEnd; at += 4) store<u16>(load<u32>(at), 0);
  }
  return <i32>((position + 7) >> 3);
}

/** Of four codes at the top of a word, the bits above each one's low eight. */
function highBitsOfFour(width: u32): u64 {
  const first = (<u64>-1) << (72 - width);
  return first | (first >> width) | (first >> (2 * width)) | (first >> (3 * width));
}

/**
 * Expands up to `capacity` bytes and returns how many there were; a corrupt code ends the data early.
 *
 * Each new string is one code's output and the byte after it, so the table need only hold where each code's output began.
 */
export function lzwDecode(out: usize, capacity: i32, input: usize, length: i32, table: usize): i32 {
  const start = out;
  const outEnd = out + <usize>capacity;
  const bitCount = <u64>length * 8;
  let position: u64 = 0;
  let width: u32 = 9;
  // The string that begins with the code about to be read.
  let next = FIRST_STRING;
  let aboveBytes = highBitsOfFour(width);

  while (out < outEnd && position + width <= bitCount) {
    const word = inline.always(reverseBytes(load<u64>(input + <usize>(position >> 3)))) << (position & 7);
    const code = <u32>(word >> (64 - width));
    // Noise is mostly codes that stand for a byte, so take four of them at once where the width holds.
    if ((word & aboveBytes) === 0 && next + 4 < (<u32>1) << width && position + 4 * width <= bitCount) {
      const four = word >> (64 - 4 * width);
      store<u8>(out, code);
      store<u8>(out, <u32>(four >> (2 * width)), 1);
      store<u8>(out, <u32>(four >> width), 2);
      store<u8>(out, <u32>four, 3);
      v128.store(table + (next << 2), i32x4.add(i32x4.splat(<i32>out), i32x4(0, 1, 2, 3)));
      next += 4;
      out += 4;
      position += 4 * width;
      continue;
    }
    position += width;
    if (code === CLEAR) {
      next = FIRST_STRING;
      width = 9;
      aboveBytes = highBitsOfFour(width);
      continue;
    }
    if (code === END || code >= next) break;
    if (next <= CODE_LIMIT) store<u32>(table + (next++ << 2), out);
    if (next === (<u32>1) << width && width < 12) aboveBytes = highBitsOfFour(++width);

    if (code < CLEAR) {
      store<u8>(out++, code);
      continue;
    }
    const from = <usize>load<u32>(table + (code << 2));
    const last = <usize>load<u32>(table + (code << 2), 4);
    const size = min(last - from + 1, outEnd - out);
    let done: usize = 0;
    do {
      v128.store(out + done, v128.load(from + done));
      done += 16;
    } while (done < size);
    // The newest string ends on the byte that was only now written.
    if (last === out && size > last - from) store<u8>(out + size - 1, load<u8>(from));
    out += size;
  }
  return <i32>(min(out, outEnd) - start);
}
