import { expect, test } from 'vitest';
import { island } from '../../../test/support/islands.ts';
import { flood, routeFlood } from '../drainage/flood.ts';
import { gridLattice } from '../drainage/lattice.ts';
import { accumulate, upstreamOrder } from '../drainage/network.ts';
import { erode } from './erosion.ts';
import { measureLand, poolStatistics, shareGentlerThan, summariseLand } from './statistics.ts';

function measureShape(grid, heightAt, options) {
  const { width, height, cellM } = grid;
  const heightsM = Float32Array.from({ length: width * height }, (_, i) => heightAt(i % width, Math.floor(i / width)));
  const lattice = gridLattice(grid);
  const receivers = routeFlood(
    lattice,
    flood(lattice, heightsM, (cell) => heightsM[cell] === 0),
  );
  const areaM2 = accumulate(new Float32Array(heightsM.length).fill(cellM ** 2), receivers, upstreamOrder(receivers));
  return measureLand({ heightsM, receivers, areaM2 }, grid, options)[0];
}

test('a cone has its own slope, a hypsometric integral of a third, and no favoured direction', () => {
  const cone = (x, y) => Math.max(0, 2 * (98 - Math.hypot(x - 100.3, y - 99.6)));
  const sums = measureShape({ width: 200, height: 200, cellM: 10, wrapsX: false }, cone);
  const { medianSlopeDeg, hypsometricIntegral, axisShare } = summariseLand(sums);
  expect(medianSlopeDeg).toBeCloseTo(11.31, 1);
  expect(hypsometricIntegral).toBeCloseTo(1 / 3, 2);
  expect(axisShare).toBeCloseTo(1, 1);
  expect(shareGentlerThan(sums, 10)).toBeLessThan(0.02);
  expect(shareGentlerThan(sums, 12)).toBe(1);
});

test('a roof drains in parallel lines: Hack exponent 1, every gradient on an axis, a channel in each column', () => {
  const roof = (_, y) => Math.min(y, 61 - y);
  const sums = measureShape({ width: 8, height: 62, cellM: 10, wrapsX: true }, roof, { channelAreaM2: 0 });
  expect(summariseLand(sums)).toMatchObject({ axisShare: 9, drainageDensityPerKm: 100 });
  expect(summariseLand(sums).hackExponent).toBeCloseTo(1, 6);
});

test('the slope-area fit finds m / n, and groups pool to the whole', () => {
  const problem = island(80, { m: 0.4, diffusivityM2PerYr: 0, k: 2e-4, steps: 4000 });
  const landscape = erode(problem);
  const whole = summariseLand(measureLand(landscape, problem, { channelAreaM2: 500 })[0]);
  expect(whole.concavity).toBeCloseTo(0.4, 2);
  expect(whole.concavityR2).toBeGreaterThan(0.99);
  const groups = problem.land.map((_, cell) => cell % 3);
  const parts = measureLand(landscape, problem, { groups, groupCount: 4, channelAreaM2: 500 });
  for (const [key, value] of Object.entries(summariseLand(poolStatistics(parts))))
    expect(value).toBeCloseTo(whole[key], 8);
});
