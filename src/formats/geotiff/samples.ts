/** From a block's bytes to numbers. */
import type { Directory } from './directory.ts';
import { unsupported } from './faults.ts';
import { SAMPLE_FORMATS } from './tags.ts';

export type StoredValues =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

export interface SampleType {
  readonly format: number;
  readonly bits: number;
  /** The samples in a buffer of little-endian bytes: a view where an array type fits, else a copy. */
  from(buffer: ArrayBuffer): StoredValues;
}

/** IEEE 754 binary16: a sign, five bits of exponent and ten of fraction. */
function halfToNumber(half: number): number {
  const sign = half >> 15 ? -1 : 1;
  const exponent = (half >> 10) & 31;
  const fraction = half & 1023;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return exponent === 0 ? sign * fraction * 2 ** -24 : sign * (1024 + fraction) * 2 ** (exponent - 25);
}

const { unsigned, signed, float } = SAMPLE_FORMATS;
/** Untyped data, which GDAL reads as unsigned. */
const VOID = 4;

const SAMPLE_TYPES: SampleType[] = [
  { format: unsigned, bits: 8, from: (buffer) => new Uint8Array(buffer) },
  { format: unsigned, bits: 16, from: (buffer) => new Uint16Array(buffer) },
  { format: unsigned, bits: 32, from: (buffer) => new Uint32Array(buffer) },
  { format: unsigned, bits: 64, from: (buffer) => Float64Array.from(new BigUint64Array(buffer), Number) },
  { format: signed, bits: 8, from: (buffer) => new Int8Array(buffer) },
  { format: signed, bits: 16, from: (buffer) => new Int16Array(buffer) },
  { format: signed, bits: 32, from: (buffer) => new Int32Array(buffer) },
  { format: signed, bits: 64, from: (buffer) => Float64Array.from(new BigInt64Array(buffer), Number) },
  { format: float, bits: 16, from: (buffer) => new Float32Array(new Uint16Array(buffer)).map(halfToNumber) },
  { format: float, bits: 32, from: (buffer) => new Float32Array(buffer) },
  { format: float, bits: 64, from: (buffer) => new Float64Array(buffer) },
];

/** The samples of a mask: one bit each, the highest first. */
export const BITS: SampleType = {
  format: unsigned,
  bits: 1,
  from(buffer) {
    const bytes = new Uint8Array(buffer);
    return new Uint8Array(8 * bytes.length).map((_, i) => (bytes[i >>> 3] >> (7 - (i & 7))) & 1);
  },
};

export function sampleTypeOf(tags: Directory): SampleType {
  const bits = tags.positive('BitsPerSample', 1);
  const stated = tags.positive('SampleFormat', unsigned);
  const format = stated === VOID ? unsigned : stated;
  const type = SAMPLE_TYPES.find((known) => known.format === format && known.bits === bits);
  const isUniform =
    tags.numbers('BitsPerSample').every((other) => other === bits) &&
    tags.numbers('SampleFormat').every((other) => other === stated);
  if (type && isUniform) return type;
  const feature = !isUniform ? 'bands of different types' : format > VOID ? 'complex samples' : `${bits}-bit samples`;
  throw unsupported(tags.file, feature, 'gdal_translate -ot Float32 -co NBITS=32');
}

export function swapByteOrder(bytes: Uint8Array, sampleBytes: number): void {
  for (let start = 0; start < bytes.length; start += sampleBytes) {
    for (let low = start, high = start + sampleBytes - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

const WORD_ARRAYS = { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array, 64: BigUint64Array };

/** Undoes predictor 2, which differences each row as wrapping integers, whatever its samples are. */
export function undoIntegerPredictor(buffer: ArrayBuffer, bits: number, rowSamples: number, interleave: number): void {
  // The same sum serves bigints, but the checker cannot say so of a union.
  const words = new WORD_ARRAYS[bits as keyof typeof WORD_ARRAYS](buffer) as Uint32Array;
  for (let start = 0; start < words.length; start += rowSamples) {
    for (let at = start + interleave; at < start + rowSamples; at++) words[at] += words[at - interleave];
  }
}
