import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectSameValues } from '../../../test/support/tiff.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { deflate } from '../deflate.ts';
import { copyInto } from './room.ts';
import { loadInflate, portableInflate } from './zlib.ts';

const scratch = threadScratch();
const { kernels } = scratch;

/** TIFF 6.0 section 13, with a table of strings. It insists on the end code. */
function plainLzwDecode(bytes) {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  const roots = Array.from({ length: 258 }, (_, code) => String.fromCharCode(code));
  let [table, previous, out, at] = [[...roots], '', '', 0];
  for (;;) {
    const width = Math.min(12, (table.length + 1).toString(2).length);
    if (at + width > bits.length) throw new Error('No end code');
    const code = Number.parseInt(bits.slice(at, at + width), 2);
    at += width;
    if (code === 257) return Buffer.from(out, 'latin1');
    const string = code === 256 ? '' : (table[code] ?? previous + previous[0]);
    if (code === 256) table = [...roots];
    else if (previous) table.push(previous + string[0]);
    out += string;
    previous = string;
  }
}

/** Checks both kernels, and returns the compressed size. */
function checkLzw(data) {
  return scratch.scoped(() => {
    const table = scratch.array(Uint8Array, kernels.lzwTableBytes()).fill(0xa5).byteOffset;
    const packed = scratch.array(Uint8Array, 2 * data.length + 8);
    const size = kernels.lzwEncode({
      out: packed,
      input: copyInto(scratch, data).byteOffset,
      length: data.length,
      strings: table,
    });
    expect(size).toBeLessThan(1.51 * data.length + 8);
    expectSameValues(plainLzwDecode(packed.subarray(0, size)), data);
    for (const capacity of [data.length, Math.ceil(data.length / 2)]) {
      const out = scratch.array(Uint8Array, capacity);
      expect(kernels.lzwDecode({ out, capacity, input: packed, length: size, table })).toBe(capacity);
      expectSameValues(out, data.subarray(0, capacity));
    }
    return size;
  });
}

const noise = (length, levels) =>
  Uint8Array.from({ length }, (_, i) => Math.floor(Math.abs(Math.sin(i * i)) * 1e6) % levels);

test('LZW agrees with a plain decoder on data of any redundancy', () => {
  const levels = fc.constantFrom(1, 2, 5, 40, 256);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 30_000 }), levels, (length, count) => void checkLzw(noise(length, count))),
  );
});

test('LZW agrees on spans of noise among spans of order', () => {
  const span = fc.tuple(fc.integer({ min: 1, max: 3000 }), fc.constantFrom(1, 3, 9, 256));
  const joined = (spans) => new Uint8Array(Buffer.concat(spans.map(([length, levels]) => noise(length, levels))));
  fc.assert(fc.property(fc.array(span, { minLength: 1 }), (spans) => void checkLzw(joined(spans))));
});

test('LZW is exact where its codes widen', () => {
  for (let length = 250; length < 262; length++) checkLzw(noise(length, 256));
  // In a run, the nth code stands for n bytes and is the largest that there is.
  for (let codes = 252; codes < 260; codes++) checkLzw(new Uint8Array((codes * (codes + 1)) / 2));
});

test('LZW adds an eighth to noise, and shrinks a run a hundredfold', () => {
  expect(checkLzw(noise(100_000, 256))).toBeLessThan(113_500);
  expect(checkLzw(new Uint8Array(100_000))).toBeLessThan(1000);
});

test('the float predictor is the plain one, both ways', () => {
  const [width, height] = [48, 3];
  const floats = noise(4 * width * height, 256);
  const planes = floats.map((_, i) => {
    const at = i % (4 * width);
    return floats[i - at + 4 * (at % width) + 3 - Math.floor(at / width)];
  });
  const differences = planes.map((byte, i) => (i % (4 * width) === 0 ? byte : byte - planes[i - 1]));
  scratch.scoped(() => {
    const rows = copyInto(scratch, floats);
    const room = scratch.reserve(4 * width);
    kernels.applyFloatPredictor({ rows, width, height, planes: room });
    expectSameValues(rows, differences);
    kernels.undoFloatPredictor({ rows, width, height, samplesPerPixel: 1, sampleBytes: 4, planes: room });
    expectSameValues(rows, floats);
  });
});

test("a browser's Inflate and Node's both keep to a limit", async () => {
  const data = noise(200_000, 3);
  for (const inflate of [await portableInflate(), await loadInflate()]) {
    expectSameValues(inflate(deflate(data), data.length), data);
    expect(() => inflate(deflate(data), 1000)).toThrow();
  }
});
