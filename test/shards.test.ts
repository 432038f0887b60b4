import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { openWork } from '../src/commands/recipes.ts';
import { makeTiles } from '../src/commands/tiles.ts';
import { generate } from '../src/index.ts';
import { mergeShards, runShard } from '../src/runtime/farm/shards.ts';
import { contentsOf, island, SITE, startTerrane } from './support/runs.ts';
import { workspace } from './support/workspace.ts';

const open = (recipe) => openWork(recipe, { threads: 1 });
const shard = async (recipe, index, count) => runShard(await open(recipe), { index, count }, {});
const merge = async (recipe) => mergeShards(await open(recipe), {});

test('shards and merge write the bytes of a single run, and leave nothing else', async () => {
  const { path, terrane } = workspace({ 'c.json': SITE });
  await generate(path('c.json'), { outputDir: path('one'), threads: 1 });
  const recipe = { command: 'generate', config: path('c.json'), outputDir: path('many') };
  for (const index of [2, 0]) await shard(recipe, index, 3);
  expect(terrane(['c.json', '--shard', '1/3', '--output-dir', 'many', '--threads', '1']).status).toBe(0);
  expect(readdirSync(path('many'))).toEqual(['a.tif.shards']);
  expect(JSON.parse(terrane(['merge', 'c.json', '--output-dir', 'many', '--json']).stdout).shards).toBe(3);
  expect(contentsOf(path('many'))).toEqual(contentsOf(path('one')));
  expect(readFileSync(path('many/a.csv'), 'utf8').split('\n').length).toBeGreaterThan(20);
});

test('merge names each shard that is missing, cut short, damaged, or of another config or input', async () => {
  const layers = [{ type: 'craters', density: { type: 'trask' }, min_diameter: 300, max_diameter: 400 }];
  const site = { ...SITE, layers, base: { type: 'raster', path: 'dem.tif' } };
  const { path, write } = workspace({ 'c.json': site });
  const writeDem = (seed) => {
    const outputs = [{ type: 'heightmap', path: path('dem.tif'), region: { width: 16, height: 16, pixel_size: 100 } }];
    return generate({ schema_version: 1, layers: [{ type: 'noise', stack: [{ seed }] }], outputs });
  };
  const recipe = { command: 'generate', config: path('c.json') };
  const partOf = (batch) => path('a.tif.shards', `${digest}-${batch}.part`);
  await writeDem(1);
  await expect(merge(recipe)).rejects.toThrow('no shard has finished here');
  await shard(recipe, 4, 9);
  await writeDem(2);
  await shard(recipe, 0, 9);
  const [digest] = readdirSync(path('a.tif.shards'))
    .find((name) => name.endsWith('-0.part'))
    .split('-');
  truncateSync(partOf(0), 1000);
  write('c.json', { ...site, layers: [{ ...layers[0], seed: 5 }] });
  await shard(recipe, 8, 9);
  write('c.json', `// Comments and layout are no difference.\n${JSON.stringify(site)}`);
  await expect(merge(recipe)).rejects.toThrow(
    'shard 0/9 is truncated; shards 1-3,5-7 of 9 are missing or unfinished; ' +
      'shard 4/9 is from a different dem.tif; shard 8/9 is from another config',
  );

  await shard(recipe, 0, 1);
  writeFileSync(partOf(2), readFileSync(partOf(2)).fill(0x55, 500, 510));
  await expect(merge(recipe)).rejects.toThrow(/shard 0\/1 is damaged .*-2\.part/);
  expect(readdirSync(path())).toEqual(['.terrane', 'a.tif.shards', 'c.json', 'dem.tif']);
  const { batches, resumed_batches } = await shard(recipe, 0, 1);
  expect(batches - resumed_batches).toBe(1);
  await merge(recipe);
  expect(readdirSync(path())).toEqual(['.terrane', 'a.csv', 'a.tif', 'c.json', 'dem.tif']);
});

test('tiles from shards are those of a single run, and shards pass over tiles that are there', async () => {
  const { path, planet, bake, terrane } = await island();
  await bake();
  await makeTiles({ planet, detail: false, out: path('one') }, { threads: 1 });
  const recipe = { command: 'tiles', planet, detail: false, out: path('many') };
  await shard(recipe, 0, 2);
  await shard({ ...recipe, only: [0, 0, 0, 0] }, 1, 2);
  await expect(merge(recipe)).rejects.toThrow('shard 1/2 is from another config');
  expect(terrane(['tiles', '--shard', '1/2', '--no-detail', '--out', 'many']).status).toBe(0);
  expect(JSON.parse(terrane(['merge', 'Planet.json', '--no-detail', '--out', 'many', '--json']).stdout)).toMatchObject({
    made: 2,
    kept: 0,
    complete: true,
  });
  expect(contentsOf(path('many'))).toEqual(contentsOf(path('one')));

  rmSync(path('many/Planet_x01_y00.png'));
  expect([(await shard(recipe, 0, 2)).batches, (await shard(recipe, 1, 2)).batches]).toEqual([0, 1]);
  expect(await merge(recipe)).toMatchObject({ made: 1, kept: 1 });
  expect(contentsOf(path('many'))).toEqual(contentsOf(path('one')));
});

test.skipIf(process.platform === 'win32')('a killed run resumes, unless its config has changed', async () => {
  const { folder, path, write } = workspace({ 'c.json': SITE, 'out/a.tif': 'old' });
  const run = (outputDir, options) => generate(path('c.json'), { outputDir: path(outputDir), threads: 1, ...options });
  await run('one');
  const args = ['c.json', '--output-dir', 'out', '--checkpoint', 'always', '--threads', '1', '--overwrite'];
  const killed = await startTerrane(folder, args, [{ fault: 'kill', path: '\\.part\\.', after: 5 }]).ended;
  expect([killed.signal, readFileSync(path('out/a.tif'), 'utf8')]).toEqual(['SIGKILL', 'old']);
  const parts = readdirSync(path('out/a.tif.parts')).filter((name) => name.endsWith('.part'));
  for (const name of parts) write(`other/a.tif.parts/${name}`, readFileSync(path('out/a.tif.parts', name)));

  expect((await run('out', { overwrite: true })).resumed_share).toBeGreaterThan(0.2);
  expect(contentsOf(path('out'))).toEqual(contentsOf(path('one')));
  write('c.json', { ...SITE, layers: [{ ...SITE.layers[0], seed: 5 }] });
  expect((await run('other')).resumed_share).toBe(0);
});

test('a stopped raster lies on the disk once, and what is damaged of it is made again', async () => {
  const outputs = [{ type: 'heightmap', path: 'a.tif', region: { width: 2048, height: 1024 } }];
  const { path } = workspace({ 'c.json': { schema_version: 1, layers: [{ type: 'noise', stack: [{}] }], outputs } });
  const run = (out, options) => generate(path('c.json'), { outputDir: path(out), threads: 1, ...options });
  const stop = new AbortController();
  const onProgress = ({ done, total }) => done > 0.7 * total && stop.abort();
  await expect(run('out', { checkpoint: 'always', signal: stop.signal, onProgress })).rejects.toThrow();
  const [raster, ...rest] = readdirSync(path('out/a.tif.parts'))
    .map((name) => path('out/a.tif.parts', name))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  expect(rest.map((part) => statSync(part).size < 1000)).toEqual(new Array(6).fill(true));
  writeFileSync(raster, readFileSync(raster).fill(0x55, 500, 510));
  expect((await run('out')).resumed_share).toBeCloseTo(6 / 8);
  await run('one');
  expect(contentsOf(path('out'))).toEqual(contentsOf(path('one')));
});

test('an export from shards, or from a stopped run, is that of a single run', async () => {
  const { path, terrane } = workspace({ 'c.json': SITE });
  const request = { target: 'unity', extentM: [512, 512] };
  const run = (out, options) => exportTerrain(path('c.json'), { ...request, out: path(out), threads: 1, ...options });
  await run('one');
  const recipe = { command: 'export', source: path('c.json'), ...request, out: path('many') };
  for (const index of [1, 0]) await shard(recipe, index, 2);
  expect(terrane(['export', 'c.json', '--target', 'unity', '--extent', '512', '--out', 'many', '--merge']).status).toBe(
    0,
  );
  expect(contentsOf(path('many'))).toEqual(contentsOf(path('one')));

  const stop = new AbortController();
  const onProgress = ({ label }) => label === 'unity' && stop.abort();
  await expect(run('again', { checkpoint: 'always', signal: stop.signal, onProgress })).rejects.toThrow();
  expect(readdirSync(path('again'))).toEqual(['export.parts']);
  expect((await run('again')).resumed_share).toBe(1);
  expect(contentsOf(path('again'))).toEqual(contentsOf(path('one')));
});
