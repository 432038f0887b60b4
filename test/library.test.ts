import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as terrane from '../dist/index.js';
import { demOf } from './support/sites.ts';
import { openBytes, wholeBand } from './support/tiff.ts';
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
    'openCamera',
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
  const run = generate(HILLS, {
    folder,
    threads,
    checkpoint: 'never',
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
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

test('materials at points are those that the materials output writes', async () => {
  const small = { width: 40, height: 30, pixel_size: 0.1 };
  const layers = [{ type: 'noise' }, { type: 'boulders', sizes: { type: 'power_law' } }];
  const outputs = [{ type: 'materials', path: 'm.tif', region: small }];
  const config = { schema_version: 1, layers, materials: { dust_cover: 0.5, dust_patch: 2 }, outputs };
  const { folder, path } = workspace();
  await generate(config, { folder });
  const tiff = await openBytes(readFileSync(path('m.tif')));
  const terrain = await createTerrain(config);
  const cells = Array.from({ length: 1200 }, (_, cell) => cell);
  const [xs, ys] = [
    cells.map((cell) => ((cell % 40) - 19.5) / 10),
    cells.map((cell) => (14.5 - Math.floor(cell / 40)) / 10),
  ];
  const shares = terrain.materialsAt(xs, ys, 0.1);
  for (const name of ['dust', 'rock']) {
    const band = terrain.materials.indexOf(name);
    const written = wholeBand(tiff, band);
    expect(Math.max(...written) - Math.min(...written)).toBeGreaterThan(0.5);
    expect(Math.max(...cells.map((cell) => Math.abs(written[cell] - shares[5 * cell + band])))).toBeLessThan(1e-4);
  }
});

test('every error has a code, which survives threads and the naming of its field', async () => {
  const { folder, path } = workspace({ 'bad.tif': 'text', 'a.tif': 'mine' });
  const codeOf = (work) => work.then(String, ({ code }) => code);
  const over = (path) => loadTerrain({ ...HILLS, base: { type: 'raster', path } }, { folder });
  expect(await codeOf(over('none.tif'))).toBe('file_not_found');
  expect(await codeOf(over('bad.tif'))).toBe('invalid_file');
  expect(await codeOf(terrane.render(HILLS, path('b.png'), { size: 1.5 }))).toBe('invalid_value');
  expect(await codeOf(terrane.render(HILLS, path('b.png'), { view: 'globe' }))).toBe('invalid_request');
  expect(await codeOf(terrane.bake(path('Planet.json')))).toBe('file_not_found');
  expect(await codeOf(generate(HILLS, { folder }))).toBe('file_exists');
  const wild = { ...HILLS, layers: [{ type: 'noise', stack: [{ amplitude: 1e15 }] }] };
  expect(await codeOf(generate(wild, { outputDir: path('out'), threads: 2 }))).toBe('invalid_value');
});

test('the library page lists every code', () => {
  const codes = readFileSync('src/core/input/errors.ts', 'utf8').match(/(?<=\| ')\w+/g);
  const listed = readFileSync('docs/library.md', 'utf8').split('## Errors')[1].split('##')[0];
  expect(listed.match(/(?<=^\| `)\w+/gm)).toEqual(codes);
});
