/**
 * Writes Deflate (RFC 1951) for ground that has been filtered, which has few repeats but runs. Looking for no others makes
 * it several times as fast as zlib, and gives the same bytes everywhere.
 */
import { type KernelMemory, threadScratch } from '../core/kernels/memory.ts';

const SYMBOLS = 286;
/** Four such codes fit the kernel's 64 bits. */
const LONGEST_CODE = 14;
/** Each block has codes of its own, which take 154 bytes to state. */
export const BLOCK_BYTES = 2 ** 17;
export const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);
const LAST_EMPTY_BLOCK = [0x03, 0x00];

/** Huffman's lengths. The rarest symbols are counted as more common until none is too long. */
function lengthsOf(counts: Int32Array, least: number): Uint8Array {
  const sorted = new Int32Array(SYMBOLS);
  for (let symbol = 0; symbol < SYMBOLS; symbol++) sorted[symbol] = (Math.max(counts[symbol], least) << 9) | symbol;
  sorted.sort();
  // The leaves, lightest first, and then the branches as they are made.
  const [weights, parents] = [new Float64Array(2 * SYMBOLS).fill(Infinity), new Uint16Array(2 * SYMBOLS)];
  for (let leaf = 0; leaf < SYMBOLS; leaf++) weights[leaf] = sorted[leaf] >> 9;
  for (let leaf = 0, branch = SYMBOLS, made = SYMBOLS; made < 2 * SYMBOLS - 1; made++) {
    const one = leaf < SYMBOLS && weights[leaf] <= weights[branch] ? leaf++ : branch++;
    const other = leaf < SYMBOLS && weights[leaf] <= weights[branch] ? leaf++ : branch++;
    weights[made] = weights[one] + weights[other];
    parents[one] = parents[other] = made;
  }
  const [depths, lengths] = [new Uint8Array(2 * SYMBOLS), new Uint8Array(SYMBOLS)];
  for (let node = 2 * SYMBOLS - 3; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
  for (let leaf = 0; leaf < SYMBOLS; leaf++) lengths[sorted[leaf] & 511] = depths[leaf];
  return depths[0] > LONGEST_CODE ? lengthsOf(counts, 2 * least) : lengths;
}

/** Deflate sends a code from its highest bit, and all else from the lowest. */
function reversed(code: number, length: number): number {
  let out = 0;
  for (let bit = 0; bit < length; bit++) out = (out << 1) | ((code >> bit) & 1);
  return out;
}

function writeCodes(lengths: Uint8Array, codes: Uint16Array): void {
  const next = new Int32Array(LONGEST_CODE + 2);
  for (let symbol = 0; symbol < SYMBOLS; symbol++) next[lengths[symbol] + 1] += 2;
  for (let length = 1; length <= LONGEST_CODE; length++) next[length] += 2 * next[length - 1];
  for (let symbol = 0; symbol < SYMBOLS; symbol++) {
    codes[2 * symbol] = reversed(next[lengths[symbol]]++, lengths[symbol]);
    codes[2 * symbol + 1] = lengths[symbol];
  }
}

/** Returns its length in bits. Each code's length takes four of them, and there are two distances of one bit. */
function writeHeader(lengths: Uint8Array, out: Uint8Array): number {
  let bits = 0;
  const put = (value: number, count: number) => {
    const shifted = value << (bits & 7);
    out[bits >> 3] = (out[bits >> 3] & ((1 << (bits & 7)) - 1)) | shifted;
    out[(bits >> 3) + 1] = shifted >> 8;
    bits += count;
  };
  put(0b100, 3);
  put(SYMBOLS - 257, 5);
  put(1, 5);
  put(15, 4);
  for (let place = 0; place < 19; place++) put(place < 3 ? 0 : 4, 3);
  for (let symbol = 0; symbol < SYMBOLS + 2; symbol++) put(reversed(symbol < SYMBOLS ? lengths[symbol] : 1, 4), 4);
  return bits;
}

/** One block, and an empty one to end on a whole byte. The data lie in kernel memory. */
export function deflateBlock(scratch: KernelMemory, data: Uint8Array): Uint8Array {
  const { top, kernels } = scratch;
  const [counts, codes] = [scratch.array(Int32Array, SYMBOLS).fill(0), scratch.array(Uint16Array, 2 * SYMBOLS)];
  const out = scratch.array(Uint8Array, 2 * data.length + 200);
  kernels.countSymbols(data, data.length, counts);
  let total = 0;
  for (let symbol = 0; symbol < SYMBOLS; symbol++) total += counts[symbol];
  const lengths = lengthsOf(counts, Math.max(total / 2 ** (LONGEST_CODE - 1), 1) | 0);
  writeCodes(lengths, codes);
  const bits = kernels.packSymbols({ data, bytes: data.length, codes, out, bits: writeHeader(lengths, out) });
  const end = Math.ceil((bits + 3) / 8);
  out.fill(0, Math.ceil(bits / 8), end + 2).fill(255, end + 2, end + 4);
  scratch.top = top;
  return out.slice(0, end + 4);
}

export const bigEndian = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

/** What follows the blocks of a zlib stream (RFC 1950). */
export const zlibEnding = (checksum: number): Uint8Array => Uint8Array.of(...LAST_EMPTY_BLOCK, ...bigEndian(checksum));

export function concatenated(pieces: readonly ArrayLike<number>[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** A whole zlib stream. */
export function deflate(bytes: Uint8Array): Uint8Array {
  const scratch = threadScratch();
  const pieces: Uint8Array[] = [ZLIB_HEADER];
  let checksum = 1;
  for (let first = 0; first < bytes.length; first += BLOCK_BYTES) {
    scratch.scoped(() => {
      const data = scratch.array(Uint8Array, Math.min(BLOCK_BYTES, bytes.length - first));
      data.set(bytes.subarray(first, first + BLOCK_BYTES));
      checksum = scratch.kernels.adler32(data, data.length, checksum);
      pieces.push(deflateBlock(scratch, data));
    });
  }
  return concatenated([...pieces, zlibEnding(checksum)]);
}
