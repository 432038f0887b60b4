import fc from 'fast-check';
import { expect, test } from 'vitest';
import { threadScratch } from '../core/kernels/memory.ts';
import { csvRows } from './csv.ts';

const print = (records) => new TextDecoder().decode(csvRows(threadScratch(), records, 2));

test('numbers look as they were typed', () => {
  expect(
    print([
      { a: 0.3, b: -12 },
      { a: null, b: true },
      { a: 2 ** 53 - 1, b: 1.5e-9 },
      { a: 'oak', b: Infinity },
    ]),
  ).toBe('0.3,-12\n,1\n9007199254740991,1.5e-9\noak,');
});

test('every number reads back exactly, over any number of rows', () => {
  const numbers = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { numRuns: 9000, seed: 1 });
  const records = numbers.map((a, i) => ({ a: a + 0, b: 1e5 * Math.sin(i) }));
  const rows = print(records).split('\n');
  expect(rows.map((row) => row.split(',').map(Number))).toEqual(records.map(({ a, b }) => [a, b]));
});
