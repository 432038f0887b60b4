// LZW as TIFF 6.0 section 13 has it: codes of 9 to 12 bits, high bit first, that widen one code early.
const CLEAR: u32 = 256;
const END: u32 = 257;
const FIRST_STRING: u32 = 258;
const CODE_LIMIT: u32 = 4096;
/** Readers expect a clear code before the table is quite full. */
const CLEAR_AT: u32 = 4094;

const SLOT_BITS: u32 = 15;
const TABLE_BYTES: u32 = 4 << SLOT_BITS;
const GOLDEN_RATIO: u32 = 0x9e3779b1;

/** The working space that either direction needs. */
export function lzwTableBytes(): i32 {
  return TABLE_BYTES;
}

/** Stores the low `count` bits of `bits` from the top of the byte at `out`, and zeros after them. */
function storeBits(out: usize, bits: u64, count: u32): void {
  const word = <u32>(bits << (32 - count));
  store<u32>(out, rotl<u32>(word & 0x00ff00ff, 24) | rotl<u32>(word & 0xff00ff00, 8));
}

/**
 * Compresses at least one byte, and returns the size, which is under 1.51 · length + 8.
 *
 * A slot of the table holds a string's prefix code, last byte and own code, in 12, 8 and 12 bits. It is found by a
 * hash of the string's bytes, not of its prefix code, so that one lookup need not wait for the one before.
 */
export function lzwEncode(out: usize, input: usize, length: i32, table: usize): i32 {
  const start = out;
  const end = input + <usize>length;
  let bits: u64 = CLEAR;
  let pending: u32 = 9;
  let width: u32 = 9;
  let next = FIRST_STRING;
  let prefix = <u32>load<u8>(input++);
  let hash = (prefix + 1) * GOLDEN_RATIO;
  memory.fill(table, 0, TABLE_BYTES);

  while (input < end) {
    const byte = <u32>load<u8>(input++);
    const key = (prefix << 8) | byte;
    hash = (hash + byte + 1) * GOLDEN_RATIO;
    let slot = (hash >> (32 - SLOT_BITS)) << 2;
    let entry = load<u32>(table + slot);
    while (entry !== 0 && entry >> 12 !== key) {
      slot = (slot + 4) & (TABLE_BYTES - 1);
      entry = load<u32>(table + slot);
    }
    if (entry !== 0) {
      prefix = entry & 0xfff;
      continue;
    }

    store<u32>(table + slot, (key << 12) | next++);
    bits = (bits << width) | prefix;
    pending += width;
    if (next === CLEAR_AT) {
      bits = (bits << width) | CLEAR;
      pending += width;
      memory.fill(table, 0, TABLE_BYTES);
      next = FIRST_STRING;
      width = 9;
    }
    width += next >> width;
    inline.always(storeBits(out, bits, pending));
    out += pending >> 3;
    pending &= 7;
    prefix = byte;
    hash = (byte + 1) * GOLDEN_RATIO;
  }

  bits = (bits << width) | prefix;
  pending += width;
  storeBits(out, bits, pending);
  out += pending >> 3;
  width += (next + 1) >> width;
  pending = (pending & 7) + width;
  storeBits(out, (bits << width) | END, pending);
  return <i32>(out - start + ((pending + 7) >> 3));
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

  while (out < outEnd && position + width <= bitCount) {
    const stored = load<u32>(input + <usize>(position >> 3));
    const word = rotl<u32>(stored & 0x00ff00ff, 24) | rotl<u32>(stored & 0xff00ff00, 8);
    const code = (word << (<u32>position & 7)) >> (32 - width);
    position += width;
    if (code === CLEAR) {
      next = FIRST_STRING;
      width = 9;
      continue;
    }
    if (code === END || code >= next) break;
    if (next <= CODE_LIMIT) store<u32>(table + (next++ << 2), out);
    if (width < 12) width += next >> width;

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
  return <i32>(out - start);
}
