import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { makeTiles } from '../src/commands/tiles.ts';
import { generate } from '../src/index.ts';
import { contentsOf, island, startTerrane, withFault } from './support/runs.ts';
import { workspace } from './support/workspace.ts';

const region = { width: 600, height: 600 };
const FILES = {
  'c.json': {
    schema_version: 1,
    layers: [{ type: 'noise', stack: [{ octaves: 1 }] }],
    outputs: ['a.tif', 'b.tif'].map((path) => ({ type: 'heightmap', path, region, compression: 'none' })),
  },
  'a.tif': 'old',
  'b.tif': 'old',
};
const EXPORT = ['export', 'c.json', '--target', 'unity', '--extent', '64', '--out', 'out'];

const fullAt = (path, after = 0) => ({ fault: 'ENOSPC', path, after, times: Infinity });
const readOnly = (path) => ({ fault: 'EROFS', calls: ['accessSync', 'mkdirSync'], path, times: Infinity });

const snapshot = (folder) => [readdirSync(folder, { recursive: true }), contentsOf(folder)];

async function expectNoTrace(folder, fault, work, message) {
  const before = snapshot(folder);
  await expect(withFault(fault, work)).rejects.toThrow(message);
  expect(snapshot(folder)).toEqual(before);
}

describe('a full or read-only disk is named, and all is left as it was', () => {
  test('by generate and export', async () => {
    const { folder, path } = workspace(FILES);
    const run = (options) => () => generate(path('c.json'), { threads: 1, ...options });
    await expectNoTrace(folder, fullAt('b\\.tif', 3), run(), `${path('b.tif')}: the disk is full`);
    await expectNoTrace(folder, readOnly(''), run({ outputDir: path('new') }), 'a.tif: the disk is read-only');
    const toUnity = () => exportTerrain(path('c.json'), { target: 'unity', out: path('out'), extentM: [64, 64] });
    for (const name of ['spool', '\\.raw', '\\.json'])
      await expectNoTrace(folder, fullAt(name), toUnity, /out[/\\]\w[^:]*: the disk is full/);
    await expectNoTrace(folder, readOnly(''), toUnity, 'out: the disk is read-only');
  });

  test('by bake and tiles', async () => {
    const { folder, path, planet, bake } = await island();
    await expectNoTrace(folder, fullAt('meta\\.json'), bake, `${path('meta.json')}: the disk is full`);
    await expectNoTrace(
      folder,
      fullAt('classes'),
      () => bake({ out: path('b') }),
      /b.planet_classes.tif: the disk is full/,
    );
    await expectNoTrace(folder, readOnly(''), bake, `${folder}: the disk is read-only`);
    // With --out, a world need not be writable.
    const world = { ...readOnly(`${basename(folder)}(.\\.[^/\\\\]*)?$`), after: 1 };
    await withFault(world, () => bake({ out: path('b') }));

    const tiles = (options) => makeTiles({ planet, bake: path('b'), detail: false, ...options }, { threads: 1 });
    await expectNoTrace(folder, readOnly(''), tiles, /Tiles: the disk is read-only/);
    await expect(withFault(fullAt('x01_y00_shade'), tiles)).rejects.toThrow('x01_y00_shade.png: the disk is full');
    const index = JSON.parse(readFileSync(path('b/Tiles/tiles.json'), 'utf8'));
    expect([index.complete, index.tiles.length]).toEqual([false, 1]);
    expect(Object.keys(contentsOf(path('b/Tiles'))).filter((name) => name.includes('x01'))).toEqual([]);
    expect(await tiles()).toMatchObject({ kept: 1, complete: true });
  });
});

test('two bakes at once take a folder each, and cannot share one', async () => {
  const { path, bake } = await island();
  const [first, second, third, fourth] = await Promise.allSettled(
    [{}, {}, { out: path('b') }, { out: path('b') }].map(bake),
  );
  expect([first, second].map(({ value }) => basename(value.folder)).sort()).toEqual(['Bake_001', 'Bake_002']);
  expect(contentsOf(path('Bake_002'))).toEqual(contentsOf(path('Bake_001')));
  expect(contentsOf(third.value.folder)).toMatchObject(contentsOf(path('Bake_001')));
  expect(fourth.reason.message).toMatch(/b: another run is writing here/);
});

test.each([
  ['exit', 'a worker thread crashed, with exit code 7'],
  ['memory', 'a worker thread ran out of memory; use fewer --threads, or a smaller job'],
])('a worker thread that ends by %s stops the run, which leaves all as it was', async (fault, message) => {
  const { folder } = workspace(FILES);
  const before = snapshot(folder);
  const run = startTerrane(
    folder,
    ['c.json', '--threads', '2', '--log-level', 'error'],
    [{ fault }],
    ['--max-old-space-size=64'],
  );
  expect(await run.ended).toMatchObject({ status: 1, stderr: `error: ${message}\n` });
  expect(snapshot(folder)).toEqual(before);
});

describe.skipIf(process.platform === 'win32')('export', () => {
  test('leaves nothing after Ctrl-C', async () => {
    const { folder, path } = workspace(FILES);
    const run = await startTerrane(folder, EXPORT, [{ fault: 'interrupt', path: 'spool' }]).ended;
    expect([run.status, run.stderr, existsSync(path('out'))]).toEqual([
      1,
      expect.stringMatching(/Stopped\.\n$/),
      false,
    ]);
  });

  test('leaves only a hidden folder after a kill, which the next run clears', async () => {
    const { folder, path } = workspace(FILES);
    await startTerrane(folder, EXPORT, [{ fault: 'kill', path: '\\.json' }]).ended;
    expect(readdirSync(path('out'))).toEqual([expect.stringMatching(/^\..*\.partial$/)]);
    await exportTerrain(path('c.json'), { target: 'unity', out: path('out'), extentM: [64, 64] });
    expect(readdirSync(path('out')).filter((name) => name.startsWith('.'))).toEqual(['.terrane']);
  });
});
