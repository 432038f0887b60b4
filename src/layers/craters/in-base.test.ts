import { expect, test } from 'vitest';
import { demOf, MOON, terrainOf } from '../../../test/support/sites.ts';

/** A parabolic bowl 600 m wide and 89 m deep, with a low rim, on a hillside. */
const hillside = (x, y) => 100 + 0.2 * x - 0.1 * y;
const bowl = (x, y) => {
  const radii = Math.hypot(x, y) / 300;
  return radii < 1 ? -89 + 104 * radii ** 2 : 15 / radii ** 3;
};
const dem = (cell, heightAt) =>
  demOf({ left: -2000, top: 2000, cell, width: 4000 / cell, height: 4000 / cell }, heightAt);
const BOWL = { x: 0, y: 0, diameter: 600 };

async function depthsOf(file, manual, { base, layer } = {}) {
  const layers = [{ type: 'craters', generate: false, manual, ...layer }];
  const terrain = await terrainOf(
    { base: { type: 'raster', path: 'd.tif', ...base }, layers },
    { 'd.tif': await file },
  );
  return { terrain, depths: manual.map(({ x, y }) => hillside(x, y) - terrain.heightAt(x, y, 1)) };
}

test('a crater that the DEM shows is left alone and listed as it is there, while absent and tiny ones are dug', async () => {
  const manual = [BOWL, { x: 1300, y: 900, diameter: 600 }, { x: -1300, y: 900, diameter: 15 }];
  const { terrain, depths } = await depthsOf(
    dem(20, (x, y) => hillside(x, y) + bowl(x, y)),
    manual,
  );
  const plain = await depthsOf(dem(20, hillside), manual);
  expect(depths[0]).toBeCloseTo(89, 1);
  for (const index of [1, 2]) expect(depths[index]).toBeCloseTo(plain.depths[index] - bowl(1300, 900), 1);
  expect(plain.depths[0]).toBeGreaterThan(100);
  const listed = terrain.features('craters', { minX: -9, maxX: 9, minY: -9, maxY: 9 }, 1).find(({ x }) => x === 0);
  expect(listed.floor_depth).toBeCloseTo(89, -1);
});

test.each([
  ['coarse', 200, {}],
  ['resampled', 200, { pixel_size: 10 }],
  ['blurred', 20, { low_pass: 220 }],
])('what a %s DEM has lost of a crater is made up, and no more', async (_name, cell, base) => {
  const worn = dem(cell, (x, y) => hillside(x, y) + bowl(x, y));
  const [modelled] = (await depthsOf(dem(cell, hillside), [BOWL], { base })).depths;
  const [depth] = (await depthsOf(worn, [BOWL], { base })).depths;
  expect(depth / modelled).toBeGreaterThan(0.9);
  expect(depth / modelled).toBeLessThan(1.1);
});

test.each([
  ['a valley', (x) => -60 * Math.exp(-((x / 200) ** 2))],
  ['the floor of a wider hollow', (x, y) => 3e-4 * (x * x + y * y)],
])('%s is no crater', async (_name, relief) => {
  const [modelled] = (await depthsOf(dem(20, hillside), [BOWL])).depths;
  const [depth] = (
    await depthsOf(
      dem(20, (x, y) => hillside(x, y) + relief(x, y)),
      [BOWL],
    )
  ).depths;
  expect(depth + relief(0, 0)).toBeCloseTo(modelled, 0);
});

test('dig_manual overrules the DEM either way', async () => {
  const file = dem(20, (x, y) => hillside(x, y) + bowl(x, y));
  expect((await depthsOf(file, [BOWL], { layer: { dig_manual: 'always' } })).depths[0]).toBeGreaterThan(189);
  expect((await depthsOf(dem(20, hillside), [BOWL], { layer: { dig_manual: 'never' } })).depths[0]).toBeCloseTo(0, 3);
});

test('the same holds on a whole body', async () => {
  const perDegree = 30_323;
  const heightAt = (lon, lat) => bowl((lon - 20) * perDegree * 0.5, (lat - 60) * perDegree);
  const file = await demOf({ left: 19.9, top: 60.1, cell: 0.001, width: 200, height: 200 }, heightAt);
  const layers = [{ type: 'craters', generate: false, manual: [{ ...BOWL, x: 20, y: 60 }] }];
  const terrain = await terrainOf({ body: MOON, base: { type: 'raster', path: 'd.tif' }, layers }, { 'd.tif': file });
  expect(terrain.heightAt(20, 60, 5)).toBeCloseTo(-89, 0);
});
