import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mix } from '../../math/hash.ts';
import { threadScratch } from '../memory.ts';
import { coarser, finer, same } from './plan.ts';
import { stencilOf } from './stencil.ts';

const given = (x, y) => Math.fround(Math.sin(0.7 * x) + Math.cos(0.3 * y * y));

function run(recipe, { column, row, width, height }, knobs = {}) {
  const memory = threadScratch();
  const job = { width, height, knobs, columnKey: (i) => mix(1, column + i), rowKey: (j) => mix(2, row + j) };
  return memory.scoped(() => {
    const [{ first, stride }] = stencilOf(recipe, 32, memory).run(job, ({ z }) => {
      for (let j = -(z?.margin ?? 0); z && j < height + z.margin; j++)
        for (let i = -z.margin; i < width + z.margin; i++)
          memory.float32[z.first + j * z.stride + i] = given(column + i, row + j);
    });
    return Array.from({ length: height }, (_, j) => [
      ...memory.float32.subarray(first + j * stride, first + j * stride + width),
    ]);
  });
}

const RECIPE = {
  inputs: { z: 0 },
  steps: [
    same('let lean = z[2, -1] - z\n z = max(lean * gain, -0.5) + sqrt(abs(z)) / 2'),
    coarser('low = min(z, z[1, 0]) + z[-1, 2]'),
    finer('z = low[1, 0] - 2 * low[0, 1] + rightward * floor(low) + 3 * downward'),
  ],
  outputs: ['z'],
};

function plainTwin(x, y) {
  const z = (i, j) => Math.max((given(i + 2, j - 1) - given(i, j)) * 1.5, -0.5) + Math.sqrt(Math.abs(given(i, j))) / 2;
  const low = (i, j) => Math.min(z(2 * i, 2 * j), z(2 * i + 1, 2 * j)) + z(2 * i - 1, 2 * j + 2);
  const [i, j, right, down] = [x >> 1, y >> 1, x & 1 ? 1 : -1, y & 1 ? 1 : -1];
  return low(i + right, j) - 2 * low(i, j + down) + right * Math.floor(low(i, j)) + 3 * down;
}

test('any rectangle gives what plain arithmetic does', () => {
  const even = (least, most) => fc.integer({ min: least, max: most }).map((half) => 2 * half);
  const tiles = fc.record({ column: even(-9, 9), row: even(-9, 9), width: even(1, 16), height: even(1, 16) });
  const property = fc.property(tiles, (tile) => {
    const errors = run(RECIPE, tile, { gain: 1.5 }).flatMap((row, j) =>
      row.map((value, i) => Math.abs(value - plainTwin(tile.column + i, tile.row + j))),
    );
    expect(Math.max(...errors)).toBeLessThan(1e-5);
  });
  fc.assert(property, { numRuns: 20 });
});

test('noise is fixed to the world, uniform, and independent from draw to draw', () => {
  const of = (formula) => ({ inputs: {}, steps: [same(`z = ${formula}`)], outputs: ['z'] });
  const square = { column: 0, row: 0, width: 32, height: 32 };
  const meanOf = (formula) =>
    run(of(formula), square)
      .flat()
      .reduce((sum, value) => sum + value) / 1024;
  expect(run(of('noise(1)'), { ...square, column: 5, row: 3 })[0][0]).toBe(run(of('noise(1)'), square)[3][5]);
  expect(meanOf('square(noise(1))')).toBeCloseTo(1 / 3, 1);
  expect(meanOf('noise(1) * noise(2)')).toBeCloseTo(0, 1);
});

test('a misspelt name or a broken line is named', () => {
  const tile = { column: 0, row: 0, width: 4, height: 4 };
  expect(() => run(RECIPE, tile)).toThrow('"gain"');
  expect(() => run({ ...RECIPE, steps: [same('z = (z + 1')] }, tile)).toThrow('Cannot read');
});
