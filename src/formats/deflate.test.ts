import { constants, deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { inflate } from 'pako';
import { expect, test } from 'vitest';
import { mix, uniform } from '../core/math/hash.ts';
import { deflate } from './deflate.ts';

const readsBack = (bytes) => {
  const packed = deflate(bytes);
  return inflateSync(packed).equals(bytes) && Buffer.from(inflate(packed)).equals(bytes);
};

test('zlib and pako read back any mix of runs and literals', () => {
  const run = fc.tuple(fc.nat(255), fc.oneof(fc.nat(3), fc.nat(30), fc.nat(3000)));
  const bytesOf = (runs) => Buffer.concat(runs.map(([byte, length]) => Buffer.alloc(length, byte)));
  fc.assert(
    fc.property(fc.array(run, { maxLength: 200, size: 'max' }), (runs) => readsBack(bytesOf(runs))),
    { seed: 1, numRuns: 200 },
  );
});

test('and a run of every length', () => {
  const lengths = Array.from({ length: 1100 }, (_, length) => length);
  expect(lengths.filter((length) => !readsBack(Buffer.alloc(length, 7)))).toEqual([]);
});

test.each([
  ['noise', (share) => 256 * share],
  ['small steps', (share) => 9 * Math.log(share)],
  ['bytes so uneven that codes must be cut short', (share) => -Math.log2(share)],
])('%s packs nearly as well as with zlib', (_, byteOf) => {
  const bytes = Buffer.from(Uint8Array.from({ length: 300_001 }, (_, at) => byteOf(uniform(mix(5, at)))));
  expect(readsBack(bytes)).toBe(true);
  const theirs = deflateSync(bytes, { strategy: constants.Z_HUFFMAN_ONLY });
  expect(deflate(bytes).length / theirs.length).toBeLessThan(1.03);
});
