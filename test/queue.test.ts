import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { openWork } from '../src/commands/recipes.ts';
import { makeTiles } from '../src/commands/tiles.ts';
import { memoryFile } from '../src/core/input/files.ts';
import { generate } from '../src/index.ts';
import { coordinate } from '../src/runtime/farm/coordinate.ts';
import { VERSION } from '../src/runtime/farm/identity.ts';
import { judge } from '../src/runtime/farm/serve.ts';
import { testWith } from './support/outside.ts';
import { contentsOf, island, SITE, start, startTerrane } from './support/runs.ts';
import { workspace } from './support/workspace.ts';

const PART = '\\.part\\.';

/** A Redis server of the test's own, which forgets everything when it stops. */
async function ownRedis(cwd) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const launch = async () => {
    const server = start('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', ''], { cwd });
    await server.said(/Ready to accept/, 'stdout');
    return server;
  };
  const url = `redis://127.0.0.1:${port}`;
  const worker = (...faults) =>
    startTerrane(cwd, ['worker', '--queue', url, '--threads', '1', '--lease', '1', '--folder', tmpdir()], faults);
  return { url, launch, worker, server: await launch() };
}

async function site() {
  const space = workspace({ 'c.json': SITE });
  await generate(space.path('c.json'), { outputDir: space.path('one'), threads: 1 });
  const open = (out) => openWork({ command: 'generate', config: space.path('c.json'), outputDir: space.path(out) }, {});
  const expectSame = (out) => expect(contentsOf(space.path(out))).toEqual(contentsOf(space.path('one')));
  return { ...space, open, expectSame, ...(await ownRedis(space.folder)) };
}

testWith('redis-server')(
  'the bytes are the same after a killed worker, a failed task and a killed coordinator',
  async () => {
    const { folder, url, worker, open, expectSame } = await site();
    const running = coordinate(await open('many'), url, {});
    expect((await worker({ fault: 'kill', path: PART, after: 3 }).ended).signal).toBe('SIGKILL');
    const second = worker({ fault: 'ENOSPC', path: PART });
    await second.said(/a task failed: .*\.part: the disk is full/);
    await running;
    expectSame('many');

    const args = ['c.json', '--queue', url, '--output-dir', 'again'];
    const killed = await startTerrane(folder, args, [{ fault: 'kill', path: '\\.a\\.tif\\.', after: 20 }]).ended;
    expect(killed.signal).toBe('SIGKILL');
    expect((await coordinate(await open('again'), url, {})).resumed_share).toBeGreaterThan(0);
    expectSame('again');
  },
);

testWith('redis-server')('a run outlasts a restart of Redis, and the same worker then works on a bake', async () => {
  const { url, worker, server, launch, open, expectSame } = await site();
  const warnings = [];
  const running = coordinate(await open('many'), url, { onWarning: (message) => warnings.push(message) });
  const only = worker({ fault: 'pause', path: PART, after: 3 });
  await only.said(/paused/);
  await server.kill();
  await expect(coordinate(await open('none'), url, {})).rejects.toThrow(`${url}: cannot use Redis there`);
  await launch();
  only.child.kill('SIGCONT');
  await running;
  expectSame('many');
  expect(warnings).toContain(`lost ${url}; waiting for it to return`);

  const { planet, path, write, bake } = await island();
  await bake();
  for (const out of ['one', 'many']) await makeTiles({ planet, out: path(out), only: [0, 0, 0, 0] }, { threads: 1 });
  await makeTiles({ planet, out: path('one') }, { threads: 1 });
  const tiles = await openWork({ command: 'tiles', planet, out: path('many') }, {});
  expect(await coordinate(tiles, url, {})).toMatchObject({ made: 1, kept: 1 });
  const outputs = [{ type: 'heightmap', path: 'heights.tif' }];
  const config = write('c.json', { schema_version: 1, base: { type: 'bake', path: 'Bake_001' }, outputs });
  await generate(config, { outputDir: path('one'), threads: 1 });
  await coordinate(await openWork({ command: 'generate', config, outputDir: path('many') }, {}), url, {});
  await exportTerrain(planet, { target: 'godot', out: path('one/godot'), threads: 1 });
  await coordinate(
    await openWork({ command: 'export', target: 'godot', source: planet, out: path('many/godot') }, {}),
    url,
    {},
  );
  expect(contentsOf(path('many'))).toEqual(contentsOf(path('one')));

  // As if the coordinator's machine had a file that the worker's does not.
  const work = await open('refused');
  const sources = { ...work.sources, inputs: new Map([['dem.tif', memoryFile('dem.tif', Uint8Array.of(1))]]) };
  await expect(coordinate({ ...work, sources }, url, {})).rejects.toThrow(
    /no worker will take the job; worker .* refuses the job: it is from a different dem\.tif/,
  );
  only.child.kill('SIGINT');
  expect((await only.ended).status).toBe(0);
});

testWith('redis-server')('a worker makes an export, and reads and writes only in its own folder', async () => {
  const outputs = [{ type: 'heightmap', path: 'dem.tif', region: { width: 300, height: 40 } }];
  const onDem = (path) => ({ schema_version: 1, base: { type: 'raster', path } });
  const { path } = workspace({
    'farm/c.json': onDem('dem.tif'),
    'farm/up.json': onDem('../dem.tif'),
    'farm/link.json': onDem('link.tif'),
  });
  for (const folder of [path(), path('farm')]) await generate({ ...SITE, outputs }, { folder });
  symlinkSync('../dem.tif', path('farm/link.tif'));
  const { url } = await ownRedis(path());
  startTerrane(path('farm'), ['worker', '--queue', url, '--threads', '1']);
  const run = async (source, out) =>
    coordinate(
      await openWork({ command: 'export', target: 'gltf', source: path(source), out: path(out) }, {}),
      url,
      {},
    );
  await run('farm/c.json', 'farm/many');
  await exportTerrain(path('farm/c.json'), { target: 'gltf', out: path('one') });
  expect(contentsOf(path('farm/many'))).toEqual(contentsOf(path('one')));
  for (const [source, out, named] of [
    ['farm/c.json', 'elsewhere', 'export.parts'],
    ['farm/up.json', 'farm/up', 'dem.tif'],
    ['farm/link.json', 'farm/link', 'link.tif'],
  ]) {
    await expect(run(source, out)).rejects.toThrow(`${named}: lies outside`);
    expect(existsSync(path(out, 'export.json'))).toBe(false);
  }
});

test('a worker refuses a job from another version', async () => {
  const identity = { version: '0.0.1+0', backend: 'cpu', settings: '', inputs: {} };
  expect(await judge({ identity }, '.', {})).toEqual({ refusal: `it is from Terrane 0.0.1+0, not ${VERSION}` });
});
