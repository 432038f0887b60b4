import { expect, test } from 'vitest';
import { gridOf, landOf, siteOf } from '../../../test/support/islands.ts';
import { drainage } from '../drainage/index.ts';
import { statistics } from './index.ts';
import { poolStatistics, shareGentlerThan, summariseLand } from './sums.ts';

/** In three groups, pooled. */
async function measureShape(grid, heightAt) {
  const land = landOf(grid, heightAt);
  const { rivers } = await drainage.run(land, { seed: 1, riverCells: 5 }, siteOf(land));
  const grouping = {
    classes: land.flow.map((_, cell) => cell % 3),
    regions: { width: 1, height: 1, values: Int32Array.of(0) },
  };
  return poolStatistics([
    ...(await statistics.run(land, { ...grouping, rivers, channelAreaM2: 500 }, siteOf(land))).values(),
  ]);
}

test('a cone has its own slope, a hypsometric integral of a third, and no favoured direction', async () => {
  const cone = (x, y) => Math.max(0, 2 * (98 - Math.hypot(x - 100.3, y - 99.6)));
  const sums = await measureShape(gridOf(200), cone);
  const { medianSlopeDeg, hypsometricIntegral, axisShare } = summariseLand(sums);
  expect(medianSlopeDeg).toBeCloseTo(11.31, 1);
  expect(hypsometricIntegral).toBeCloseTo(1 / 3, 2);
  expect(axisShare).toBeCloseTo(1, 1);
  expect(shareGentlerThan(sums, 10)).toBeLessThan(0.02);
  expect(shareGentlerThan(sums, 12)).toBe(1);
});

test('a concave gutter has its own concavity, Hack exponent 1, and a channel along its length', async () => {
  const gutter = (x, y) => (y > 299 ? 0 : 50 * (300 ** 0.6 - (y + 0.5) ** 0.6) + (x === 1 ? 0 : 1000));
  const sums = await measureShape(gridOf(3, 301), gutter);
  expect(summariseLand(sums).concavity).toBeCloseTo(0.4, 1);
  expect(summariseLand(sums).hackExponent).toBeCloseTo(1, 1);
  expect(sums.channelLengthM).toBeCloseTo(2980, -2);
});
