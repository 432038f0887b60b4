import { expect, test } from 'vitest';
import { gridOf, highestOf, landOf, pitsOf, settingOf, siteOf, sumOf } from '../../../test/support/islands.ts';
import { drainage } from '../drainage/index.ts';
import { BUDGET_YR } from './budget.ts';
import { deltaRadiusM, floorWidthM } from './floors.ts';
import { sediment } from './index.ts';
import { SCREE, scree } from './scree.ts';

async function deposit(land, setting = settingOf(land.grid)) {
  const beforeM = land.heightsM.slice();
  const { rivers } = await drainage.run(land, { seed: 1, riverCells: 100 }, siteOf(land));
  return { beforeM, ...(await sediment.run(land, { rivers, setting }, siteOf(land))) };
}

test('a V gets a floor as wide as its river asks, across the edge of a tile, and the map holds all that was laid', async () => {
  const land = landOf(gridOf(512, 400, 10), (x, y) => 300 + 0.2 * y + 5 * Math.abs(x - 254));
  const { beforeM } = await deposit(land);
  for (const row of [40, 200]) {
    const widthM = 10 * sumOf(land.sedimentCm.subarray(512 * row, 512 * (row + 1)), (cm) => Number(cm > 0));
    expect(Math.abs(widthM - floorWidthM(100 * 512 * (400 - row)))).toBeLessThan(25);
  }
  expect(sumOf(land.sedimentCm) / 100 / (sumOf(land.heightsM) - sumOf(beforeM))).toBeCloseTo(1, 2);
  await drainage.run(land, { seed: 1 }, siteOf(land));
  expect(pitsOf(land)).toEqual([]);
});

test('a river that leaves a range builds a fan, which falls away on all sides', async () => {
  const land = landOf(
    gridOf(200, 300, 20),
    (x, y) => 5 + 0.02 * y + (y > 150 ? 3 * Math.min(y - 150, Math.abs(x - 100)) + 0.2 * (y - 150) : 0),
  );
  const setting = settingOf(land.grid);
  const rates = Float32Array.from({ length: 300 }, (_, y) => (y > 150 ? 4e-3 : 1e-4));
  const geology = {
    width: 1,
    height: 300,
    upliftMPerYr: rates,
    ratesMPerYr: rates,
    limits: rates.map(() => 0.7),
    runoff: rates.map(() => 1),
  };
  await deposit(land, { ...setting, geology });
  const depthAt = (x, y) => land.sedimentCm[200 * y + x] / 100;
  expect(depthAt(100, 148)).toBeGreaterThan(8);
  for (const [x, y] of [
    [100, 110],
    [128, 122],
    [72, 122],
  ])
    expect(depthAt(x, y) / depthAt(100, 148)).toSatisfy((share) => share > 0.1 && share < 0.75);
});

test('a delta holds its volume: 300 million m³ in 20 m of water reaches 3.1 km', async () => {
  expect(deltaRadiusM(3e8)).toBeCloseTo(3090, -1);
  const land = landOf(gridOf(200, 300, 20), (x, y) => (y < 150 ? 0 : 0.5 + 0.1 * (y - 150) + 3 * Math.abs(x - 100)));
  await deposit(land, settingOf(land.grid, { upliftMmYr: 0.5 }));
  const builtM2 = 400 * sumOf(land.heightsM.subarray(0, 150 * 200), (heightM) => Number(heightM > 0));
  expect((builtM2 * 20) / (12e6 * 5e-4 * 300)).toSatisfy((ratio) => ratio > 0.6 && ratio < 1.5);
  // Its wings taper along the shore, with no lobes or islets.
  const reaches = Array.from({ length: 200 }, (_, x) =>
    sumOf(land.heightsM.subarray(0, 150 * 200), (heightM, cell) => Number(heightM > 0 && cell % 200 === x)),
  );
  expect(reaches.filter(Boolean).length / Math.max(...reaches)).toBeGreaterThan(3);
  expect(reaches.filter((reach, x) => reach > 0 && !(land.heightsM[(150 - reach) * 200 + x] > 0))).toEqual([]);
});

test('scree lies against a cliff at its own angle', async () => {
  const land = landOf(gridOf(60, 20, 5), (x) => 1 + 0.01 * x + 20 * Math.min(Math.max(x - 30, 0), 2.4));
  land.heightsM[5] = -40;
  await scree.run(land, null, siteOf(land));
  const row = land.heightsM.subarray(600, 660);
  expect(highestOf(land.sedimentCm) / 100).toBeCloseTo(12, 0);
  expect((row[29] - row[28]) / 5).toBeCloseTo(SCREE, 2);
  expect([land.sedimentCm[600 + 20], land.heightsM[5]]).toEqual([0, -40]);
});

test.each([
  ['fast', 2, 0.001, 0.1],
  ['slow', 0.002, 0.3, 1],
])(
  'in a basin that rises %s, floors, deltas and what passes them add up to what it shed',
  async (_, upliftMmYr, least, most) => {
    const land = landOf(gridOf(300, 400, 10), (x, y) => (y < 100 ? 0 : 0.5 + 0.2 * (y - 100) + 3 * Math.abs(x - 150)));
    const { beforeM, passedM3 } = await deposit(land, settingOf(land.grid, { upliftMmYr }));
    const shedM3 = 3000 * 3000 * (upliftMmYr / 1000) * BUDGET_YR;
    // A delta stands in 20 m of water.
    const laidM3 = 100 * sumOf(land.heightsM, (heightM, cell) => heightM - (heightM > 0 ? beforeM[cell] || -20 : 0));
    expect(Math.abs((laidM3 + passedM3) / shedM3 - 1)).toBeLessThan(0.01);
    expect(laidM3 / shedM3).toSatisfy((share) => share > least && share < most);
    expect(sumOf(land.sedimentCm) / laidM3).toBeCloseTo(1, 2);
  },
);
