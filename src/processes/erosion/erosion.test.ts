import { describe, expect, test } from 'vitest';
import {
  correlation,
  gridOf,
  highestOf,
  meanOfLand,
  pitsOf,
  settingOf,
  siteOf,
  sumOf,
} from '../../../test/support/islands.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { drainage } from '../drainage/index.ts';
import { linkLengthM } from '../drainage/neighbours.ts';
import { emptyLand } from '../land.ts';
import { statistics } from '../statistics/index.ts';
import { summariseLand } from '../statistics/sums.ts';
import { erosion } from './index.ts';
import { limited } from './law.ts';
import { march } from './march.ts';
import { solveOutline } from './outline.ts';
import { patternOver } from './patterns.ts';
import { Slopes } from './slopes.ts';

function expectBetween(value, low, high) {
  expect(value).toBeGreaterThan(low);
  expect(value).toBeLessThan(high);
}

describe('against exact solutions', () => {
  test.each([
    { m: 0.5, n: 1, k: 5e-5, shape: 'cylinder' },
    { m: 0.4, n: 1, k: 2e-4, shape: 'flat' },
    { m: 0.9, n: 2, k: 2e-5, shape: 'cylinder' },
    { m: 0.35, n: 0.7, k: 1e-4, shape: 'sphere' },
  ])('without creep, every link has S = (2 U / K Aᵐ)^(1/n): m $m, n $n, on a $shape', ({ shape, ...law }) => {
    const grid = gridOf(48, 24, 10, shape);
    const memory = threadScratch();
    memory.scoped(() => {
      const setting = settingOf(grid, { ...law, diffusivityM2PerYr: 0, limit: 1e4 });
      const slopes = new Slopes(grid, { column: 0, row: 0, ...grid }, setting, memory);
      slopes.findHillsideRises();
      slopes.spread();
      slopes.route(0.4);
      slopes.findRises();
      slopes.climb();
      const { heightsM, receivers, drained, links, ratesMPerYr, stride } = slopes;
      expect(slopes.freeCount).toBe(sumOf(setting.classes.values));
      for (const at of slopes.order.subarray(0, slopes.freeCount)) {
        const slope =
          (heightsM[at] - heightsM[receivers[at]]) / linkLengthM(grid, Math.floor(at / stride) - 1, links[at]);
        expect(slope / ((2 * ratesMPerYr[at]) / (law.k * (100 * drained[at]) ** law.m)) ** (1 / law.n)).toBeCloseTo(
          1,
          2,
        );
      }
    });
  });

  test("a slope nears its limit as Roering's does", () => {
    expect([1, 3, 10].map((slope) => limited(slope, 1).toFixed(3))).toEqual(['0.618', '0.847', '0.951']);
  });

  test('the march raises the middle of a plateau by U t before any stream has reached it', () => {
    const land = emptyLand(gridOf(40));
    Array.from(
      march({ land, setting: settingOf(land.grid, { k: 1e-12, diffusivityM2PerYr: 0 }), steps: 4, dtYr: 500 }),
    );
    expect(land.heightsM[20 * 40 + 20]).toBeCloseTo(0.5, 1);
  });
});

test.each([
  ['gentle land', { upliftMmYr: 0.1 }],
  ['land at its limit', { upliftMmYr: 3 }],
  ['m 0.9 and n 2', { m: 0.9, n: 2, k: 5e-6 }],
])('the steady solve has the mean height of the march, for %s', (_, options) => {
  const land = emptyLand(gridOf(48, 48, 30, 'cylinder'));
  const setting = settingOf(land.grid, options);
  Array.from(march({ land, setting, steps: 200, dtYr: 4000 }));
  expectBetween(meanOfLand(solveOutline(land.grid, 0.55, setting).heightsM) / meanOfLand(land.heightsM), 0.88, 1.12);
});

describe('a mountain island, refined across the edges of tiles', async () => {
  const outlineGrid = gridOf(128, 128, 120, 'cylinder');
  const options = { upliftMmYr: 4 };
  const outline = solveOutline(outlineGrid, 0.55, settingOf(outlineGrid, options));
  const [coarse, fine] = await Promise.all(
    [256, 512].map(async (side) => {
      const land = emptyLand(gridOf(side, side, (128 * 120) / side, 'cylinder'));
      const setting = settingOf(land.grid, options);
      await erosion.run(land, { outline, setting, painted: setting.classes, sweeps: 4 }, siteOf(land));
      return { ...land, ...(await drainage.run(land, { seed: 1, riverCells: 100 }, siteOf(land))) };
    }),
  );

  test('is as high, and in the same places, on cells half as wide', () => {
    expectBetween(meanOfLand(fine.heightsM) / meanOfLand(coarse.heightsM), 0.94, 1.06);
    expectBetween(highestOf(fine.heightsM) / highestOf(coarse.heightsM), 0.9, 1.1);
    expect(correlation(coarse, fine)).toBeGreaterThan(0.97);
  });

  test('has the slopes, rivers and evenness of real mountains, and no facets', async () => {
    const grouping = { classes: new Uint8Array(512 * 512), regions: { width: 1, height: 1, values: Int32Array.of(0) } };
    const sums = (
      await statistics.run(fine, { ...grouping, rivers: fine.rivers, channelAreaM2: 9e5 }, siteOf(fine))
    ).get(0);
    const { medianSlopeDeg, concavity, hackExponent, axisShare, hypsometricIntegral } = summariseLand(sums);
    expectBetween(medianSlopeDeg, 22, 32);
    expectBetween(concavity, 0.4, 0.6);
    expectBetween(hackExponent, 0.48, 0.65);
    expectBetween(axisShare, 0.8, 1.25);
    expectBetween(hypsometricIntegral, 0.25, 0.5);
    const twoDegreeBins = Array.from({ length: 45 }, (_, bin) =>
      sumOf(sums.slopeHistogram.subarray(100 * bin, 100 * bin + 100)),
    );
    // Real mountains have under a tenth in one bin, but they are not of one rock.
    expect(highestOf(twoDegreeBins) / sums.cells).toBeLessThan(0.15);
    expect(pitsOf(fine)).toEqual([]);
  });

  test('bends no more along the edge of a tile than elsewhere', () => {
    const { heightsM } = fine;
    const bendAlong = (column) =>
      sumOf(Array.from({ length: 300 }), (_, y) => {
        const cell = (100 + y) * 512 + column;
        return Math.abs(heightsM[cell - 1] - 2 * heightsM[cell] + heightsM[cell + 1]);
      });
    const usual = sumOf([230, 236, 242, 270, 276, 282], bendAlong) / 6;
    for (const column of [255, 256]) expectBetween(bendAlong(column) / usual, 0.7, 1.3);
  });
});

test('a world narrower than the pattern that sways it has no step at its seam', () => {
  const memory = threadScratch();
  const sway = { name: 'sway', wavelengthCells: 14, octaves: 1 };
  for (const width of [90, 200, 300, 700]) {
    const box = { column: -1, row: 0, width: 2, height: 200 };
    const values = memory.scoped(() => patternOver(sway, 1, gridOf(width, 200, 1, 'cylinder'), box, memory).slice());
    expect(sumOf(values, (value, at) => (at % 2) * Math.abs(value - (values[at - 1] ?? 0))) / 200).toBeLessThan(0.35);
  }
});
