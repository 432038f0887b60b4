/** Nothing is replaced, or lost, but Terrane's own untouched work. */
import fs, {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { loadWorld } from '../src/commands/painted/load.ts';
import { planWorld, writePlan } from '../src/commands/painted/plan.ts';
import { render } from '../src/commands/render.ts';
import { stats } from '../src/commands/stats.ts';
import { Pool } from '../src/commands/tasks.ts';
import { makeTiles } from '../src/commands/tiles.ts';
import { generate } from '../src/index.ts';
import { Destinations } from '../src/runtime/destinations.ts';
import { sweep } from '../src/runtime/unfinished.ts';
import { contentsOf, island, withFault } from './support/runs.ts';
import { workspace } from './support/workspace.ts';

const config = (seed, side = 32) => ({
  schema_version: 1,
  layers: [{ type: 'noise', stack: [{ octaves: 1, seed }] }],
  outputs: [{ type: 'heightmap', path: 'a.tif', region: { width: side, height: side } }],
});

function site(files = {}) {
  const space = workspace({ 'c.json': config(1), ...files });
  const text = (name) => readFileSync(space.path(name), 'latin1');
  const run = (seed, options) => generate(config(seed), { folder: space.folder, threads: 1, ...options });
  /** Changes one byte, and not the size. */
  const touchUp = (name) => space.write(name, flipped(space.path(name)));
  return { ...space, text, run, touchUp };
}

const flipped = (path) => readFileSync(path).map((byte, at) => (at === 40 ? byte ^ 1 : byte));

test.each([
  ['a.tif', (path, options) => generate(path('c.json'), options)],
  ['a.png', (path, options) => render(path('c.json'), path('a.png'), options)],
  ['a.html', (path, options) => stats(path('c.json'), path('a.html'), options)],
])('%s replaces its untouched self, and anything else only when told to', async (name, command) => {
  const { path, write, text, touchUp } = site({ [name]: 'mine' });
  const run = (options) => command(path, { threads: 1, ...options });
  await expect(run()).rejects.toThrow(`${name}: already exists`);
  expect([text(name), readdirSync(path())]).toEqual(['mine', [name, 'c.json']]);
  await run({ overwrite: true });
  const first = text(name);
  write('c.json', config(2));
  await run();
  expect(text(name)).not.toBe(first);
  expect(readdirSync(path('.terrane', name))).toHaveLength(1);
  touchUp(name);
  const [edited, onProgress] = [text(name), vi.fn()];
  await expect(run({ onProgress })).rejects.toThrow(`${name}: has changed since`);
  expect([text(name), onProgress.mock.calls]).toEqual([edited, []]);
});

test('a long job is refused before its work', async () => {
  const { folder } = site({ 'a.tif': 'mine' });
  const onProgress = () => expect.unreachable();
  await expect(generate(config(1, 60_000), { folder, threads: 1, onProgress })).rejects.toThrow('already exists');
});

test('outputs are known in a copy of their folder, and without receipts by their bytes', async () => {
  const { path, run } = site();
  await run(1, { outputDir: path('one') });
  cpSync(path('one'), path('two'), { recursive: true });
  await run(2, { outputDir: path('two') });
  rmSync(path('one/.terrane'), { recursive: true });
  await expect(run(2, { outputDir: path('one') })).rejects.toThrow('no record');
  await run(1, { outputDir: path('one') });
  await run(2, { outputDir: path('one') });
  expect(contentsOf(path('one'))).toEqual(contentsOf(path('two')));
});

test('runs at once, even on one file, leave it theirs to replace', async () => {
  const { path, text } = site();
  const put = (name, data) => new Destinations().write(async (create) => create(path(name)).append(data));
  for (const round of [1, 2, 3]) await Promise.all([...'aabbc'].map((name, run) => put(name, `${round} ${run}`)));
  expect(text('c')).toBe('3 4');
});

test('a file that is edited during the work stays, and so does the work', async () => {
  const { path, write, text } = site();
  const writing = new Destinations().claim(path('a.csv')).write(async (create) => {
    create(path('a.csv')).append('made');
    write('a.csv', 'mine');
  });
  await expect(writing).rejects.toThrow(/a\.csv: already exists.*kept as .*a\.new\.csv/);
  expect([text('a.csv'), text('a.new.csv')]).toEqual(['mine', 'made']);
});

describe('a rename', () => {
  const failing = (fault, times) => ({ fault, calls: ['renameSync'], times });

  test('is tried again while the file is busy', async () => {
    const { run, path } = site();
    await withFault(failing('EPERM', 3), () => run(1));
    expect(readdirSync(path())).toEqual(['.terrane', 'a.tif', 'c.json']);
  });

  test.each([1, Infinity])(
    'that fails %d times keeps the old file and the new, and the next run works',
    async (times) => {
      const { run, path, text } = site();
      await run(2);
      const wanted = text('a.tif');
      await run(1);
      const old = text('a.tif');
      const { message } = await withFault(failing('EIO', times), () => run(2)).catch((error) => error);
      const [, kept] = /kept as (.*)$/.exec(message);
      utimesSync(kept, 0, 0);
      sweep(path());
      expect([text('a.tif'), readFileSync(kept, 'latin1')]).toEqual([old, wanted]);
      await run(3);
    },
  );

  test('of an export that fails keeps the rest of it', async () => {
    const { path } = site();
    const run = () => exportTerrain(path('c.json'), { target: 'unity', out: path('out'), threads: 1 });
    await expect(withFault({ ...failing('EIO', 1), path: 'export\\.json' }, run)).rejects.toThrow(/kept as .*out\.new/);
    expect(existsSync(path('out/out.new/export.json'))).toBe(true);
  });

  test('comes only once the bytes are on the disk', async () => {
    const { run, path } = site();
    const { fdatasync } = fs;
    const seen = [];
    const spy = vi.spyOn(fs, 'fdatasync').mockImplementation((descriptor, done) => {
      const { ino } = fs.fstatSync(descriptor);
      setTimeout(() => {
        seen.push({ ino, isNamed: existsSync(path('a.tif')) });
        fdatasync(descriptor, done);
      }, 20);
    });
    syncBuiltinESMExports();
    onTestFinished(() => {
      spy.mockRestore();
      syncBuiltinESMExports();
    });
    await run(1);
    expect(seen).toContainEqual({ ino: fs.statSync(path('a.tif')).ino, isNamed: false });
    const before = contentsOf(path());
    spy.mockRestore();
    await expect(withFault({ fault: 'EIO', calls: ['fdatasync'], path: 'partial' }, () => run(2))).rejects.toThrow(
      'failed to',
    );
    expect(contentsOf(path())).toEqual(before);
  });
});

test.skipIf(process.platform === 'win32')('writing follows a link, even to a file that is not there yet', async () => {
  const { run, path, text } = site();
  mkdirSync(path('big'));
  symlinkSync('big/a.tif', path('a.tif'));
  await run(1);
  const first = text('big/a.tif');
  await run(2);
  expect([lstatSync(path('a.tif')).isSymbolicLink(), text('big/a.tif') === first]).toEqual([true, false]);
  await run(1, { outputDir: path('big') });
  await withFault({ fault: 'EXDEV', calls: ['renameSync'] }, () => run(3));
  expect([text('big/a.tif') === first, readdirSync(path('big'))]).toEqual([false, ['.terrane', 'a.tif']]);
});

test("a changed raster loses its overviews and statistics, and nothing of the user's", async () => {
  const { run, path, write, text } = site();
  const band = (inside) => `<PAMDataset>\n<PAMRasterBand band="1">${inside}</PAMRasterBand>\n</PAMDataset>`;
  await run(1);
  write('a.tif.ovr', 'overviews');
  write('a.tif.aux.xml', band('<Metadata><MDI key="STATISTICS_MEAN">4.5</MDI></Metadata>'));
  await run(1);
  expect(readdirSync(path())).toHaveLength(5);
  await run(2);
  expect(readdirSync(path())).toEqual(['.terrane', 'a.tif', 'c.json']);
  const mine = band('<Description>Site 4</Description>');
  write('a.tif.aux.xml', mine);
  await run(3);
  expect([existsSync(path('a.tif.aux.xml')), text('a.tif.aux.old.xml')]).toEqual([false, mine]);
});

test('an export replaces the whole of its earlier self, and nothing else', async () => {
  const { path, write, text, touchUp } = site();
  const run = (target, options) => exportTerrain(path('c.json'), { target, out: path('out'), threads: 1, ...options });
  await run('unity');
  write('out/notes.txt', 'mine');
  const { files } = await run('gazebo');
  const visible = Object.keys(contentsOf(path('out'))).filter((name) => !name.startsWith('.'));
  expect(visible.map((name) => name.replaceAll('\\', '/')).sort()).toEqual(
    [...files.map(({ path }) => path), 'notes.txt'].sort(),
  );
  touchUp('out/world.sdf');
  await expect(run('unity')).rejects.toThrow('world.sdf: has changed since');
  await run('unity', { overwrite: true });
  expect([text('out/notes.txt'), existsSync(path('out/world.sdf'))]).toEqual(['mine', true]);

  renameSync(path('c.json'), path('export.json'));
  const overInput = exportTerrain(path('export.json'), { target: 'unity', out: path(), threads: 1, overwrite: true });
  await expect(overInput).rejects.toThrow('export.json: is an input');
  expect(JSON.parse(text('export.json'))).toEqual(config(1));
});

test("bakes, plans and tiles keep a world's files and a user's touches", async () => {
  const { path, write, planet, bake } = await island();
  await bake({ out: path('b') });
  await bake({ out: path('b') });
  const manifest = JSON.parse(readFileSync(planet, 'utf8'));
  write('Planet.json', { ...manifest, planet: { ...manifest.planet, overlay_legend: 'overlay.json' } });
  write('overlay.json', { marks: [{ name: 'wood', rgb: [0, 99, 0] }] });
  const tiles = (out, options) =>
    makeTiles({ planet, bake: path('b'), detail: false, out: path(out) }, { threads: 1, ...options });
  const world = loadWorld(planet);
  const planned = await planWorld(world, () => {});
  const plan = (out, widthPx, rules) =>
    Pool.with({ threads: 1 }, (pool) =>
      writePlan(pool, planned, path(out), widthPx, { inputs: world.inputs, ...rules }),
    );

  await plan('Plan', 32);
  const before = contentsOf(path());
  for (const overwrite of [false, true]) {
    await expect(tiles('.', { overwrite })).rejects.toThrow('overlay.json: is an input');
    await expect(plan('.', 32, { overwrite })).rejects.toThrow('overlay.json: is an input');
  }
  await expect(tiles('Plan')).rejects.toThrow('overlay.json: already exists');
  expect(contentsOf(path())).toEqual(before);

  await tiles('t');
  const made = contentsOf(path('t'));
  write('t/Planet_x01_y00.png', flipped(path('t/Planet_x01_y00.png')));
  await expect(tiles('t')).rejects.toThrow('Planet_x01_y00.png: has changed since');
  expect(await tiles('t', { overwrite: true })).toMatchObject({ made: 1, kept: 1 });
  expect(contentsOf(path('t'))).toEqual(made);

  // As the first release left them.
  for (const folder of ['t', 't/records', 'Plan']) rmSync(path(folder, '.terrane'), { recursive: true });
  write('overlay.json', { marks: [{ name: 'marsh', rgb: [0, 99, 0] }] });
  write('Planet.json', {
    ...manifest,
    planet: { ...manifest.planet, overlay_legend: 'overlay.json', elevation_range_m: [-999, 999] },
  });
  write('t/Planet_x00_y00_flow.png', flipped(path('t/Planet_x00_y00_flow.png')));
  await expect(tiles('t')).rejects.toThrow('Planet_x00_y00_flow.png: already exists');
  rmSync(path('t/Planet_x00_y00_flow.png'));
  expect(await tiles('t')).toMatchObject({ made: 2 });
  utimesSync(path('Plan/map_class.png'), new Date(), new Date(Date.now() + 60e3));
  await expect(plan('Plan', 16)).rejects.toThrow('map_class.png: already exists');
  rmSync(path('Plan/map_class.png'));
  await plan('Plan', 16);
});
