import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countPits, island, isRaggedIsland } from '../../../test/support/islands.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { riverMouths } from '../drainage/rivers.ts';
import { erode } from '../erosion/erosion.ts';
import { MOVED_STEPS_A_METRE, shapeCoast } from './coast.ts';
import { driftSand } from './drift.ts';

function bake(options, classAt = () => 0) {
  const problem = island(0, { wrapsX: true, steps: 200, ...options });
  const { width, height, cellM, land, seed } = problem;
  const landscape = erode(problem);
  const classes = land.map((_, cell) => classAt((cell % width) / width, cell / width / height));
  const mouths = riverMouths(landscape, problem, 10 * cellM ** 2);
  const world = { width, height, cellM, seed, land, classes, seaDepthsM: [400, 80], mouths };
  const heightsM = landscape.heightsM.slice();
  return { ...world, heightsM, beforeM: landscape.heightsM, ...shapeCoast({ ...world, heightsM }) };
}

const sumOver = (values, term) => values.reduce((sum, value, cell) => sum + term(value, cell), 0);

describe('a ragged island across the seam', () => {
  const [width, height] = [900, 300];
  const isLand = (x, y) => isRaggedIsland(4 * ((x + 0.125) % 1), 1.3 * y - 0.15);
  const coast = bake({ width, height, cellM: 16, isLand }, (x) => Number(x > 0.5 && x < 0.75));
  const { heightsM, beforeM, land, moved, exposure, report } = coast;

  test('still drains, and its land stays land', () => {
    expect(countPits(heightsM, width)).toBe(0);
    expect(land.every((isLand, cell) => (isLand ? heightsM[cell] > 0 : heightsM[cell] !== 0))).toBe(true);
    expect(land.every((isLand, cell) => !isLand || heightsM[cell] <= beforeM[cell])).toBe(true);
  });

  test('has a budget that closes, and that the ground bears out', () => {
    const cutM3 = 256 * sumOver(land, (isLand, cell) => isLand * (beforeM[cell] - heightsM[cell]));
    const laidM3 = (256 * sumOver(moved, (steps) => Math.max(steps, 0))) / MOVED_STEPS_A_METRE;
    expect(Math.min(cutM3, report.riverM3)).toBeGreaterThan(10_000);
    expect(report.cutM3 / cutM3).toBeCloseTo(1, 4);
    expect(laidM3 / (cutM3 + report.riverM3)).toBeCloseTo(1, 1);
    expect(report.unplacedShare).toBeLessThan(0.01);
    expect(report.beachKm2).toBeGreaterThan(0);
    expect(report.beachKm2 * 1e6).toBeCloseTo(
      256 * sumOver(land, (isLand, cell) => Number(!isLand && heightsM[cell] > 0)),
    );
  });

  test('lies in a sea that reaches its painted depths, with no step at a painted edge or the seam', () => {
    const row = heightsM.subarray(150 * width, 151 * width);
    expect(row[0.35 * width] / -400).toBeCloseTo(1, 0.7);
    expect(row[Math.round(0.625 * width)] / -80).toBeCloseTo(1, 0.7);
    const edge = heightsM.subarray(0, width);
    const bendsM = edge.map((z, x) => Math.abs(edge.at(x - 1) - 2 * z + edge[(x + 1) % width]));
    expect(Math.max(...bendsM)).toBeLessThan(3);
  });

  test('is more exposed, and more cut, on the side that faces the westerlies', () => {
    const side = (isWest, term) =>
      sumOver(land, (isLand, cell) => (isLand && cell % width > width / 2 === isWest ? term(cell) : 0));
    const isShore = (cell) => Number(!land[cell - 1] || !land[cell + 1]);
    const meanExposure = (isWest) => side(isWest, (cell) => isShore(cell) * exposure[cell]) / side(isWest, isShore);
    expect(meanExposure(true)).toBeGreaterThan(1.2 * meanExposure(false));
    expect(side(true, (cell) => -moved[cell])).toBeGreaterThan(1.5 * side(false, (cell) => -moved[cell]));
    expect(exposure[150 * width + width / 2]).toBe(0);
  });
});

test('a round island has the shoreline of a circle, and its lake is sheltered', () => {
  const isLand = (x, y) => Math.abs(Math.hypot(400 * x - 200, 200 * y - 100) - 50) < 40;
  const { report, exposure, heightsM } = bake({ width: 400, height: 200, cellM: 50, isLand });
  expect(report.shorelineKm / (2 * Math.PI * 0.05 * (90 + 10))).toBeCloseTo(1, 1);
  expect(exposure[100 * 400 + 110]).toBeGreaterThan(240);
  expect(exposure[100 * 400 + 209]).toBeLessThan(100);
  expect(heightsM[100 * 400 + 200]).toBeLessThan(0);
});

function flatCoast(isLand, mouths) {
  const problem = island(0, { width: 1000, height: 120, cellM: 8, isLand });
  const heightsM = Float32Array.from(problem.land, (isLand) => 0.01 * isLand);
  shapeCoast({ ...problem, heightsM, classes: new Uint8Array(heightsM.length), seaDepthsM: [100], mouths });
  return heightsM;
}

test('off a straight shore that is askew to the cells, the bed shows no steps', () => {
  const isLand = (x, y) => x > 0.3 && x < 0.7 && y > 0.1 && 120 * y < 30 + (1000 * x - 300) / 10;
  const heightsM = flatCoast(isLand, []);
  // Each of these is 3 cells out. The shore drops a row in ten columns, so along a row the bed should rise evenly.
  const risesM = Array.from({ length: 100 }, (_, i) => {
    const cell = (48 + Math.floor(i / 10)) * 1000 + 450 + i;
    return heightsM[cell + 1] - heightsM[cell];
  });
  expect(Math.min(...risesM)).toBeGreaterThan(0.4 * Math.max(...risesM));
});

test('a river crosses its beach as water that a boat could follow to the open sea', () => {
  const isLand = (x, y) => Math.abs(x - 0.5) < 0.3 && y > 0.1 && y < 0.5;
  const mouths = [300, 400, 500, 600].map((x) => ({ cell: 60_000 + x, areaM2: 1e7, sedimentM3PerYr: 1000 }));
  const heightsM = flatCoast(isLand, mouths);
  const sea = new Set([110_500]);
  for (const cell of sea) for (const step of [1, -1, 1000, -1000]) if (heightsM[cell + step] < 0) sea.add(cell + step);
  expect(mouths.filter(({ cell }) => heightsM[cell + 3020] > 0 && sea.has(cell)).length).toBe(4);
});

test('drift carries sand its own way, and loses none', () => {
  const stations = Array.from({ length: 200 }, (_, i) => ({ next: (i + 1) % 200 }));
  const supplied = Float64Array.from(stations, (_, i) => (i === 50 ? 1000 : 0));
  const waves = stations.map(() => ({ exposure: 1, drift: 0.5 }));
  const sand = driftSand(
    stations,
    waves,
    supplied,
    stations.map(() => 1e6),
  );
  expect(sumOver(sand, (m3) => m3)).toBeCloseTo(1000, 6);
  expect(sand.indexOf(Math.max(...sand))).toBeGreaterThan(60);
});

test('waves from the west drive sand east along both a north and a south shore', () => {
  const isLand = (x, y) => Math.abs(x - 0.5) < 0.3 && Math.abs(y - 0.5) < 0.15;
  const problem = island(0, { width: 600, height: 150, cellM: 30, isLand });
  const mouths = [52, 97].map((y) => ({ cell: y * 600 + 300, areaM2: 1e5, sedimentM3PerYr: 500 }));
  const flat = { heightsM: new Float32Array(90_000), classes: new Uint8Array(90_000), seaDepthsM: [100] };
  const { moved } = shapeCoast({ ...problem, ...flat, mouths });
  for (const half of [moved.subarray(0, 45_000), moved.subarray(45_000)]) {
    expect(sumOver(half, (steps, cell) => steps * (cell % 600)) / sumOver(half, (steps) => steps)).toBeGreaterThan(305);
  }
});

test('any land at any scale drains and closes its budget', () => {
  const options = fc.record({
    width: fc.integer({ min: 8, max: 70 }),
    height: fc.integer({ min: 8, max: 50 }),
    cellM: fc.constantFrom(8, 200, 20_000),
    seed: fc.nat(),
  });
  const check = (chosen, blocks, landShare) => {
    const isLand = (x, y) =>
      Math.abs(y - 0.5) < 0.35 && uniform(mix(mix(chosen.seed, blocks * x), blocks * y)) < landShare;
    const { heightsM, report } = bake({ ...chosen, isLand, upliftMmYr: 0.1 });
    expect(heightsM.every(Number.isFinite)).toBe(true);
    expect(Object.values(report).every(Number.isFinite)).toBe(true);
    expect(countPits(heightsM, chosen.width)).toBe(0);
    expect(report.unplacedShare).toBeLessThan(0.01);
  };
  const shares = fc.constantFrom(0, 0.3, 0.7, 1);
  fc.assert(fc.property(options, fc.constantFrom(4, 12, 70), shares, check), { seed: 1, numRuns: 40 });
});
