import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTerrain, generate, generateSeeds, loadTerrain } from '../dist/index.js';
import { withMasterSeed } from '../src/scene/master-seed.ts';
import { contentsOf } from './support/runs.ts';
import { workspace } from './support/workspace.ts';

const region = { width: 32, height: 32, pixel_size: 2 };
const SITE = {
  schema_version: 1,
  layers: [{ type: 'noise' }, { type: 'craters', min_diameter: 8, max_diameter: 20 }],
  outputs: [
    { type: 'heightmap', path: 'a.tif', region },
    { type: 'crater_list', path: 'lists/a.csv', region },
  ],
};

test.each([
  [{ type: 'noise' }, 1],
  [{ type: 'craters' }, 1],
  [{ type: 'boulders', sizes: { type: 'power_law' } }, 0.25],
  [{ type: 'roughness' }, 1],
  [{ type: 'dunes' }, 40],
  [{ type: 'pavement' }, 0.25],
])('a master seed redraws %j, the same way each time', async (layer, pixel_size) => {
  const heightsWith = async (seed) => {
    const terrain = await createTerrain({ schema_version: 1, seed, layers: [layer] });
    return (await terrain.grid({ width: 48, height: 48, pixel_size })).heights.join();
  };
  expect(new Set(await Promise.all([null, 0, 1, 1].map(heightsWith))).size).toBe(3);
});

test('equal seeds stay equal under a master, and one with nothing to redraw is refused', async () => {
  const { layers } = withMasterSeed({ seed: 7, layers: [{ seed: 1 }, { rays: { seed: 1 } }, { seed: 2 }] });
  expect(layers[1].rays.seed).toBe(layers[0].seed);
  expect(new Set([1, 2, layers[0].seed, layers[2].seed]).size).toBe(4);
  await expect(createTerrain({ schema_version: 1, seed: 1 })).rejects.toThrow('seed: changes nothing');
});

test('--set and --seed give what the same fields in the file give', async () => {
  const { path, terrane } = workspace({ 'c.json': SITE });
  const sets = ['layers.craters.min_diameter=6', 'layers[0].stack=[{"amplitude": 3}]', 'outputs.0.path=b.tif'];
  expect(
    terrane(['c.json', '--seed', '4', '--output-dir', 'set', ...sets.flatMap((set) => ['--set', set])]).status,
  ).toBe(0);
  const layers = [
    { type: 'noise', stack: [{ amplitude: 3 }] },
    { ...SITE.layers[1], min_diameter: 6 },
  ];
  const outputs = [{ ...SITE.outputs[0], path: 'b.tif' }, SITE.outputs[1]];
  await generate({ ...SITE, seed: 4, layers, outputs }, { outputDir: path('typed') });
  expect(contentsOf(path('set'))).toEqual(contentsOf(path('typed')));
});

test.each([
  [{ 'layers[1].min_diamter': 2 }, /c\.json: layers\[1\]\.min_diamter: .*"min_diameter"\? \(as overridden\)/],
  [{ 'layers[1].densty.type': 'trask' }, /c\.json: layers\[1\]\.densty: .*\(as overridden\)/],
  [{ 'layers[5].seed': 2 }, /layers has only 2/],
  [{ 'layers.crater.seed': 2 }, /did you mean "craters"/],
  [{ 'layers[0].stack[0].seed': 2 }, /set the whole list/],
  [{ 'layers[0].stack': [{}, {}], 'layers[1].min_diameter': 40 }, /c\.json:10: layers\[1\]\.max_diameter/],
  [{ 'layers..a': 2 }, /a path is written like/],
])('a bad override is refused: %j', async (set, message) => {
  await expect(loadTerrain(workspace({ 'c.json': SITE }).path('c.json'), { set })).rejects.toThrow(message);
});

test('each seed is the run of that seed, on threads or in shards, and the index lists them', async () => {
  const { path, terrane } = workspace({ 'c.json': SITE });
  const report = await generateSeeds(path('c.json'), { first: 3, last: 5 }, { outputDir: path('one'), threads: 2 });
  await generate(SITE, { seed: 4, outputDir: path('alone') });
  for (const name of ['a.tif', 'lists/a.csv'])
    expect(readFileSync(path('one/seed_4', name))).toEqual(readFileSync(path('alone', name)));
  expect(new Set(report.seeds.map(({ files }) => files[0].crc32)).size).toBe(3);
  const { seeds } = JSON.parse(readFileSync(report.index, 'utf8'));
  expect(seeds.map(({ folder }) => folder)).toEqual(['seed_3', 'seed_4', 'seed_5']);
  expect(seeds[1].files[1]).toMatchObject({
    path: 'lists/a.csv',
    bytes: readFileSync(path('alone/lists/a.csv')).length,
  });

  const many = ['c.json', '--seeds', '3..5', '--output-dir', 'many'];
  for (const shard of ['1/2', '0/2']) expect(terrane([...many, '--shard', shard]).status).toBe(0);
  expect(terrane(['merge', ...many]).status).toBe(0);
  expect(contentsOf(path('many'))).toEqual(contentsOf(path('one')));
});

test('a second run makes only what is missing or of another config, and names what was edited', async () => {
  const { folder, path } = workspace();
  const run = (first, last, options) => generateSeeds(SITE, { first, last }, { folder, threads: 1, ...options });
  const stopping = new AbortController();
  const onProgress = ({ done }) => done === 2 && stopping.abort();
  await expect(run(0, 3, { signal: stopping.signal, onProgress })).rejects.toMatchObject({ name: 'AbortError' });
  expect((await run(0, 3)).resumed_seeds).toBe(2);
  rmSync(path('seed_1/a.tif'));
  expect((await run(1, 4)).resumed_seeds).toBe(2);
  const listed = () => JSON.parse(readFileSync(path('index.json'), 'utf8')).seeds.map(({ seed }) => seed);
  expect(listed()).toEqual([0, 1, 2, 3, 4]);
  writeFileSync(path('seed_2/a.tif'), readFileSync(path('seed_2/a.tif')).fill(7, 500, 510));
  await expect(run(2, 2)).rejects.toMatchObject({
    code: 'file_exists',
    message: expect.stringContaining('has changed'),
  });
  expect((await run(0, 1, { set: { 'layers[1].seed': 9 } })).resumed_seeds).toBe(0);
  expect(listed()).toEqual([0, 1]);
});

test('an output that every seed would share is refused before any work', async () => {
  const { folder } = workspace();
  const options = { folder, set: { 'outputs[0].path': '../a.tif' } };
  await expect(generateSeeds(SITE, { first: 0, last: 1 }, options)).rejects.toThrow(
    'outputs[0].path: must stay within',
  );
  expect(readdirSync(folder)).toEqual([]);
});
