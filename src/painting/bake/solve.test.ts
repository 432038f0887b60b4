import { describe, expect, test } from 'vitest';
import { correlation, highestOf, isLobedIsland, pitsOf, solved, sumOf } from '../../../test/support/islands.ts';
import { DARK, disc, GREEN, OCEAN, paint, planOf, SAND, SEA, settingsOf } from '../../../test/support/worlds.ts';
import { runoffMm } from '../../processes/lakes/balance.ts';
import { coneAt } from '../../processes/volcanoes/profiles.ts';
import { Planner } from '../plan/planner.ts';
import { planReport } from '../plan/report.ts';
import { sketched } from '../sketch/sketch.ts';
import { previewPlanet } from './preview.ts';

const [WIDTH, HEIGHT] = [256, 128];
const isIsland = (x, y) => isLobedIsland((x - 64) / 128, y / 128);
const at = (x, y, radius) => disc(WIDTH, x, y, radius);
const sized = (shape, km, cells = WIDTH) => ({
  shape,
  circumference_km: km,
  width_km: shape === 'flat' ? km : undefined,
  cell_m: (1000 * km) / cells,
});
const highestIn = ({ heightsM, classes }, index) => highestOf(heightsM.filter((_, cell) => classes[cell] === index));

describe('peak_m', () => {
  const painting = paint(WIDTH, HEIGHT, (x, y) => (at(135, 60, 30)(x, y) ? DARK : isIsland(x, y) ? GREEN : SEA));
  const planFor = (peak_m, planet) =>
    sketched(
      planOf(painting, {
        classes: [OCEAN, { name: 'low', rgb: GREEN, peak_m: 80 }, { name: 'high', rgb: DARK, peak_m }],
        planet,
      }),
    );

  test.each([
    [300, 'flat', 8],
    [6000, 'sphere', 40_000],
  ])('%i m is reached on a %s %i km wide, as the plan and the preview say', async (peakM, shape, km) => {
    const plan = planFor(peakM, sized(shape, km, 3 * WIDTH));
    const planet = await solved(plan);
    expect(
      [highestIn(planet, 1) / 80, highestIn(planet, 2) / peakM].map((ratio) => Math.abs(ratio - 1) < 0.05),
    ).toEqual([true, true]);
    const { mean_m } = planReport(plan, new Planner(null).mapFabric(plan, 16)).classes[2];
    const { volumeM3, areaM2 } = planet.regions[0].statistics.get(2);
    expect(mean_m / (volumeM3 / areaM2)).toBeCloseTo(1, 0.6);
    expect(correlation((await previewPlanet(plan)).planet, planet)).toBeGreaterThan(0.95);
    expect(pitsOf(planet)).toEqual([]);
  });

  test('that has no room is refused, with a height that has', () => {
    let mostM = 0;
    try {
      planFor(3000, sized('cylinder', 8));
    } catch (error) {
      mostM = Number(/"high" has room for.*The most that fits is ([\d,]+) m/.exec(error.message)[1].replace(',', ''));
    }
    expect(mostM).toSatisfy((heightM) => heightM > 300 && heightM < 1200);
    expect(() => planFor(mostM, sized('cylinder', 8))).not.toThrow();
  });
});

describe('lakes and volcanoes', async () => {
  const colours = [
    [1, 1, 200],
    [1, 200, 200],
    [200, 1, 200],
    [200, 1, 1],
  ];
  const patches = [at(105, 45, 6), at(150, 45, 6), at(105, 82, 5), at(148, 82, 20)];
  const painting = paint(
    WIDTH,
    HEIGHT,
    (x, y) => colours.find((_, i) => patches[i](x, y)) ?? (isIsland(x, y) ? GREEN : SEA),
  );
  const own = [
    { lake: true },
    { lake: true, level_m: 260 },
    { lake: true, dry: true },
    { peak_m: 1000, volcano: { kind: 'cone' } },
  ];
  const classes = [
    OCEAN,
    { name: 'land', rgb: GREEN, peak_m: 400 },
    ...own.map((keys, i) => ({ name: `${i}`, rgb: colours[i], ...keys })),
  ];
  const planet = await solved(planOf(painting, { classes, planet: sized('cylinder', 40, 2 * WIDTH) }), { coast: true });
  const { heightsM, lakeLevelsM } = planet;
  const cellsOf = (index) => [...heightsM.keys()].filter((cell) => planet.classes[cell] === index);

  test.each([2, 3])('lake %i has one level, which is that of its lowest rim', (index) => {
    const cells = cellsOf(index);
    const [levelM, ...others] = new Set(cells.map((cell) => lakeLevelsM[cell]));
    expect([others, cells.every((cell) => heightsM[cell] < levelM)]).toEqual([[], true]);
    const rim = cells
      .flatMap((cell) => [-513, -512, -511, -1, 1, 511, 512, 513].map((step) => cell + step))
      .filter((cell) => !lakeLevelsM[cell]);
    expect(Math.min(...rim.map((cell) => heightsM[cell]))).toBeCloseTo(levelM, 1);
    if (index === 3) expect(levelM).toBeCloseTo(260, 1);
  });

  test('a dry lake is a flat with no water, and only it and the summit crater do not drain', () => {
    expect(new Set(cellsOf(4).map((cell) => heightsM[cell])).size).toBe(1);
    expect(sumOf(cellsOf(4), (cell) => lakeLevelsM[cell])).toBe(0);
    expect(pitsOf(planet).filter((cell) => planet.classes[cell] < 4)).toEqual([]);
  });

  test("a cone reaches its peak, and has Karátson's logarithmic foot", () => {
    expect(highestIn(planet, 5) / 1000).toBeCloseTo(1, 1);
    expect(coneAt(0.3) - coneAt(0.6)).toBeCloseTo(coneAt(0.45) - coneAt(0.9), 6);
    const ringM = (cells) => sumOf([1, -1, 512, -512], (step) => heightsM[164 * 512 + 296 + step * cells]) / 4;
    expect(ringM(8) - ringM(16)).toBeGreaterThan(1.5 * (ringM(20) - ringM(28)));
  });
});

test('a painted river is followed across a flat world that has no sea', async () => {
  const rowAt = (x) => Math.round(64 + 25 * Math.sin(x / 25));
  const overlay = paint(WIDTH, HEIGHT, (x, y) => (Math.abs(y - rowAt(x)) <= 1 ? SAND : [0, 0, 0, 0]));
  const options = { classes: [{ name: 'land', rgb: GREEN, peak_m: 900 }], planet: sized('flat', 30, 512), overlay };
  const planet = await solved(
    planOf(
      paint(WIDTH, HEIGHT, () => GREEN),
      { ...options, marks: [{ name: 'river', rgb: SAND, river: true }] },
    ),
  );
  for (let x = 10; x < 250; x += 10) {
    const column = planet.flow.filter((_, cell) => cell % 512 === 2 * x);
    expect(Math.abs(column.indexOf(highestOf(column)) / 2 - rowAt(x))).toBeLessThan(4);
  }
  expect(pitsOf(planet)).toEqual([]);
});

test('the windward side of a range gets more rain', () => {
  const painting = paint(WIDTH, HEIGHT, (x) => (x > 60 && x < 196 ? DARK : SEA));
  const { runoff, width, height } = sketched(
    planOf(painting, { classes: [OCEAN, { name: 'range', rgb: DARK, peak_m: 2500 }], planet: sized('flat', 60) }),
  ).sketch.setting.geology;
  const [west, east] = [0.28, 0.72].map((share) =>
    sumOf(runoff, (value, node) => (node % width === Math.round(share * width) ? value / height : 0)),
  );
  expect(west).toBeGreaterThan(1.3 * east);
});

test('a heightmap keeps its large forms and its coast, gains valleys, and drains', async () => {
  const heightAt = (x, y) =>
    900 * Math.exp(-((x - 150) ** 2 + (y - 60) ** 2) / 2500) +
    2 * x -
    60 -
    250 * Math.exp(-((x - 210) ** 2 + (y - 90) ** 2) / 300);
  const values = new Float32Array(WIDTH * HEIGHT).map((_, cell) => heightAt(cell % WIDTH, Math.floor(cell / WIDTH)));
  const settings = settingsOf({ planet: { ...sized('flat', 20), heightmap: 'dem.tif' } });
  const sheets = {
    painting: paint(WIDTH, HEIGHT, () => GREEN),
    overlay: null,
    heightmap: { width: WIDTH, height: HEIGHT, values, extentM: null },
  };
  const planet = await solved(new Planner(() => '').plan(settings, sheets));
  const errorM = Math.sqrt(
    sumOf(values, (heightM, cell) => (Math.max(heightM, 0) - planet.heightsM[cell]) ** 2) / values.length,
  );
  expect(errorM / highestOf(values)).toSatisfy((share) => share > 0.005 && share < 0.05);
  expect(values.filter((heightM, cell) => heightM > 0 !== planet.heightsM[cell] > 0).length).toBeLessThan(40);
  expect(pitsOf(planet)).toEqual([]);
});

test('a lake that may dry is a salt flat in the desert belt, and full in the rainy tropics', async () => {
  // Each has an island of its own, since a river from a wet land can keep a desert's lake full.
  const isWithin = (radius, x, y) => [64, 45].some((row) => at(110, row, radius)(x, y));
  const painting = paint(WIDTH, HEIGHT, (x, y) => (isWithin(3, x, y) ? SAND : isWithin(8, x, y) ? GREEN : SEA));
  const classes = [
    OCEAN,
    { name: 'land', rgb: GREEN, peak_m: 200 },
    { name: 'lake', rgb: SAND, lake: true, may_dry: true },
  ];
  const { lakeLevelsM } = await solved(planOf(painting, { classes, planet: sized('cylinder', 4000) }));
  expect([64, 45].map((row) => lakeLevelsM[row * WIDTH + 110] > 0)).toEqual([true, false]);
  // Budyko's curve gives 0.31 of the rain where that equals what the air could take.
  expect(runoffMm(800, 800) / 800).toBeCloseTo(0.31, 2);
});
