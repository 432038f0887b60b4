import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gdalInfo, gdalValues } from './support/gdal.ts';
import { shared, testWith } from './support/outside.ts';
import { demOf, MOON, terrainOf } from './support/sites.ts';
import { expectSameValues } from './support/tiff.ts';
import { COMMAND, workspace } from './support/workspace.ts';

const region = { width: 300, height: 200, pixel_size: 2, centre_x: 1000 };
const layers = [{ type: 'noise' }, { type: 'craters', min_diameter: 10 }];
const config = (more) => ({
  schema_version: 1,
  layers,
  outputs: [{ type: 'heightmap', path: 'a.tif', region }],
  ...more,
});
const smallDem = (layout) =>
  demOf({ left: 0, top: 90, cell: 1, width: 90, height: 90, ...layout }, (x, y) => Math.sin(x * y));

describe('generate', () => {
  testWith('gdalinfo')('writes a heightmap and lists that hold what the library gives', async () => {
    const lists = ['a.csv', 'deep/er/a.JSON'].map((path) => ({ type: 'crater_list', path, region }));
    const { terrane, path } = workspace({
      'c.json': config({ outputs: [{ ...config().outputs[0], tile_size: 48 }, ...lists] }),
    });
    expect(terrane(['c.json', '--output-dir', 'out']).status).toBe(0);
    const terrain = await terrainOf(config());
    expect(gdalInfo(path('out/a.tif')).geoTransform).toEqual([700, 2, 0, 200, 0, -2]);
    expectSameValues(gdalValues(path('out/a.tif')), (await terrain.grid(region)).heights.map(Math.fround));

    const craters = terrain.features('craters', { minX: 700, minY: -200, maxX: 1300, maxY: 200 }, 2);
    expect(JSON.parse(readFileSync(path('out/deep/er/a.JSON'), 'utf8'))).toEqual({ craters });
    const [header, ...rows] = readFileSync(path('out/a.csv'), 'utf8').trimEnd().split('\n');
    expect(header).toBe('x,y,diameter,age_gyr,id,manual,floor_depth,rim_height,depth_ratio,freshness,complex');
    expect(rows.map((row) => row.split(',').map(Number))).toEqual(
      craters.map((crater) => Object.values(crater).map(Number)),
    );
  });

  for (const [name, body] of [
    ['moon_south_pole_lola_5m', undefined],
    ['moon_global_lola', MOON],
  ]) {
    testWith('gdalinfo', 'shared')(`keeps the heights, transform and CRS of ${name}`, () => {
      const source = shared('data/dem', `${name}.tif`);
      const outputs = [{ type: 'heightmap', path: 'a.tif' }];
      const { terrane, path } = workspace({
        'c.json': config({ body, base: { type: 'raster', path: source }, layers: [], outputs }),
      });
      expect(terrane(['generate', 'c.json']).status).toBe(0);
      const [ours, theirs] = [path('a.tif'), source].map(gdalInfo);
      expect([ours.geoTransform, ours.coordinateSystem]).toEqual([theirs.geoTransform, theirs.coordinateSystem]);
      expectSameValues(
        gdalValues(path('a.tif')),
        gdalValues(source).map((value) => value * (theirs.bands[0].scale ?? 1)),
      );
    });
  }

  test.each([
    [
      { layers: [{ type: 'craters', min_diamter: 1 }] },
      /^error: c\.json:6: layers\[0\]\.min_diamter: unknown key .* did you mean "min_diameter"\?\n$/,
    ],
    [{ schema_version: 2 }, /c\.json:2: schema_version: must be 1, not 2/],
    [{ outputs: [{ type: 'heightmap', path: 'a.tif' }] }, /outputs\[0\]\.region: missing/],
    [
      { outputs: [{ type: 'heightmap', path: 'a.tif', region, tile_size: 100 }] },
      /tile_size: must be a multiple of 16/,
    ],
    [
      { outputs: [{ type: 'heightmap', path: 'a.tif', region, compression: 'packbits' }] },
      /compression: packbits can be read but not/,
    ],
    [
      { body: MOON, outputs: [{ type: 'heightmap', path: 'a.tif', region: { centre_y: 90 } }] },
      /region: reaches latitude 90\.0/,
    ],
    [{ body: MOON, outputs: [{ type: 'crater_list', path: 'a.csv' }] }, /outputs\[0\]\.spacing: missing/],
    [
      { body: MOON, outputs: [{ type: 'crater_list', path: 'a.csv', spacing: 1 }] },
      /outputs\[0\]: this would take about .* craters, over the limit/,
    ],
    [{ base: { type: 'raster', path: 'cut.tif' } }, /base\.path: cut\.tif: /],
    [
      { base: { type: 'raster', path: 'dem.tif' }, outputs: [{ type: 'heightmap', path: './link.tif' }] },
      /outputs\[0\]\.path: .* would overwrite an input/,
    ],
    [{ outputs: [{ type: 'crater_list', path: 'c.json', region }] }, /would overwrite an input/],
    [
      { outputs: [config().outputs[0], { type: 'crater_list', path: 'x/../a.tif', region }] },
      /outputs\[1\]\.path: .* also written by another/,
    ],
    [{ outputs: [{ type: 'heightmap', path: 'dem.tif/a.tif', region }] }, /is not a folder/],
  ])('refuses mistake %# before writing anything', async (change, message) => {
    const dem = await smallDem();
    const { terrane, folder, path } = workspace({
      'c.json': config(change),
      'dem.tif': dem,
      'cut.tif': dem.subarray(0, 5000),
    });
    linkSync(path('dem.tif'), path('link.tif'));
    const run = terrane(['generate', 'c.json']);
    expect([run.status, run.stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(readdirSync(folder).sort()).toEqual(['c.json', 'cut.tif', 'dem.tif', 'link.tif']);
  });

  test('a fault met part way, on a worker, keeps every earlier file', async () => {
    const dem = (await smallDem({ compression: 'deflate' })).fill(7, 200, 400);
    const outputs = [
      { type: 'crater_list', path: 'a.csv' },
      { type: 'heightmap', path: 'a.tif' },
    ];
    const files = {
      'c.json': config({ base: { type: 'raster', path: 'dem.tif', pixel_size: 0.1 }, outputs }),
      'dem.tif': dem,
    };
    const { terrane, folder, path } = workspace({ ...files, 'a.csv': 'old', 'a.tif': 'old' });
    const run = terrane(['c.json', '--threads', '2', '--log-level', 'warning']);
    expect([run.status, run.stderr]).toEqual([1, expect.stringMatching(/^error: dem\.tif: [^\n]*\n$/)]);
    expect(readdirSync(folder).sort()).toEqual(['a.csv', 'a.tif', 'c.json', 'dem.tif']);
    expect(['a.csv', 'a.tif'].map((name) => readFileSync(path(name), 'utf8'))).toEqual(['old', 'old']);
  });

  test.skipIf(process.platform === 'win32')(
    'long work shows the time left, and Ctrl-C keeps the earlier file',
    async () => {
      const outputs = [{ type: 'heightmap', path: 'a.tif', region: { width: 30_000, height: 30_000 } }];
      const { folder, path } = workspace({ 'c.json': config({ outputs }), 'a.tif': 'old' });
      const child = spawn(
        process.execPath,
        [COMMAND, 'c.json', '--threads', '2', '--checkpoint', 'never', '--overwrite'],
        {
          cwd: folder,
        },
      );
      const [bar] = await once(child.stderr, 'data');
      child.kill('SIGINT');
      expect(String(bar)).toMatch(/\] \d+%, .* left: a\.tif/);
      expect(await once(child, 'exit')).toEqual([1, null]);
      expect([readdirSync(folder).sort(), readFileSync(path('a.tif'), 'utf8')]).toEqual([['a.tif', 'c.json'], 'old']);
    },
  );
});

test('validate reports the grid and the expected count, and writes nothing', () => {
  const { terrane, folder } = workspace({ 'c.json': config() });
  const report = JSON.parse(terrane(['validate', 'c.json', '--json']).stdout);
  const craters = Math.round(600 * 400 * 0.1 * (1 / 10 ** 2 - 1 / 250 ** 2));
  expect(report.outputs).toMatchObject([{ width: 300, height: 200, spacing_m: 2, expected_features: { craters } }]);
  expect(Math.min(report.estimated_seconds, report.estimated_bytes)).toBeGreaterThan(0);
  expect(readdirSync(folder)).toEqual(['c.json']);
});

describe('sample', () => {
  const args = ['sample', 'c.json', '--spacing', '2'];

  test('prints a height for each point, however the lines are typed', async () => {
    const site = config({ base: { type: 'raster', path: 'dem.tif' } });
    const files = { 'dem.tif': await smallDem() };
    const terrain = await terrainOf(site, files);
    const run = workspace({ 'c.json': site, ...files }).terrane(
      args,
      '\uFEFFx,y\r\n1.5 2\r\n\r\n# far off\n-5\t1e3\n 3,4.25',
    );
    expect(run.stdout).toBe(`${terrain.heightAt(1.5, 2, 2)}\nnan\n${terrain.heightAt(3, 4.25, 2)}\n`);
  });

  test('names each bad line, and answers the others in step, with their normals', () => {
    const { terrane } = workspace({ 'c.json': config({ layers: [] }) });
    const bad = ['1 2 3', '1,5 2,5', '1,5 2', '7', '1e99 0'];
    const run = terrane([...args, '--normals'], `1 2\n${bad.join('\n')}\n3 4`);
    expect([run.status, run.stdout]).toEqual([1, `0 0 0 1\n${'nan nan nan nan\n'.repeat(5)}0 0 0 1\n`]);
    expect(run.stderr.match(/(?<=standard input:)\d/g).join('')).toBe('23456');
    expect(terrane(args, 'lat,lon\n1 2\n')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('swap'),
    });
  });

  test('answers each line before the next is sent', async () => {
    const child = spawn(process.execPath, [COMMAND, ...args], {
      cwd: workspace({ 'c.json': config({ layers: [] }) }).folder,
    });
    child.stdin.write('1 2\n');
    expect(String(await once(child.stdout, 'data'))).toBe('0\n');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});

test('init writes a valid config, and never over another', () => {
  const { terrane, path } = workspace();
  expect(terrane(['init', 'landing-site', 'mine']).status).toBe(0);
  expect(terrane(['validate', 'mine/landing-site.json']).status).toBe(0);
  writeFileSync(path('mine/landing-site.json'), 'edited');
  expect(terrane(['init', 'landing-site', 'mine']).status).toBe(1);
  expect(readFileSync(path('mine/landing-site.json'), 'utf8')).toBe('edited');
});

test.each([[[]], [['c.json', '--threads', '-1']], [['c.json', '--nope']], [['sample', 'c.json']], [['init', 'nope']]])(
  'bad arguments %j exit with 2',
  (args) => {
    expect(workspace().terrane(args).status).toBe(2);
  },
);
