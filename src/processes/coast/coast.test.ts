import { describe, expect, test } from 'vitest';
import { gridOf, isLobedIsland, landOf, pitsOf, siteOf, solved, sumOf } from '../../../test/support/islands.ts';
import { DARK, GREEN, OCEAN, paint, planOf, SEA } from '../../../test/support/worlds.ts';
import { emptyLand } from '../land.ts';
import { bedM } from './beaches.ts';
import { driftSand } from './drift.ts';
import { coast } from './index.ts';

describe('an island across the seam, steep in the west and low in the east', async () => {
  const [width, height] = [768, 320];
  const eastOf = (cell) => ((cell % width) + 160) % width;
  const painting = paint(width, height, (x, y) =>
    isLobedIsland(eastOf(x) / 320, y / 320) ? (eastOf(x) < 130 ? DARK : GREEN) : SEA,
  );
  const classes = [
    { ...OCEAN, depth_m: 400 },
    { name: 'low', rgb: GREEN, uplift_mm_yr: 0.1 },
    { name: 'high', rgb: DARK, uplift_mm_yr: 2 },
  ];
  const plan = planOf(painting, {
    classes,
    planet: { circumference_km: 12.288, cell_m: 16, coast_jitter_px: 0 },
    pipeline: { sediment: false },
  });
  const before = await solved(plan);
  const after = await solved(before.plan, { coast: true });
  const { report } = after.coast;
  const isShore = (cell) =>
    before.heightsM[cell] > 0 && [1, -1, width, -width].some((step) => before.heightsM[cell + step] === 0);
  const [west, east] = [(x) => x < 80, (x) => x > 220].map((isOwn) =>
    [...before.heightsM.keys()].filter((cell) => isShore(cell) && isOwn(eastOf(cell))),
  );

  test('still drains, keeps its land, and lies in a sea of its painted depth', () => {
    expect(pitsOf(after)).toEqual([]);
    expect(
      before.heightsM.every((heightM, cell) => (heightM > 0 ? after.heightsM[cell] > 0 : after.heightsM[cell] !== 0)),
    ).toBe(true);
    expect(after.heightsM[160 * width + width / 2] / -400).toBeCloseTo(1, 0.7);
  });

  test('has cliffs on its steep windward shore, and beaches on its low one', () => {
    const beachShare = (shore) =>
      shore.filter((cell) => [1, -1, width, -width].every((step) => after.heightsM[cell + step] > 0)).length /
      shore.length;
    expect(beachShare(west)).toBeLessThan(0.2);
    expect(beachShare(east)).toBeGreaterThan(1.3 * beachShare(west));
    const raisedM = (shore, inland) =>
      sumOf(shore, (cell) => after.heightsM[cell + inland] - before.heightsM[cell + inland]) / shore.length;
    expect(raisedM(west, 1)).toBeGreaterThan(3 * raisedM(east, -1));
  });

  test('lays the sand that its cliffs and rivers gave, to 1%', () => {
    const laidM3 = 2.56 * sumOf(after.sedimentCm, (cm, cell) => (before.heightsM[cell] > 0 ? 0 : cm));
    expect(Math.min(report.cutM3, report.riverM3)).toBeGreaterThan(10_000);
    expect(laidM3 / (report.cutM3 + report.riverM3)).toBeCloseTo(1, 1.7);
  });
});

test('a beach does not close a strait', async () => {
  const land = emptyLand(gridOf(200, 200, 8));
  const classes = new Uint8Array(200 * 200).map((_, cell) =>
    Number(cell > 100 * 200 && Math.abs((cell % 200) - 100) > 4),
  );
  land.heightsM.set(classes);
  const [depthsM, retreatsM, advancesM] = [6, 0, 120].map((value) => Float32Array.of(value));
  const survey = { grid: gridOf(1), shorefaceM: 300, depthsM, retreatsM, advancesM, totals: { cutM3: 0, riverM3: 0 } };
  await coast.run(land, { survey, classes, landClasses: Uint8Array.of(0, 1), mapFactor: 1 }, siteOf(land));
  expect(land.heightsM[92 * 200 + 30]).toBeGreaterThan(0);
  expect(
    land.heightsM.filter((_, cell) => cell % 200 === 100 && cell > 115 * 200).every((heightM) => heightM < 0),
  ).toBe(true);
});

test("the bed off a beach deepens as distance^(2/3), as Dean's does", () => {
  expect(Math.log2(bedM(20, 0, 1000, -6) / bedM(10, 0, 1000, -6))).toBeCloseTo(2 / 3, 1);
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
  expect(sumOf(sand)).toBeCloseTo(1000, 6);
  expect(sand.indexOf(Math.max(...sand))).toBeGreaterThan(60);
});

test('a tile of land stays land when only the corner of its margin is sea', async () => {
  const land = landOf(gridOf(300, 300, 100), (x, y) => (x >= 262 && y >= 262 ? 0 : 50));
  const [depthsM, retreatsM, advancesM] = [6, 0, 0].map((value) => Float32Array.of(value));
  const survey = { grid: gridOf(1), shorefaceM: 300, depthsM, retreatsM, advancesM, totals: { cutM3: 0, riverM3: 0 } };
  await coast.run(
    land,
    { survey, classes: new Uint8Array(300 * 300), landClasses: Uint8Array.of(0), mapFactor: 1 },
    siteOf(land),
  );
  expect([land.heightsM[0], land.heightsM.at(-1) < 0]).toEqual([50, true]);
});
