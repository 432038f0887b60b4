/** Each target's files, decoded by that target's own rule. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simplified } from '../src/formats/mesh/simplify.ts';
import { landscapeOf } from '../src/outputs/export/targets/unreal.ts';
import {
  CONFIG,
  exported,
  FLOAT_M,
  fromOutcrop,
  lopsided,
  MODELS,
  OUTCROP,
  ROCK,
  SITE,
} from './support/export-site.ts';
import {
  each,
  inGroups,
  numbersIn,
  pngOf,
  readGazebo,
  readGlb,
  readGodot,
  readTerrarium,
  readUnity,
  readUnreal,
  readUsd,
  tagsIn,
  usdArray,
  worstError,
} from './support/exports.ts';
import { gltfFaults } from './support/meshes.ts';
import { testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';

/** The points are the site's ground, and cover at least so much of it. */
function expectSite(points, toleranceM, [widthM, heightM] = [64, 40]) {
  const open = points.filter((point) => fromOutcrop(point) > OUTCROP.diameter);
  expect(worstError(open, lopsided)).toBeLessThanOrEqual(toleranceM + FLOAT_M);
  const reach = (along) => points.reduce((most, point) => Math.max(most, along(point)), 0) + 1e-6;
  expect(Math.min(...[1, -1].map((sign) => reach(({ x }) => sign * x)))).toBeGreaterThan(widthM / 2);
  expect(Math.min(...[1, -1].map((sign) => reach(({ y }) => sign * y)))).toBeGreaterThan(heightM / 2);
}

/** Weights total 255, and are rock on just the samples that the boulder covers. */
function expectMasks(points, blurM = 0.2) {
  expect(new Set(points.map(({ weights }) => weights.reduce((sum, weight) => sum + weight)))).toEqual(new Set([255]));
  const clear = points.filter((point) => Math.abs(fromOutcrop(point) - OUTCROP.diameter / 2) > blurM);
  const isInside = (point) => fromOutcrop(point) < OUTCROP.diameter / 2;
  expect(clear.filter((point) => point.weights[ROCK] > 127 !== isInside(point))).toEqual([]);
  expect(clear.filter(isInside).filter(({ x, y, z }) => z > lopsided(x, y) + 0.3).length).toBeGreaterThan(
    12 / (1 + 2 * blurM),
  );
}

/** How many places are held by more than one tile. They must hold the same height. */
function sharedPlaces(points) {
  const [heights, shared] = [new Map(), new Set()];
  for (const { x, y, z } of points) {
    const place = Math.round(100 * x) * 1e6 + Math.round(100 * y);
    if (heights.has(place)) shared.add(heights.get(place) === z ? place : Number.NaN);
    heights.set(place, z);
  }
  return shared.has(Number.NaN) ? Number.NaN : shared.size;
}

/** Each solid lies where a model was put, part in the ground and part above it. */
function expectBoulders(solids) {
  expect(solids.length).toBe(MODELS.length);
  for (const { x, y, diameter } of MODELS) {
    const points = solids.find((solid) => solid.every((point) => Math.hypot(point.x - x, point.y - y) < diameter));
    const above = points.map((point) => point.z - lopsided(point.x, point.y));
    expect(Math.min(...above)).toBeLessThan(0);
    expect(Math.max(...above)).toBeGreaterThan(0.1 * diameter);
  }
}

const bouldersIn = async ({ folder }) => (await readGlb(folder, 'boulders.glb')).map(({ points }) => points);

/** Solids in another format have the vertices of those in a GLB, which a library has decoded. */
async function expectSameBoulders(solids, toleranceM) {
  expectBoulders(solids);
  for (const [index, points] of (await bouldersIn(await exported('unity'))).entries()) {
    const gapTo = (a) => Math.min(...points.map((b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z)));
    expect(Math.max(...solids[index].map(gapTo))).toBeLessThan(toleranceM);
  }
}

const doubleArea = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

/** The triangles face up and cover 64 by 40 m. Edges that no other triangle runs back along lie only on its rim. */
function expectWatertight(chunks) {
  const triangles = chunks.flatMap(({ points, triangles }) => triangles.map((all) => all.map((at) => points[at])));
  const areas = triangles.map((corners) => doubleArea(...corners) / 2);
  expect(Math.min(...areas)).toBeGreaterThan(0);
  expect(areas.reduce((sum, area) => sum + area)).toBe(64 * 40);
  const edges = triangles.flatMap((corners) => corners.map((corner, at) => [corner, corners[(at + 1) % 3]]));
  const key = (a, b) => [a.x, a.y, a.z, b.x, b.y, b.z].join();
  const keys = new Set(edges.map(([a, b]) => key(a, b)));
  const isRim = ([a, b]) => Math.abs(a.x + b.x) === 64 || Math.abs(a.y + b.y) === 40;
  expect(edges.filter(([a, b]) => !keys.has(key(b, a)) && !isRim([a, b]))).toEqual([]);
  return triangles;
}

/** Rock is greyer than soil. */
function expectTexture(points) {
  const grey = points.filter(({ rgb }) => rgb[0] - rgb[2] < 10);
  expect(grey.length).toBeGreaterThan(5);
  expect(grey.filter(({ x, y, z }) => !(z - lopsided(x, y) > 0.01))).toEqual([]);
}

test('unreal: one landscape of whole components, in the full 16 bits', async () => {
  const report = await exported('unreal');
  const points = await readUnreal(report);
  expectSite(points, report.heights.step_m / 2);
  expectMasks(points);
  expect(report.importer).toMatchObject({ resolution: [127, 64], quads_per_section: 63, components: [2, 1] });
  const { values, channels } = await pngOf(report.folder, 'height.png');
  expect([channels, Math.min(...values), Math.max(...values)]).toEqual([1, 0, 65535]);
  expect(report.instructions).toContain(`X 100, Y 100, Z ${report.importer.scale[2]}`);
  expect(report.read('IMPORT.txt').toString()).toBe(report.instructions);
  expect(report).toMatchObject(JSON.parse(report.read('export.json')));
  expectBoulders(await bouldersIn(report));
  expect(await gltfFaults(report.read('boulders.glb'))).toEqual([]);
});

test('unreal: equal tiles join with no shared edge into a valid size, unless each is a landscape', async () => {
  const extentM = [180, 60];
  const joined = await exported('unreal', { extentM, tile: 100 });
  const points = await readUnreal(joined);
  expectSite(points, joined.heights.step_m / 2, extentM);
  expect(joined.importer).toMatchObject({ resolution: [3 * 63 + 1, 64], tile_size: [95, 64] });
  expect([points.length, sharedPlaces(points)]).toEqual([190 * 64, 0]);

  const apart = await exported('unreal', { extentM, tile: 64, sharedEdges: true });
  const repeated = await readUnreal(apart);
  expectSite(repeated, apart.heights.step_m / 2, extentM);
  expectMasks(repeated);
  expect([repeated.length, sharedPlaces(repeated)]).toEqual([3 * 64 * 64, 2 * 64]);
});

test('unreal: a landscape too large for one file is still little larger than it need be', () => {
  const isSnug = (needed) => {
    const { size, tileSize, quads, sections } = landscapeOf([needed, 6076], 8192);
    const isValid = (size[0] - 1) % (quads * sections) === 0 && size[0] % tileSize[0] === 0 && tileSize[0] <= 8192;
    return isValid && size[0] >= needed && size[0] < 1.2 * needed;
  };
  fc.assert(fc.property(fc.integer({ min: 8000, max: 65_000 }), isSnug), { seed: 1, examples: [[12_500]] });
});

test('unreal: a landscape past 8191 quads is said to need World Partition', async () => {
  const report = await exported('unreal', { centre: [0, 0], extentM: [8200, 10], maps: false }, {});
  expect([report.importer.needs_world_partition, report.maps]).toEqual([true, []]);
  expect(report.instructions).toContain('World Partition');
});

test.each(['ground', 'lowest'])('with --zero %s, the ground and its boulders move together', async (zero) => {
  const report = await exported('unreal', { zero });
  const { height_m: zeroM } = report.origin;
  expect(zeroM).toBeCloseTo(zero === 'ground' ? lopsided(0.5, 0) : report.heights.lowest_m, 0);
  const raised = (points) => points.map((point) => ({ ...point, z: point.z + zeroM }));
  expectSite(raised(await readUnreal(report)), report.heights.step_m / 2);
  expectBoulders((await bouldersIn(report)).map(raised));
});

test('unity: squares of 2ⁿ + 1 that share edges, south row first', async () => {
  const report = await exported('unity', { tile: 33 });
  const points = await readUnity(report);
  expectSite(points, report.heights.step_m / 4);
  expectMasks(points, 0.9);
  expect([points.length, sharedPlaces(points)]).toEqual([4 * 33 * 33, 2 * 65 - 1]);
  expect(report.heights.step_m).toBe(report.importer.size[1] / 32_766);
  expect(await pngOf(report.folder, report.importer.tiles[0].splatmaps[1])).toMatchObject({ width: 32, height: 32 });
  const { position } = report.importer.tiles.find(({ heightmap }) => heightmap.endsWith('_1_0.raw'));
  expect([position[0], position[2]]).toEqual([0, -32]);
});

test('godot: float metres and control words, in whole regions that share no edge', async () => {
  const report = await exported('godot', { tile: 64, spacingM: 0.75 });
  const points = readGodot(report);
  expectSite(points, 0);
  expectMasks(points);
  expect([points.length, sharedPlaces(points)]).toEqual([4 * 64 * 64, 0]);
  expect(report.importer.region_size).toBe(64);
  expect(report.importer.tiles.map(({ position: [x, , z] }) => `${x / 48} ${z / 48}`)).toEqual([
    '-1 -1',
    '0 -1',
    '-1 0',
    '0 0',
  ]);
  expect(report.importer.tiles.map(({ first_vertex }) => `${first_vertex}`)).toEqual([
    '-64,-64',
    '0,-64',
    '-64,0',
    '0,0',
  ]);
});

test('godot: the spacing is one that Terrain3D does not clamp', async () => {
  await expect(exported('godot', { spacingM: 0.1 })).rejects.toThrow('must be from 0.25 to 100 m, not 0.1');
  const outputs = [{ type: 'heightmap', path: 'a.tif', region: { width: 200, height: 200, pixel_size: 0.1 } }];
  const report = await exported('godot', { centre: undefined, extentM: undefined, spacingM: undefined }, { outputs });
  expect([report.importer.vertex_spacing, report.warnings]).toEqual([0.25, [expect.stringContaining('none closer')]]);
});

const turned = (a, b, angle) => [a * Math.cos(angle) - b * Math.sin(angle), a * Math.sin(angle) + b * Math.cos(angle)];

test('gazebo: a square heightmap and boulders, whose collisions are their visuals', async () => {
  const report = await exported('gazebo');
  const points = await readGazebo(report);
  expectSite(points, report.heights.step_m / 2);
  expectMasks(points);
  expect(points.length).toBe(65 * 65);
  expect(report.importer.ground_z_at_origin + report.origin.height_m).toBeCloseTo(lopsided(0, 0), 4);

  const world = report.read('world.sdf').toString();
  const shapeOf = (text) => text.replace(/<texture>.*<\/texture>|<material>.*<\/material>/s, '').replace(/\s+/g, ' ');
  const [[touched, ...solids], [, ...seen]] = ['collision', 'visual'].map((tag) => tagsIn(world, tag));
  expect(solids.map(shapeOf)).toEqual(seen.map(shapeOf));
  // Physics takes the size for that of whole cells, and is moved by a pose.
  expect(numbersIn(tagsIn(touched, 'size')[0]).slice(0, 2)).toEqual([65, 65]);
  expect(numbersIn(tagsIn(touched, 'pose')[0])[2]).toBeCloseTo(report.heights.lowest_m, 8);
  const named = ['uri', 'normal'].flatMap((tag) => tagsIn(world, tag));
  expect(named.filter((name) => !existsSync(join(report.folder, name)))).toEqual([]);

  const [, model] = tagsIn(world, 'model');
  const solidOf = (text) => {
    const [pose, scale] = ['pose', 'scale'].map((tag) => numbersIn(tagsIn(text, tag)[0]));
    const stl = report.read(tagsIn(text, 'uri')[0]);
    return Array.from({ length: stl.readUInt32LE(80) }, (_, face) => {
      let [x, y, z] = scale.map((times, axis) => times * stl.readFloatLE(96 + 50 * face + 4 * axis));
      [y, z] = turned(y, z, pose[3]);
      [z, x] = turned(z, x, pose[4]);
      [x, y] = turned(x, y, pose[5]);
      return { x: x + pose[0], y: y + pose[1], z: z + pose[2] };
    });
  };
  await expectSameBoulders(tagsIn(model, 'collision').map(solidOf), 1e-5);
});

/** The function behind `gz sdf --check`. Debian ships the library without that command. */
const CHECK_SDF = 'import ctypes, sys; sys.exit(ctypes.CDLL("libsdformat12.so.12").cmdCheck(sys.argv[1].encode()))';

testWith('python3', 'libsdformat12.so.12')('sdformat accepts the world, and would refuse a broken one', async () => {
  const { folder, read } = await exported('gazebo');
  const check = (path) => spawnSync('python3', ['-c', CHECK_SDF, path], { encoding: 'utf8' });
  expect(check(join(folder, 'world.sdf'))).toMatchObject({ status: 0, stdout: 'Valid.\n', stderr: '' });
  const broken = workspace({ 'world.sdf': `${read('world.sdf')}`.replace('"boulders"', '"terrain"') });
  expect(check(broken.path('world.sdf')).status).not.toBe(0);
});

test('usd: chunks of exact static colliders about a local origin, and instanced boulders', async () => {
  const report = await exported('usd', { tile: 25 });
  const chunks = await readUsd(report);
  const points = chunks.flatMap((chunk) => chunk.points);
  expectSite(points, 1e-5);
  expectTexture(points);
  expectWatertight(chunks);
  expect([chunks.length, report.origin]).toEqual([6, { x: SITE[0], y: SITE[1], height_m: 0 }]);
  expect(`${report.read('terrain.usda')}`).toMatch(/metersPerUnit = 1\s+upAxis = "Z".*boulders\.usda/s);
  for (const words of ['PhysicsMeshCollisionAPI', 'physics:approximation = "none"', 'subdivisionScheme = "none"'])
    expect(chunks.every(({ text }) => text.includes(words))).toBe(true);

  const text = report.read('boulders.usda').toString();
  const cross = (a, b) => a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
  const solids = [...text.matchAll(/instanceable = true.*?<\/Boulders\/(\w+)>(.*?)}/gs)].map(([, shape, placing]) => {
    const [offset, [w, ...axis], scale] = [...placing.matchAll(/= \((.*)\)/g)].map((match) => numbersIn(match[1]));
    return usdArray(text.split(`class Xform "${shape}"`)[1], 'points', 3).map((point) => {
      const scaled = point.map((part, i) => part * scale[i]);
      const across = cross(axis, scaled);
      const [x, y, z] = cross(axis, across).map((part, i) => scaled[i] + 2 * (w * across[i] + part) + offset[i]);
      return { x, y, z };
    });
  });
  await expectSameBoulders(solids, 1e-4);
});

testWith('usdchecker')("OpenUSD's checker accepts the stage, and would refuse one that lacks a texture", async () => {
  const { folder, read } = await exported('usd', { tile: 41 });
  const check = (path) => spawnSync('usdchecker', ['--strict', path], { encoding: 'utf8' });
  expect(check(join(folder, 'terrain.usda'))).toMatchObject({ status: 0, stderr: '' });
  const broken = workspace({
    'x0_y0.usda': read('chunks/x0_y0.usda'),
    'grid_41x41.usda': read('chunks/grid_41x41.usda'),
  });
  expect(check(broken.path('x0_y0.usda')).status).not.toBe(0);
});

/** The furthest that a mesh with whole-numbered corners lies from heights at whole-numbered places. */
function meshError(triangles, heightAt) {
  let worst = 0;
  for (const [a, b, c] of triangles) {
    for (let x = Math.min(a.x, b.x, c.x); x <= Math.max(a.x, b.x, c.x); x++) {
      for (let y = Math.min(a.y, b.y, c.y); y <= Math.max(a.y, b.y, c.y); y++) {
        const [u, v, w] = [doubleArea({ x, y }, b, c), doubleArea(a, { x, y }, c), doubleArea(a, b, { x, y })];
        if (Math.min(u, v, w) < 0) continue;
        worst = Math.max(worst, Math.abs((u * a.z + v * b.z + w * c.z) / (u + v + w) - heightAt(x, y)));
      }
    }
  }
  return worst;
}

test('gltf: a valid, textured mesh with no cracks, within its stated error', async () => {
  const report = await exported('gltf', { tile: 25, errorM: 0.02 });
  expect(await gltfFaults(report.read('terrain.glb'))).toEqual([]);
  const chunks = await readGlb(report.folder, 'terrain.glb');
  const points = chunks.flatMap((chunk) => chunk.points);
  expectSite(points, 0);
  expectTexture(points);
  const triangles = expectWatertight(chunks);
  expect(triangles.length).toBe(report.importer.triangles);
  expect(triangles.length).toBeLessThan((2 * 64 * 40) / 8);
  const open = triangles.filter((corners) => corners.every((corner) => fromOutcrop(corner) > 2 * OUTCROP.diameter));
  expect(meshError(open, lopsided)).toBeGreaterThan(0.01);
  expect(meshError(open, lopsided)).toBeLessThan(0.02 + FLOAT_M);
});

test('a simplified grid of any heights is whole, and keeps within its error', () => {
  const sides = fc.integer({ min: 2, max: 14 });
  const heights = fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 196, maxLength: 196 });
  const property = fc.property(sides, sides, heights, fc.constantFrom(0, 0.5, 2, 5), (width, height, all, error) => {
    const { samples, triangles } = simplified(Float64Array.from(all.slice(0, width * height)), width, error);
    const points = each({ width, height }, (x, row, at) => ({ x, y: -row, z: all[at] }));
    const corners = inGroups(triangles, 3).map((triangle) => triangle.map((vertex) => points[samples[vertex]]));
    const areas = corners.map((triangle) => doubleArea(...triangle));
    expect(Math.min(...areas)).toBeGreaterThan(0);
    expect(areas.reduce((sum, area) => sum + area)).toBe(2 * (width - 1) * (height - 1));
    expect(meshError(corners, (x, y) => all[x - y * width])).toBeLessThanOrEqual(error + 1e-9);
  });
  fc.assert(property, { numRuns: 200 });
});

test('terrarium: a plane lies at true scale about 0°, 0°, at every zoom', async () => {
  const report = await exported('terrarium', { tile: 256, extentM: [200, 140] }, { base: CONFIG.base });
  const equatorM = 2 * Math.PI * 6_378_137;
  const points = (await readTerrarium(report))
    .map((point) => ({ ...point, x: point.x * equatorM, y: point.y * equatorM }))
    .filter(({ x, y }) => Math.abs(x) < 190 && Math.abs(y) < 150);
  expectSite(points, 1 / 512, [200, 140]);
  expect(report.importer.source).toMatchObject({ encoding: 'terrarium', tileSize: 256, minzoom: 16, maxzoom: 18 });
  expect(new Set(points.map(({ zoom }) => zoom))).toEqual(new Set([16, 17, 18]));
});
