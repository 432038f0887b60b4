import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { readBake } from '../src/commands/painted/bakes.ts';
import { parseManifest } from '../src/painting/settings/manifest.ts';
import { DETAIL_MAPS } from '../src/scene/bake/maps.ts';
import { detailSettings } from '../src/scene/bake/settings.ts';
import { bakedIsland } from './support/baked-island.ts';
import { openDetail } from './support/detail.ts';
import { gdalBands } from './support/gdal.ts';
import { testWith } from './support/outside.ts';
import { differences } from './support/worlds.ts';

const { bake, manifestWith } = bakedIsland();
const [WIDTH, HEIGHT] = [800, 600];
const WHOLE = { column: 0, row: 0, width: WIDTH, height: HEIGHT };

function open(detail = {}, more = {}) {
  const { meta } = readBake(bake);
  const settings = detailSettings(meta, { manifest: parseManifest(manifestWith({ detail })), legend: meta.legend });
  return openDetail(bake, { ...settings, ...more });
}

let [whole, plain] = [];
beforeAll(async () => {
  whole = (await open()).window(WHOLE);
  plain = (await open({}, { isDetailed: false })).window(WHOLE);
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
  expectAnyWindowToAgree(await open(), 8, whole);
});

test('so it has where detail cells do not divide those of the bake', async () => {
  expectAnyWindowToAgree(await open({ cell_m: 3.3, droplets_per_cell: 0.4 }), 4);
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

test('every river can be followed to its end without a step uphill', () => {
  const { features } = JSON.parse(readFileSync(join(bake, 'rivers.geojson'), 'utf8'));
  const cellAt = (x, y) => y * WIDTH + ((x + WIDTH) % WIDTH);
  const around = ([xM, yM]) =>
    Array.from({ length: 36 }, (_, i) => [xM / 2 - 3 + (i % 6), -yM / 2 - 3 + Math.floor(i / 6)].map(Math.round));
  const heightAt = ([x, y]) => whole.heightsM[cellAt(x, y)];
  const lowest = (places) => places.reduce((best, place) => (heightAt(place) < heightAt(best) ? place : best));
  const runsDownhill = ({ geometry: { coordinates } }) => {
    const ends = new Set(around(coordinates.at(-1)).map(([x, y]) => cellAt(x, y)));
    const reached = new Set();
    const front = [lowest(around(coordinates[0]))];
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
  expect(features.length).toBeGreaterThan(3);
  expect(features.filter((river) => !runsDownhill(river))).toEqual([]);
});

test("a class's detail block gives it less water and more relief, with no step at its edge", async () => {
  const [highland, desert] = [inland(0, 270), inland(410, HEIGHT)];
  const crossings = (cells) => mean(cells, (cell) => whole.flow[cell] ** 2);
  expect(crossings(desert) / crossings(highland)).toBeCloseTo(0.035 / 0.175, 1);
  const classes = detailSettings(readBake(bake).meta).classes.map((each) => ({ ...each, texture: null }));
  const usual = (await open({}, { classes })).window(WHOLE);
  const riseM = (cells) => mean(cells, (cell) => whole.heightsM[cell] - usual.heightsM[cell]);
  expect(riseM(desert)).toBeGreaterThan(0.3);
  expect(riseM(inland(0, 200))).toBeCloseTo(0, 3);
  const [above, below] = [inland(326, 338), inland(342, 354)].map(crossings);
  expect(above / below).toBeGreaterThan(1);
  expect(above / below).toBeLessThan(2.5);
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
  expect(sandy.filter((cell) => Math.abs(whole.heightsM[cell]) > 5)).toEqual([]);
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

  const { features } = JSON.parse(readFileSync(join(bake, 'rivers.geojson'), 'utf8'));
  const bends = features.flatMap(({ geometry }) => geometry.coordinates.slice(0, -1));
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
