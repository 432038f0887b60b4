/** What is exported from each kind of source, what is refused, and the command. */
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { CONFIG, DEM, exported, lopsided, SITE } from './support/export-site.ts';
import { exrOf, pngOf, readGazebo, readGodot, readTerrarium, readUnity, worstError } from './support/exports.ts';
import { demOf, MOON } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const DEGREE = Math.PI / 180;
const onMoon = (longitude, latitude) => 5 * longitude - 11 * latitude + 0.02 * longitude * latitude;
const MOON_DEM = await demOf({ left: -180, top: 90, cell: 2, width: 180, height: 90 }, onMoon);
const MOON_CONFIG = { body: MOON, base: CONFIG.base };

test('terrarium: a whole body is in Web Mercator, from zoom 0', async () => {
  const whole = { centre: undefined, extentM: undefined, spacingM: 25_000, tile: 256 };
  const report = await exported('terrarium', whole, MOON_CONFIG, MOON_DEM);
  const points = (await readTerrarium(report)).filter(({ x }) => Math.abs(x) < 0.48);
  const heightAt = (x, y) => onMoon(360 * x, Math.atan(Math.sinh(2 * Math.PI * y)) / DEGREE);
  expect(worstError(points, heightAt)).toBeLessThan(1 / 512 + 3e-4);
  expect(report.files.length).toBe(1 + 4 + 2);
  expect(report.importer.exaggeration).toBeCloseTo(6_378_137 / MOON.radius, 6);
});

test('a region of a sphere keeps distances and bearings from its middle', async () => {
  const [longitude, latitude] = [40, -62];
  const region = { centre: [longitude, latitude], extentM: [2e5, 2e5], spacingM: undefined };
  const report = await exported('unity', region, MOON_CONFIG, MOON_DEM);
  // Snyder (1987), equations 20-14 and 20-15.
  const heightAt = (x, y) => {
    const [rho, sin, cos] = [Math.hypot(x, y) || 1e-9, Math.sin(latitude * DEGREE), Math.cos(latitude * DEGREE)];
    const c = rho / MOON.radius;
    const east = Math.atan2(x * Math.sin(c), rho * cos * Math.cos(c) - y * sin * Math.sin(c));
    return onMoon(longitude + east / DEGREE, Math.asin(Math.cos(c) * sin + (y * Math.sin(c) * cos) / rho) / DEGREE);
  };
  expect(worstError(await readUnity(report), heightAt)).toBeLessThan(report.heights.step_m / 2 + 3e-4);
  expect(report.importer.size[0]).toBe(2e5);
});

test('a whole DEM keeps its own cells, and samples with no data are filled, marked and warned of', async () => {
  const whole = { centre: undefined, extentM: undefined, spacingM: 4, voidHeightM: -99 };
  const report = await exported('godot', whole, { base: { type: 'raster', path: 'dem.tif' } });
  const [east, north] = [report.origin.x - SITE[0], report.origin.y - SITE[1]];
  const points = readGodot(report);
  const known = points.filter(({ isHole }) => !isHole);
  expect(known.length).toBe(100 * 80);
  expect(worstError(known, (x, y) => Math.fround(lopsided(x + east, y + north)))).toBe(0);
  const { values } = await pngOf(report.folder, 'no_data.png');
  const heightsM = exrOf(report.folder, 'height.exr').values;
  expect(points.every(({ isHole }, at) => isHole === (values[at] === 255) && isHole === (heightsM[at] === -99))).toBe(
    true,
  );
  expect(report.warnings).toEqual(['8384 samples have no data, and lie at -99 m']);
});

test('level ground has a range that an importer can divide by', async () => {
  const report = await exported('gazebo', {}, {});
  expect(report.importer.size).toEqual([64, 64, 1]);
  expect(worstError(await readGazebo(report), () => 0)).toBe(0);
});

test.each([
  ['unity', { tile: 512 }, '--tile for unity must be 33, 65, 129, 257, 513, 1025, 2049 or 4097, not 512'],
  ['unreal', { tile: 1025, sharedEdges: true }, /must be a landscape's side/],
  ['gazebo', { tile: 513 }, /--tile is not for gazebo/],
  ['usd', { errorM: 1 }, /--error is for gltf/],
  ['unity', { sharedEdges: true }, /--shared-edges is for unreal/],
  ['unity', { detail: false }, /--no-detail is for a bake/],
  ['gazebo', { spacingM: 0.001 }, /over this target's 8193 a side; raise --spacing to 0.00782/],
  ['terrarium', { spacingM: 1e-4 }, /past 24; raise --spacing/],
  ['gltf', { centre: [0, 0] }, /no data anywhere in this region/],
])('%s refuses %o', async (target, options, message) => {
  await expect(exported(target, options)).rejects.toThrow(message);
});

test('the command gives the same bytes on two threads, overwrites nothing, and leaves nothing when it fails', async () => {
  const { terrane, path } = workspace({ 'site.json': { schema_version: 1, ...CONFIG }, 'dem.tif': DEM });
  const args = ['export', 'site.json', '--target', 'usd', '--extent', '64x40', '--spacing', '1', '--tile', '25'];
  const { stdout } = terrane([...args, '--centre', SITE.join(), '--out', 'out', '--threads', '2', '--json']);
  const alone = await exported('usd', { tile: 25 });
  expect(JSON.parse(stdout)).toMatchObject({ threads: 2, files: alone.files });
  expect(alone.files.filter((file) => !alone.read(file.path).equals(readFileSync(path('out', file.path))))).toEqual([]);

  const again = (out, more) =>
    exportTerrain(path('site.json'), { target: 'unity', out: path(out), threads: 1, ...more });
  await expect(again('.')).rejects.toThrow(/is not empty/);
  const stopping = new AbortController();
  await expect(again('new', { signal: stopping.signal, onProgress: () => stopping.abort() })).rejects.toThrow(/abort/);
  expect(readdirSync(path()).sort()).toEqual(['dem.tif', 'out', 'site.json']);
});
