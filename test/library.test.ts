import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as terrane from '../dist/index.js';
import { demOf } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const { createTerrain, fields, generate, InputError, loadTerrain, registerLayer } = terrane;
const region = { width: 1024, height: 1024, pixel_size: 1 };
const HILLS = {
  schema_version: 1,
  layers: [{ type: 'noise' }],
  outputs: [{ type: 'heightmap', path: 'a.tif', region }],
};

test('exports what it promises, and nothing else', () => {
  expect(Object.keys(terrane).sort()).toEqual([
    'InputError',
    'bake',
    'createTerrain',
    'exportTerrain',
    'fields',
    'generate',
    'generateSeeds',
    'loadTerrain',
    'registerLayer',
    'render',
  ]);
});

test('a config gives the same ground as a file, an object and text', async () => {
  const config = { ...HILLS, base: { type: 'raster', path: 'data\\höhe 1.tif' } };
  const dem = await demOf({ left: 0, top: 9, cell: 1, width: 9, height: 9 }, () => 500);
  const { path, folder } = workspace({ 'site.json': config, 'data/höhe 1.tif': dem });
  const terrains = await Promise.all([
    loadTerrain(path('site.json')),
    loadTerrain(config, { folder }),
    createTerrain(`// hills\n${JSON.stringify(config)}`, { files: { [config.base.path]: dem } }),
  ]);
  const expected = 500 + (await createTerrain(HILLS)).heightAt(4.5, 4.5, 1);
  expect(terrains.map((terrain) => terrain.heightAt(4.5, 4.5, 1))).toEqual([expected, expected, expected]);
});

test("a layer of one's own is checked like any other, reads the ground beneath, and is written", async () => {
  registerLayer({
    type: 'shifted',
    fields: { by: fields.number({ default: 5, min: 0 }, 'Metres east.') },
    create: ({ by }, { beneath }) => ({
      apply({ coordinates: { x, y }, spacingM }, heights) {
        heights.set(beneath.heightsAt({ x: x.map((each) => each + by), y }, spacingM));
      },
    }),
  });
  const withLayer = (layer) => ({ ...HILLS, layers: [...HILLS.layers, { type: 'shifted', ...layer }] });
  expect((await createTerrain(withLayer({}))).heightAt(1, 2, 1)).toBe((await createTerrain(HILLS)).heightAt(6, 2, 1));
  await expect(createTerrain(withLayer({ by: -1 }))).rejects.toThrow('layers[1].by: must be a number at least 0');
  const { folder, path } = workspace();
  expect(await generate(withLayer({}), { folder, threads: 2 })).toMatchObject({
    threads: 1,
    files: [{ path: path('a.tif') }],
  });
  expect(existsSync(path('a.tif'))).toBe(true);
});

test.each([1, 2])('a signal stops generate on %i threads, and leaves nothing behind', async (threads) => {
  const { folder } = workspace();
  const controller = new AbortController();
  const run = generate(HILLS, { folder, threads, signal: controller.signal, onProgress: () => controller.abort() });
  await expect(run).rejects.toMatchObject({ name: 'AbortError' });
  expect(readdirSync(folder)).toEqual([]);
});

test('a signal stops a grid part way', async () => {
  const terrain = await createTerrain({ schema_version: 1, layers: [{ type: 'craters' }] });
  const grid = terrain.grid({ width: 8000, height: 8000, pixel_size: 1 }, { signal: AbortSignal.timeout(10) });
  await expect(grid).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('bad arguments are refused by name', async () => {
  const terrain = await createTerrain(HILLS);
  expect(() => terrain.heightAt(0, 0)).toThrow('spacingM: must be a number above 0');
  expect(() => terrain.heightAt(Number.NaN, 0, 1)).toThrow(InputError);
  expect(() => terrain.heightsAt([1], [], 1)).toThrow('ys: has 0 values');
  expect(() => terrain.features('crater', {}, 1)).toThrow('did you mean "craters"?');
  await expect(terrain.grid({ pixelSize: 1 })).rejects.toThrow('did you mean "pixel_size"?');
  await expect(createTerrain({ schema_version: 1, layers: [{ type: 'clamp', min: Number.NaN }] })).rejects.toThrow(
    'min: must be a finite',
  );
});
