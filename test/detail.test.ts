import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { openProject } from '../src/commands/open.ts';
import { bake as bakeWorld } from '../src/index.ts';
import { DETAIL_MAPS, detailOn } from '../src/scene/bake/maps.ts';
import { Samples } from '../src/terrain/samples.ts';
import { noWater } from '../src/terrain/water.ts';
import { bakedIsland, CLASSES } from './support/baked-island.ts';
import { gdalBands, gdalValues } from './support/gdal.ts';
import { pondedOf, sumOf } from './support/islands.ts';
import { testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';
import { DARK, differences, disc, HIGHLAND, OCEAN, paint, SEA, WHITE, worldFiles } from './support/worlds.ts';

const { bake, manifestWith } = bakedIsland();
const [WIDTH, HEIGHT] = [800, 600];
const WHOLE = { column: 0, row: 0, width: WIDTH, height: HEIGHT };

const windowsOf = (ground, grid) => (tile) =>
  ground.scratch.scoped(() => {
    const detail = detailOn(ground, grid, tile);
    return { tile, ...Object.fromEntries(['heightsM', ...DETAIL_MAPS].map((key) => [key, detail[key].slice()])) };
  });

async function open(detail = {}, { classes = CLASSES, ...options } = {}) {
  const planet = join(bake, '..', 'other.json');
  writeFileSync(join(bake, '..', 'classes.json'), JSON.stringify({ classes }));
  writeFileSync(planet, JSON.stringify(manifestWith({ detail, planet: { legend: 'classes.json' } })));
  const { ground, bake: opened } = (await openProject(bake, { planet, ...options })).project;
  const grid = opened.detailGrid;
  return { ground, grid: { width: grid.width, height: grid.height }, window: windowsOf(ground, grid) };
}

let [whole, plain] = [];
beforeAll(async () => {
  whole = (await open()).window(WHOLE);
  plain = (await open({}, { detail: false })).window(WHOLE);
});

/** How many values of a window differ from those of a whole world. */
function mismatches(part, all) {
  const { column, row, width } = part.tile;
  const across = all.tile.width;
  const cellOf = (at) => (row + Math.floor(at / width)) * across + ((column + (at % width) + 2 * across) % across);
  const count = (key) =>
    differences(
      part[key],
      part[key].map((_, at) => all[key][cellOf(at)]),
    );
  return ['heightsM', ...DETAIL_MAPS].reduce((sum, key) => sum + count(key), 0);
}

function expectAnyWindowToAgree(world, numRuns, all = world.window({ ...WHOLE, ...world.grid })) {
  const size = fc.integer({ min: 1, max: 130 });
  const row = fc.integer({ min: 0, max: world.grid.height - 130 });
  const tiles = fc.record({ column: fc.integer({ min: -300, max: 300 }), row, width: size, height: size });
  const examples = [[{ column: world.grid.width - 61, row: 160, width: 123, height: 130 }]];
  fc.assert(
    fc.property(tiles, (tile) => mismatches(world.window(tile), all) === 0),
    { seed: 1, numRuns, examples, endOnFailure: true },
  );
  return all;
}

const cellsWhere = (isChosen) => [...plain.heightsM.keys()].filter(isChosen);
const mean = (cells, term) => cells.reduce((sum, cell) => sum + term(cell), 0) / cells.length;
const inland = (firstRow, lastRow) =>
  cellsWhere((cell) => cell >= firstRow * WIDTH && cell < lastRow * WIDTH && plain.heightsM[cell] > 8);

test('any window has the same bits as the whole world, on either side of the seam and across it', async () => {
  expectAnyWindowToAgree(await open(), 5, whole);
});

test('so it has where detail cells do not divide those of the bake', async () => {
  expectAnyWindowToAgree(await open({ cell_m: 3.3, droplets_per_cell: 0.4 }), 3);
});

test('a lone point has the bits of its cell in a grid', async () => {
  const { ground } = await open();
  const grid = { width: WIDTH, height: HEIGHT, transform: [0, 2, 0, 0, 0, -2] };
  const tile = { column: 0, row: 290, width: WIDTH, height: 2 };
  const inGrid = ground.heightsOn(grid, tile, 2);
  const pointAt = (at) => ({
    x: Float64Array.of(2 * (at % WIDTH) + 1),
    y: Float64Array.of(-581 - 2 * Math.floor(at / WIDTH)),
  });
  const alone = inGrid.map((_, at) => ground.heightsAt(pointAt(at), 2)[0]);
  expect(differences(alone, inGrid)).toBe(0);
});

test('the seam is no rougher than the columns beside it', () => {
  const at = (row, column) => whole.heightsM[row * WIDTH + ((column + WIDTH) % WIDTH)];
  const rows = Array.from({ length: 400 }, (_, i) => 100 + i);
  const bend = (column) =>
    mean(rows, (row) => Math.abs(at(row, column - 1) - 2 * at(row, column) + at(row, column + 1)));
  expect(Math.max(bend(-1), bend(0))).toBeLessThan(1.3 * Math.max(bend(-5), bend(4)));
});

testWith('gdal_translate')("without detail, the ground is GDAL's cubic enlargement of the bake", () => {
  const [enlargedM] = gdalBands(join(bake, 'planet_height.tif'), [0], '-outsize', WIDTH, HEIGHT, '-r', 'cubic');
  // GDAL neither wraps nor repeats at the edges.
  const inner = cellsWhere((cell) => Math.abs((cell % WIDTH) - 400) < 390 && Math.abs(cell / WIDTH - 300) < 290);
  expect(inner.filter((cell) => Math.abs(plain.heightsM[cell] - enlargedM[cell]) > 1e-3)).toEqual([]);
});

/** Each river as the ground lists it at a spacing. */
function riversOf({ ground }, spacingM) {
  const listing = ground.layers
    .findLast(({ rivers }) => rivers)
    .rivers({ minX: 0, maxX: 1600, minY: -1200, maxY: 0 }, spacingM);
  return Array.from({ length: listing.pieceCount() }, (_, index) => listing.piece(index)).flat();
}

function groundAt({ ground }, points, spacingM) {
  const [x, y] = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
  return ground.scratch.scoped(() => {
    const samples = new Samples(ground.body, { x, y }, spacingM);
    const water = noWater(samples);
    return { heightsM: [...ground.evaluate(samples, undefined, water)], levelsM: [...water.levelsM] };
  });
}

/** The rivers whose bed cannot be followed over a grid of 2 m, to their end or the sea, without a step uphill. */
function dammedRivers(world, { heightsM } = world.window(WHOLE)) {
  const cellAt = (x, y) => y * WIDTH + ((x + WIDTH) % WIDTH);
  const around = ([xM, yM]) =>
    Array.from({ length: 9 }, (_, i) => [xM / 2 - 1 + (i % 3), -yM / 2 - 1 + Math.floor(i / 3)].map(Math.floor));
  const heightAt = ([x, y]) => heightsM[cellAt(x, y)];
  const runsDownhill = ({ points }) => {
    const ends = new Set(around(points.at(-1)).map(([x, y]) => cellAt(x, y)));
    const reached = new Set();
    const front = around(points[0]);
    for (const [x, y] of front) {
      if (ends.has(cellAt(x, y)) || heightAt([x, y]) <= 0) return true;
      for (let i = 0; i < 9; i++) {
        const next = [x - 1 + (i % 3), y - 1 + Math.floor(i / 3)];
        if (reached.has(cellAt(...next)) || heightAt(next) > heightAt([x, y])) continue;
        reached.add(cellAt(...next));
        front.push(next);
      }
    }
    return false;
  };
  const rivers = riversOf(world, 2);
  expect(rivers.length).toBeGreaterThan(3);
  return rivers.filter((river) => !runsDownhill(river)).map(({ points }) => points[0]);
}

test('every river can be followed to its end without a step uphill', async () => {
  expect(dammedRivers(await open(), whole)).toEqual([]);
});

test('a river has the width that the bake lists, and banks above its water', async () => {
  const world = await open();
  const ratios = riversOf(world, 0.05).flatMap(({ points, widthM, order }) => {
    const at = points.length >> 1;
    if (order === 1 || at < 20 || points[at][2] < 0.5) return [];
    const [[x, y], [nextX, nextY]] = points.slice(at);
    const length = Math.hypot(nextX - x, nextY - y);
    const across = Array.from({ length: 81 }, (_, i) => (widthM * (i - 40)) / 20 / length).map((out) => [
      x + out * (nextY - y),
      y - out * (nextX - x),
    ]);
    const { heightsM, levelsM } = groundAt(world, across, 0.05);
    expect(Math.min(heightsM[0], heightsM[80])).toBeGreaterThan(levelsM[40]);
    return levelsM.filter(Number.isFinite).length / 20;
  });
  expect(ratios.length).toBeGreaterThan(2);
  expect(ratios.filter((ratio) => !(ratio > 0.7 && ratio < 1.35))).toEqual([]);
});

test('under thick strata, rivers keep to the bottom of their valleys and the land stays dry', async () => {
  const world = await open({ layers: [{ type: 'strata', bed_thickness: 25, sharpness: 6 }] });
  const layered = world.window(WHOLE);
  const cutM = (cell) => whole.heightsM[cell] - layered.heightsM[cell];
  expect(mean(inland(0, HEIGHT), cutM)).toBeGreaterThan(4);
  expect(dammedRivers(world, layered)).toEqual([]);
  const points = riversOf(world, 2).flatMap((river) => river.points.filter((_, at) => at % 40 === 39));
  const [west, east] = [-20, 20].map(
    (outM) =>
      groundAt(
        world,
        points.map(([x, y]) => [x + outM, y]),
        2,
      ).heightsM,
  );
  expect(points.filter(([, , levelM], at) => levelM > Math.max(0, west[at], east[at]) + 2)).toEqual([]);
  const dry = cellsWhere((cell) => whole.heightsM[cell] > 0);
  expect(mean(dry, (cell) => Number(layered.heightsM[cell] <= 0))).toBeLessThan(0.01);
});

test("a class's detail block gives it less water and more relief, and leaves other classes alone", async () => {
  const usual = (await open({}, { classes: CLASSES.map(({ detail, ...rest }) => rest) })).window(WHOLE);
  const [highland, desert] = [inland(0, 200), inland(440, HEIGHT)];
  const ratio = (cells, term) => mean(cells, (cell) => term(whole, cell)) / mean(cells, (cell) => term(usual, cell));
  const crossings = ({ flow }, cell) => flow[cell] ** 2;
  const relief = ({ heightsM }, cell) => Math.abs(heightsM[cell] - plain.heightsM[cell]);
  expect(ratio(desert, crossings)).toBeLessThan(0.6);
  expect(ratio(desert, relief)).toBeGreaterThan(1.4);
  for (const term of [crossings, relief]) expect(ratio(highland, term)).toBeCloseTo(1, 2);
});

test('the shore gets sand, rock and a longer waterline, and nothing else floods or dries', () => {
  const isLand = ({ heightsM }, cell) => heightsM[cell] > 0;
  const waterline = (ground) => cellsWhere((cell) => isLand(ground, cell) !== isLand(ground, cell + 1));
  expect(waterline(whole).length).toBeGreaterThan(1.03 * waterline(plain).length);
  const isNearShore = (cell) =>
    [-1, 0, 1].some((south) =>
      [-1, 0, 1].some((east) => isLand(plain, cell + 24 * (south * WIDTH + east)) !== isLand(plain, cell)),
    );
  expect(cellsWhere((cell) => isLand(whole, cell) !== isLand(plain, cell) && !isNearShore(cell))).toEqual([]);
  const [sandy, rocky] = [whole.sand, whole.rock].map((map) => cellsWhere((cell) => map[cell] > 128));
  expect(Math.min(sandy.length, rocky.length)).toBeGreaterThan(500);
  expect(sandy.filter((cell) => cell < 270 * WIDTH && Math.abs(whole.heightsM[cell]) > 5)).toEqual([]);
});

test('layers keep to their classes and out of rivers, and any window still agrees', async () => {
  const layers = [
    { type: 'dunes', shape: 'transverse', wavelength: 60, height: 4, classes: ['desert'] },
    { type: 'boulders', min_diameter: 3, max_diameter: 8, coverage: 0.3, qa: 0.4, classes: ['highland'] },
  ];
  const layered = expectAnyWindowToAgree(await open({ layers }), 2);
  const share = (cells, isSo) => mean(cells, (cell) => Number(isSo(cell)));
  const [highland, desert] = [inland(0, 270), inland(410, HEIGHT)];
  const isSandy = (cell) => layered.sand[cell] > whole.sand[cell];
  const isRocky = (cell) => layered.rock[cell] > whole.rock[cell];
  expect([share(highland, isSandy), share(desert, isRocky)]).toEqual([0, 0]);
  expect(share(desert, isSandy)).toBeGreaterThan(0.3);
  expect(share(highland, isRocky)).toBeGreaterThan(0.005);

  const bends = riversOf(await open(), 2).flatMap(({ points }) => points);
  const rivers = bends.map(([xM, yM]) => Math.floor(-yM / 2) * WIDTH + ((Math.floor(xM / 2) + WIDTH) % WIDTH));
  const isChanged = (cell) => Math.abs(layered.heightsM[cell] - whole.heightsM[cell]) > 1e-4;
  expect([...rivers, ...cellsWhere((cell) => plain.heightsM[cell] < -8)].filter(isChanged)).toEqual([]);
});

test('a layer with a max_slope_deg is whole on gentle ground, and absent on steep', async () => {
  const layers = [{ type: 'scale', offset: 1, max_slope_deg: 12, over_rivers: true }];
  const tile = { column: 0, row: 0, width: WIDTH, height: 250 };
  const { heightsM } = (await open({ layers })).window(tile);
  const rise = (cell, step) => (plain.heightsM[cell + step] - plain.heightsM[cell - step]) / 4;
  const around = Array.from({ length: 25 }, (_, i) => 8 * ((i % 5) - 2 + (Math.floor(i / 5) - 2) * WIDTH));
  const slopeDeg = (cell) =>
    (Math.atan(mean(around, (to) => Math.hypot(rise(cell + to, 1), rise(cell + to, WIDTH)))) * 180) / Math.PI;
  const cells = cellsWhere((cell) => cell % 37 === 0 && cell > 30 * WIDTH && cell < 250 * WIDTH);
  const shareWhere = (isChosen) =>
    mean(
      cells.filter((cell) => isChosen(slopeDeg(cell))),
      (cell) => heightsM[cell] - whole.heightsM[cell],
    );
  expect(shareWhere((degrees) => degrees < 4)).toBeGreaterThan(0.95);
  expect(shareWhere((degrees) => degrees > 13)).toBeLessThan(0.05);
});

test('a lake is level all over, and its detailed shore holds it', async () => {
  const tarn = { name: 'tarn', rgb: WHITE, lake: true, depth_m: 6 };
  const painting = paint(100, 80, (x, y) =>
    disc(100, 50, 40, 7)(x, y) ? WHITE : disc(100, 50, 40, 36)(x, y) ? DARK : SEA,
  );
  const planet = { shape: 'flat', circumference_km: undefined, width_km: 0.8, coast_jitter_px: 0 };
  const { path } = workspace(await worldFiles(painting, { classes: [OCEAN, HIGHLAND, tarn], planet }));
  await bakeWorld(path('Planet.json'), { threads: 1, mapWidthPx: 32 });
  const [levelM, ...others] = new Set([...gdalValues(path('Bake_001/planet_water.tif'))].filter((each) => each > 0));
  expect([levelM > 1, others]).toEqual([true, []]);
  const points = Array.from({ length: 100 * 100 }, (_, at) => [301 + 2 * (at % 100), -221 - 2 * Math.floor(at / 100)]);
  const { heightsM, levelsM } = groundAt((await openProject(path('Bake_001'))).project, points, 2);
  const lake = [...levelsM.keys()].filter((at) => levelsM[at] - heightsM[at] > 0.3);
  expect(lake.length).toBeGreaterThan(1500);
  expect(lake.filter((at) => Math.abs(levelsM[at] - levelM) > 1e-4)).toEqual([]);
  const isWall = (at) =>
    [at - 1, at + 1, at - 100, at + 100].some((next) => Number.isNaN(levelsM[next]) && heightsM[next] < levelM - 0.1);
  expect(lake.filter(isWall)).toEqual([]);
});

test('in cells of 10 km, a range gets valleys that drain, and its coast neither floods nor rises in a wall', async () => {
  const classes = [
    { ...OCEAN, depth_m: 4000 },
    { name: 'range', rgb: DARK, peak_m: 4000 },
  ];
  const painting = paint(100, 80, (x, y) => (disc(100, 50, 40, 30)(x, y) ? DARK : SEA));
  const planet = { circumference_km: 1000, cell_m: 10_000, coast_jitter_px: 0 };
  const pipeline = { detail: { cell_m: 1250, tile_km: 1000 } };
  const { path } = workspace(await worldFiles(painting, { classes, planet, pipeline }));
  await bakeWorld(path('Planet.json'), { threads: 1, mapWidthPx: 32 });
  const [made, plain] = await Promise.all(
    [true, false].map(async (detail) => {
      const { ground, bake: opened } = (await openProject(path('Bake_001'), { detail })).project;
      const grid = opened.detailGrid;
      return { grid, window: windowsOf(ground, grid) };
    }),
  );
  const all = expectAnyWindowToAgree(made, 3);
  const inland = { column: 290, row: 200, width: 220, height: 220 };
  const [range, smooth] = [made, plain].map(({ window }) => window(inland).heightsM);
  const detailM = sumOf(range, (heightM, at) => Math.abs(heightM - smooth[at]));
  expect(detailM / range.length).toBeGreaterThan(100);
  expect(pondedOf(range) / detailM).toBeLessThan(0.04);
  const bakedM = plain.window(all.tile).heightsM;
  expect(sumOf(all.heightsM, (heightM, at) => +(heightM <= 0 && bakedM[at] > 1000))).toBe(0);
  const { width } = all.tile;
  const riseAt = (at) => Math.max(...[at - 1, at + 1, at - width, at + width].map((next) => all.heightsM[next] ?? 0));
  expect(
    all.heightsM.reduce((mostM, heightM, at) => (heightM <= 0 ? Math.max(mostM, riseAt(at)) : mostM), 0),
  ).toBeLessThan(500);
});
