/** Every way of asking for a painted world's ground gives the same ground. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTerrain } from '../src/browser.ts';
import { openProject } from '../src/commands/open.ts';
import { openWork } from '../src/commands/recipes.ts';
import { stats } from '../src/commands/stats.ts';
import { makeTiles } from '../src/commands/tiles.ts';
import { bake, exportTerrain, generate, loadTerrain, render } from '../src/index.ts';
import { mergeShards, runShard } from '../src/runtime/farm/shards.ts';
import { Samples } from '../src/terrain/samples.ts';
import {
  pngOf,
  readCesium,
  readGazebo,
  readGlb,
  readGodot,
  readMujoco,
  readTerrarium,
  readUnity,
  readUnreal,
  readUsd,
  worstError,
} from './support/exports.ts';
import { gdal, gdalValues } from './support/gdal.ts';
import { gpuTest } from './support/gpu.ts';
import { contentsOf } from './support/runs.ts';
import { workspace } from './support/workspace.ts';
import { differences, disc, GREEN, paint, SEA, worldFiles } from './support/worlds.ts';

const STORED = 'test/pinned/world-v1';
const REGION = { width: 96, height: 80, pixel_size: 2, centre_x: 480, centre_y: -300 };
const BAKE = { type: 'bake', path: 'Bake_001' };
const ONE = { threads: 1 };

/** The stored world, with a layer in its manifest that shows at any spacing. */
function world() {
  const space = workspace();
  cpSync(STORED, space.folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(space.path('Planet.json'), 'utf8'));
  manifest.pipeline.detail.layers.push({ type: 'scale', offset: 3, classes: ['highland'] });
  space.write('Planet.json', manifest);
  const outputs = [{ type: 'heightmap', path: 'heights.tif', region: REGION }];
  space.write('config.json', { schema_version: 1, base: BAKE, outputs });
  return space;
}

const worstOf = (a, b) => a.reduce((worst, value, at) => Math.max(worst, Math.abs(value - b[at])), 0);

test('the library, sample, a heightmap, render and tiles agree, by a config, a bake or a manifest', async () => {
  const { path, terrane } = world();
  const { heights, transform } = await (await loadTerrain(path('Bake_001'))).grid(REGION);
  for (const source of ['Planet.json', 'config.json'])
    expect(differences((await (await loadTerrain(path(source))).grid(REGION)).heights, heights)).toBe(0);
  const names = ['', 'Bake_001/'].flatMap((folder) => readdirSync(path(folder)).map((name) => folder + name));
  const files = Object.fromEntries(
    names.filter((name) => name.includes('.')).map((name) => [name, readFileSync(path(name))]),
  );
  const inMemory = await createTerrain({ schema_version: 1, base: BAKE }, { files });
  expect(differences((await inMemory.grid(REGION)).heights, heights)).toBe(0);

  const places = Array.from(heights, (_, at) => [
    transform[0] + 1 + 2 * (at % 96),
    transform[3] - 1 - 2 * Math.floor(at / 96),
  ]);
  const { stdout } = terrane(
    ['sample', 'Planet.json', '--spacing', '2'],
    places.map((place) => place.join(' ')).join('\n'),
  );
  expect(worstOf(heights, stdout.split('\n'))).toBeLessThan(1e-6);

  await generate(path('config.json'), ONE);
  expect(worstOf(heights, gdalValues(path('heights.tif')))).toBeLessThan(1e-5);

  await render(path('config.json'), path('shade.png'), { ...ONE, hillshade: true, sunElevation: 45 });
  gdal('gdaldem', 'hillshade', path('heights.tif'), path('shade.tif'));
  const [drawn, shaded] = [await pngOf(path('shade.png')), gdalValues(path('shade.tif'))];
  expect(shaded.filter((grey, at) => grey > 0 && Math.abs(grey - drawn.values[at * drawn.channels]) > 1).length).toBe(
    0,
  );

  const made = await makeTiles({ planet: path('Planet.json'), out: path('tiles'), only: [0, 0, 0, 0] }, ONE);
  const [lowM, highM] = made.elevation_range_m;
  const tile = await pngOf(path('tiles/Planet_x00_y00.png'));
  const inTile = places.flatMap(([x, y], at) =>
    x < 500 ? [[tile.values[((-y - 1) * tile.width + x - 1) / 2], at]] : [],
  );
  expect(inTile.length).toBeGreaterThan(4000);
  expect(
    Math.max(...inTile.map(([level, at]) => Math.abs((65_535 * (heights[at] - lowM)) / (highM - lowM) - level))),
  ).toBeLessThan(0.51);
});

test('so does every export', async () => {
  const { path } = world();
  const terrain = await loadTerrain(path('Bake_001'), { bare: true });
  const meshes = (chunks) => chunks.flatMap(({ points }) => points);
  const readers = {
    unreal: readUnreal,
    unity: readUnity,
    godot: readGodot,
    gazebo: readGazebo,
    usd: async (report) => meshes(await readUsd(report)),
    gltf: async (report) => meshes(await readGlb(report.folder, 'terrain.glb')),
    blender: async (report) => meshes(await readGlb(report.folder, 'terrain.glb')),
    mujoco: readMujoco,
  };
  for (const [target, read] of Object.entries(readers)) {
    const request = { ...ONE, target, out: path(target), centre: [480, -300], extentM: [60, 60], spacingM: 2 };
    const report = await exportTerrain(path('Planet.json'), { ...request, blend: target !== 'blender' });
    const { x, y } = report.origin;
    const points = (await read(report)).filter((_, at) => at % 7 === 0);
    // A 16-bit step of the 100 m that this world spans, and what 32-bit coordinates lose on a slope.
    expect(
      worstError(points, (east, north) => terrain.heightAt(x + east, y + north, 2)),
      target,
    ).toBeLessThan(2.5e-3);
  }
});

test('and so do web tiles, at each zoom, with the boulders in their heights', async () => {
  const { path } = world();
  const terrain = await loadTerrain(path('Bake_001'));
  const request = { ...ONE, target: 'terrarium', tile: 256, centre: [480, -300], extentM: [60, 60], spacingM: 2 };
  const report = await exportTerrain(path('Planet.json'), { ...request, out: path('out') });
  const equatorM = 2 * Math.PI * 6_378_137;
  const points = (await readTerrarium(report)).filter(({ x, y }) => equatorM * Math.hypot(x, y) < 90);
  expect(points.length).toBeGreaterThan(1000);
  const errorsM = points.map(
    ({ zoom, x, y, z }) => z - terrain.heightAt(480 + x * equatorM, -300 + y * equatorM, equatorM / 256 / 2 ** zoom),
  );
  expect(Math.max(...errorsM.map(Math.abs))).toBeLessThan(1 / 512 + 1e-4);
});

test("and Cesium's tiles of a round world", async () => {
  const painting = paint(64, 32, (x, y) => (disc(64, 2, 12, 10)(x, y) ? GREEN : SEA));
  const { path } = workspace(await worldFiles(painting, { planet: { shape: 'sphere', circumference_km: 0.512 } }));
  await bake(path('Planet.json'), ONE);
  const terrain = await loadTerrain(path('Bake_001'));
  const report = await exportTerrain(path('Planet.json'), { ...ONE, target: 'cesium', out: path('out'), spacingM: 2 });
  for (const level of [0, 1]) {
    const points = readCesium(report, level);
    expect(Math.max(...points.map(({ z }) => z))).toBeGreaterThan(1);
    const heightAt = (x, y) => terrain.heightAt(x, y, 4 / 2 ** level);
    expect(worstError(points, heightAt)).toBeLessThan(report.heights.step_m);
  }
});

test('shards of a bake give the bytes of a single run, for a heightmap and for an export', async () => {
  const { path } = world();
  const request = { target: 'godot', centre: [480, -300], extentM: [60, 60], spacingM: 2 };
  await generate(path('config.json'), { ...ONE, outputDir: path('one') });
  await exportTerrain(path('Planet.json'), { ...ONE, ...request, out: path('one/godot') });
  for (const recipe of [
    { command: 'generate', config: path('config.json'), outputDir: path('many') },
    { command: 'export', source: path('Planet.json'), ...request, out: path('many/godot') },
  ]) {
    for (const index of [1, 0]) await runShard(await openWork(recipe, ONE), { index, count: 2 }, {});
    await mergeShards(await openWork(recipe, ONE), {});
  }
  expect(contentsOf(path('many'))).toEqual(contentsOf(path('one')));
});

gpuTest('the GPU back end gives the heights of a bake, and of a layer on it', async () => {
  const { path, write, terrane } = world();
  const config = JSON.parse(readFileSync(path('config.json'), 'utf8'));
  write('config.json', { ...config, layers: [{ type: 'noise', stack: [{ wavelength: 30, amplitude: 2 }] }] });
  const { stderr } = terrane(['config.json', '--backend', 'gpu', '--threads', '1']);
  expect(stderr).toMatch(/on the GPU: base/);
  const { heights } = await (await loadTerrain(path('config.json'))).grid(REGION);
  expect(worstOf(heights, gdalValues(path('heights.tif')))).toBeLessThan(1.5e-3);
});

test("the bake's own grid, stats and an export with no options have its layers", async () => {
  const { path } = world();
  const terrain = await loadTerrain(path('Bake_001'), { bare: true });
  const { heights } = await terrain.grid();
  const bakedM = gdalValues(path('Bake_001/planet_height.tif'));
  expect(heights.filter((heightM, at) => Math.abs(heightM - bakedM[at] - 3) < 0.01).length).toBeGreaterThan(300);

  const report = await exportTerrain(path('Bake_001'), { ...ONE, target: 'godot', out: path('out') });
  const { origin, importer } = report;
  const points = readGodot(report).filter((_, at) => at % 11 === 0);
  const heightAt = (east, north) => terrain.heightAt(origin.x + east, origin.y + north, importer.vertex_spacing);
  expect(worstError(points, heightAt)).toBeLessThan(1e-3);

  const measured = await stats(path('Bake_001'), path('stats.html'), ONE);
  expect(measured.heights_m.highest).toBeCloseTo(Math.max(...heights), 3);
});

test('a config adds craters to a bake, and exports them', async () => {
  const { path, write } = world();
  const crater = { x: 480, y: -300, diameter: 40 };
  write('cratered.json', {
    schema_version: 1,
    base: BAKE,
    layers: [{ type: 'craters', generate: false, manual: [crater] }],
  });
  const request = { ...ONE, target: 'godot', out: path('out'), centre: [480, -300], extentM: [220, 220], spacingM: 2 };
  const report = await exportTerrain(path('cratered.json'), request);
  const plain = await loadTerrain(path('Bake_001'), { bare: true });
  const dug = readGodot(report)
    .filter((_, at) => at % 5 === 0)
    .map(({ x, y, z }) => ({
      outM: Math.hypot(x, y),
      byM: plain.heightAt(report.origin.x + x, report.origin.y + y, 2) - z,
    }));
  expect(Math.min(...dug.filter(({ outM }) => outM < 6).map(({ byM }) => byM))).toBeGreaterThan(3);
  const far = dug.filter(({ outM }) => outM > 100);
  // Only a river that the crater has lowered may differ.
  expect(far.filter(({ byM }) => Math.abs(byM) < 0.01).length).toBeGreaterThan(0.9 * far.length);
});

test('a bake gives its classes, drained area and climate as fields', async () => {
  const { ground } = (await openProject(`${STORED}/Bake_001`)).project;
  const axes = {
    xs: Float64Array.from({ length: 120 }, (_, x) => 8 * x + 4),
    ys: Float64Array.from({ length: 72 }, (_, y) => -8 * y - 4),
  };
  const field = (name) => {
    const values = new Float32Array(120 * 72);
    ground.scratch.scoped(() => ground.field(name)(new Samples(ground.body, axes, 8), values));
    return values;
  };
  expect(differences(field('class'), gdalValues(`${STORED}/Bake_001/planet_classes.tif`))).toBe(0);
  const [areasM2, distancesM] = [field('drained_area'), field('river_distance')];
  for (const { properties, geometry } of JSON.parse(readFileSync(`${STORED}/Bake_001/rivers.geojson`, 'utf8'))
    .features) {
    const [x, y] = geometry.coordinates.at(-2);
    const cell = Math.floor(-y / 8) * 120 + (Math.floor(x / 8 + 120) % 120);
    expect(areasM2[cell] / (1e6 * properties.area_km2)).toSatisfy((share) => share > 0.4 && share < 1.001);
    expect(distancesM[cell]).toBeLessThan(0);
  }
  const [warmthC, rainMm] = [field('temperature'), field('rain')];
  expect(warmthC[36 * 120] - warmthC[0]).toBeGreaterThan(25);
  expect(rainMm.every((value) => value >= 0) && Math.max(...rainMm)).toBeGreaterThan(500);
});

test('what a bake cannot be given is refused by name', async () => {
  const refusal = (config) =>
    expect(loadTerrain({ schema_version: 1, base: BAKE, ...config }, { folder: STORED })).rejects;
  await refusal({ body: { type: 'sphere', radius: 1000 } }).toThrow(/^body: a bake brings its own/);
  await refusal({ base: { type: 'chain', sources: [BAKE] } }).toThrow(/sources\[0]: a bake cannot be part of a chain/);
  await refusal({ base: { ...BAKE, path: 'Bake_009' } }).toThrow(/base\.path: Bake_009\/ is not a bake/);
});
