import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openGeoTiff } from '../src/formats/geotiff/read.ts';
import { generate, loadTerrain } from '../src/index.ts';
import { childrenOf, coordinatesOf, locate, pointOf, sideOf } from '../src/outputs/view/layout.ts';
import { unpacked } from '../src/outputs/view/packing.ts';
import { diskFile } from '../src/runtime/disk.ts';
import { Quadtree } from '../src/studio/page/view3d/quadtree.ts';
import { RockMeshes } from '../src/studio/page/view3d/rock-meshes.ts';
import { spotAlong, spotAt } from '../src/studio/page/view3d/spot.ts';
import { serve } from './support/studio.ts';
import { workspace } from './support/workspace.ts';
import { disc, GREEN, paint, SEA, worldFiles } from './support/worlds.ts';

const ROOT = { root: 0, level: 0, i: 0, j: 0 };
const HILLS = { type: 'noise', stack: [{ wavelength: 30_000, amplitude: 900, octaves: 20 }] };
const CATALOGUE = 'x,y,diameter\n3,-2,1.5\n';

async function clientOf(path) {
  const { fetch } = await serve(path);
  const send = (route, body, method = 'POST') => fetch(`/api/${route}`, { method, body: JSON.stringify(body) });
  const open = async (route, body) => {
    const { id, outline, fileSizes, message } = await (await send(route, body)).json();
    expect(message).toBeUndefined();
    const tiles = async (keys, cells = 16) =>
      unpacked(await (await send('view/tiles', { id, keys, cells })).arrayBuffer());
    return { id, layout: outline.layout, fileSizes, tiles };
  };
  return { send, open, view: (config) => open('config/view', { text: JSON.stringify(config), hasSolidRocks: true }) };
}

const vertexOf = ({ positions, centre }, node) => centre.map((middle, axis) => middle + positions[3 * node + axis]);
const apart = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

test('on a moon, tiles meet across the faces of the cube, and hold the engine’s heights to a micrometre', async () => {
  const config = { schema_version: 1, body: { type: 'sphere', radius: 1_737_400 }, layers: [HILLS] };
  const path = workspace().write('moon.json', config);
  const { layout, tiles } = await (await clientOf(path)).view(config);

  const faces = await tiles([0, 1, 2, 3, 4, 5].map((root) => ({ ...ROOT, root })));
  const rim = [...Array(17 * 17).keys()].filter((node) => node % 17 === 0 || node % 17 === 16 || node < 17);
  const rims = faces.map((face) => [...rim, ...rim.map((node) => 288 - node)].map((node) => vertexOf(face, node)));
  for (const [face, own] of rims.entries()) {
    const others = rims.filter((_, each) => each !== face).flat();
    const gapsM = own.map((vertex) => Math.min(...others.map((other) => apart(vertex, other))));
    expect(Math.max(...gapsM)).toBeLessThan(0.5);
  }

  const key = { root: 3, level: 21, i: 1_234_567, j: 765_432 };
  const [fine] = await tiles([key]);
  const terrain = await loadTerrain(path);
  for (const node of [0, 100, 288]) {
    const vertex = vertexOf(fine, node);
    const heightM = terrain.heightAt(...coordinatesOf(layout, vertex), sideOf(layout, key) / 16);
    expect(Math.abs(Math.hypot(...vertex) - 1_737_400 - heightM)).toBeLessThan(1e-6);
  }
});

test('close to a moon, hills kilometres high show none of their rounding', async () => {
  const layers = [{ type: 'noise', stack: [{ wavelength: 900_000, amplitude: 14_000 }] }];
  const config = { schema_version: 1, body: { type: 'sphere', radius: 1_737_400 }, layers };
  const path = workspace().write('moon.json', config);
  const { layout, tiles } = await (await clientOf(path)).view(config);
  const [tile] = await tiles([{ root: 3, level: 22, i: 1_234_567, j: 765_432 }], 64);
  // A step of a millimetre between these samples would be a slope of 3°.
  expect(Math.max(...tile.slopesDeg) - Math.min(...tile.slopesDeg)).toBeLessThan(0.1);
  const vertex = vertexOf(tile, 0);
  const heightM = (await loadTerrain(path)).heightAt(...coordinatesOf(layout, vertex), 0.01);
  expect(Math.abs(Math.hypot(...vertex) - 1_737_400 - heightM)).toBeLessThan(0.005);
});

test('what is drawn covers the ground once at every step from a draft to the finest tiles', () => {
  const window = { minX: 0, minY: 0, maxX: 200, maxY: 100 };
  const layout = { kind: 'plane', window, columns: 2, rows: 1, rootSideM: 100, lastLevel: 6 };
  const flat = (key, cells) => ({
    key,
    cells,
    meshCells: 1,
    centre: pointOf(layout, key, 0.5, 0.5),
    positions: new Float32Array(12),
  });
  const eye = { position: [70, 30, 0.5], focus: [70, 31, 0], cellAngle: 0.01, sees: () => true };
  const tree = new Quadtree(layout);
  for (const key of tree.cover({ ...eye, cellAngle: 0.06 })) tree.add(flat(key, 16));
  let chosen = tree.select(eye);
  for (; chosen.wanted.length > 0; chosen = tree.select(eye)) {
    expect(chosen.drawn.reduce((sum, { key }) => sum + 4 ** -key.level, 0)).toBe(2);
    tree.add(flat(chosen.wanted[0], 128));
  }
  expect(chosen.drawn.every(({ cells }) => cells === 128)).toBe(true);
  const { u, v } = locate(layout, eye.position);
  expect(chosen.drawn.map(({ key }) => key)).toContainEqual({ ...ROOT, level: 6, i: (u * 64) | 0, j: (v * 64) | 0 });
});

test('a view that needs more tiles than are kept spare asks for each once, and finishes', () => {
  const layout = {
    kind: 'plane',
    window: { minX: 0, minY: 0, maxX: 9, maxY: 9 },
    columns: 1,
    rows: 1,
    rootSideM: 9,
    lastLevel: 5,
  };
  const eye = { position: [4, 4, 1], focus: [4, 5, 0], cellAngle: 1e-6, sees: () => true };
  const tree = new Quadtree(layout);
  const add = (key) =>
    tree.add({
      key,
      cells: 128,
      meshCells: 1,
      centre: pointOf(layout, key, 0.5, 0.5),
      positions: new Float32Array(12),
    });
  add(ROOT);
  let asked = 1;
  for (let { wanted } = tree.select(eye); wanted.length > 0 && asked < 2000; { wanted } = tree.select(eye)) {
    // Siblings arrive apart, so that many tiles wait undrawn.
    const next = wanted.sort((a, b) => (a.i % 2) - (b.i % 2)).slice(0, 64);
    asked += next.map(add).length;
  }
  expect([asked, tree.select(eye).drawn.length]).toEqual([(4 ** 6 - 1) / 3, 4 ** 5]);
});

test('a boulder is drawn once, where its catalogue puts it, and only the files that were read are served', async () => {
  const boulders = { type: 'boulders', completeness: { value: 0.001 }, manual_file: 'rocks.csv' };
  const region = { width: 16, height: 16, pixel_size: 1 };
  const config = { schema_version: 1, layers: [boulders], outputs: [{ type: 'heightmap', path: 'a.tif', region }] };
  const { path } = workspace({ 'site.json': config, 'rocks.csv': CATALOGUE, 'diary.txt': 'private' });
  const { send, view } = await clientOf(path('site.json'));
  const { id, tiles, fileSizes } = await view(config);

  const places = (await tiles(childrenOf(ROOT), 128)).flatMap(({ rocks, centre }) =>
    rocks.map(({ matrices }) => [centre[0] + matrices[3], centre[1] + matrices[7]]),
  );
  expect(places).toEqual([[expect.closeTo(3, 0), expect.closeTo(-2, 0)]]);

  expect(fileSizes).toEqual({ 'rocks.csv': CATALOGUE.length });
  const read = (name) => send('view/file', { id, name, offset: 4, length: 8 });
  expect(await (await read('rocks.csv')).text()).toBe('diameter');
  expect((await read('diary.txt')).status).toBe(404);
  for (const asked of [{ cells: 48 }, { keys: [{ ...ROOT, i: 1 }] }, { cells: 128, keys: Array(17).fill(ROOT) }])
    expect((await send('view/tiles', { id, cells: 16, keys: [ROOT], ...asked })).status).toBe(422);
});

test('an edit can neither read nor write outside the config’s folder', async () => {
  const { path } = workspace({ 'site/site.json': { schema_version: 1 }, 'rocks.csv': CATALOGUE });
  symlinkSync(path(), path('site/link'), 'junction');
  const before = readFileSync(path('site/site.json'), 'utf8');
  const { send } = await clientOf(path('site/site.json'));
  const refusedAt = async (response) => {
    const { reason, path } = await (await response).json();
    expect(reason).toContain("outside the config's folder");
    return path.join('.');
  };
  for (const manual_file of ['../rocks.csv', path('rocks.csv'), 'link/rocks.csv']) {
    const text = JSON.stringify({ schema_version: 1, layers: [{ type: 'boulders', manual_file }] });
    expect(await refusedAt(send('config/view', { text }))).toBe('layers.0.manual_file');
    await send('config/text', { text }, 'PUT');
    expect(await refusedAt(send('config/text/save', {}))).toBe('layers.0.manual_file');
  }
  expect(readFileSync(path('site/site.json'), 'utf8')).toBe(before);

  const outputs = [{ type: 'heightmap', path: '../out.tif', region: {} }];
  await send('config/text', { text: JSON.stringify({ schema_version: 1, outputs }) }, 'PUT');
  await send('config/text/save', {});
  expect(await refusedAt(send('config/generate', {}))).toBe('outputs.0.path');
  expect(await refusedAt(send('config/export', { target: 'unity', out: 'link/out' }))).toBe('out');
  expect([existsSync(path('out.tif')), existsSync(path('out'))]).toEqual([false, false]);
});

test('a bake has level sea round dry land, and detail close up', async () => {
  const island = disc(64, 32, 16, 10);
  const painting = paint(64, 32, (x, y) => (island(x, y) ? GREEN : SEA));
  const planet = { circumference_km: 1, coast_jitter_px: 0 };
  const { path, terrane } = workspace(await worldFiles(painting, { planet }));
  expect(terrane(['bake', '--steps', '20', '--threads', '1']).status).toBe(0);
  const { send, open } = await clientOf(path('Planet.json'));
  expect((await send('view/bake', { bake: '..' })).status).toBe(404);
  const { tiles } = await open('view/bake', { bake: 'Bake_001' });

  // The western half of the world, with the island's middle on its eastern edge.
  const [sea, middle] = [8 * 17, 8 * 17 + 16];
  const [far] = await tiles([ROOT]);
  expect([far.colours[4 * sea + 3], vertexOf(far, sea)[2]]).toEqual([255, expect.closeTo(0, 4)]);
  expect(far.heightsM[sea]).toBeLessThan(0);
  expect(far.heightsM[middle]).toBeGreaterThan(0);

  const key = { ...ROOT, level: 2, i: 3, j: 1 };
  const [[baked], [detailed]] = [await tiles([key]), await tiles([key], 64)];
  const changesM = [...baked.heightsM].map((heightM, node) =>
    Math.abs(detailed.heightsM[4 * (65 * Math.floor(node / 17) + (node % 17))] - heightM),
  );
  expect(Math.max(...changesM)).toBeGreaterThan(0.05);
  expect(Math.max(...changesM)).toBeLessThan(10);
});

test('an overlay holds the values that the output’s file does', async () => {
  const region = { width: 601, height: 40, pixel_size: 1, centre_x: 30 };
  const config = {
    schema_version: 1,
    body: { type: 'sphere', radius: 1_737_400 },
    site: { latitude: -88, longitude: 20 },
    layers: [{ type: 'noise', stack: [{ wavelength: 200, amplitude: 20 }] }],
    outputs: [
      { type: 'hazard', path: 'hazard.tif', region, footprint: 6, max_roughness: 0.1 },
      {
        type: 'illumination',
        path: 'light.tif',
        region: { ...region, width: 40 },
        from: '2027-01-20',
        to: '2027-01-22',
        step_hours: 12,
      },
    ],
  };
  const { write, path } = workspace();
  await generate(write('site.json', config), { threads: 1 });
  const { send, view } = await clientOf(path('site.json'));
  const { id } = await view(config);
  for (const [index, { type, path: name }] of config.outputs.entries()) {
    const asked = { id, type, x: 1000, y: 0, spanM: 100, from: '2000-01-01' };
    const { width, height, corners, bands } = unpacked(await (await send('view/overlay', asked)).arrayBuffer());
    expect(corners).toEqual(
      [
        [
          [-181.5, 20],
          [330.5, -20],
        ],
        [
          [10, 20],
          [50, -20],
        ],
      ][index],
    );
    const tiff = await openGeoTiff(diskFile(path(name)));
    const written = tiff.read(0, { column: tiff.grid.width - width, row: 0, width, height });
    expect(new Set(written).size).toBeGreaterThan(2);
    expect(Math.max(...written.map((value, cell) => Math.abs(value - bands[0][cell])))).toBeLessThan(1e-3);
  }
});

test('valleys are drafted on a coarse lattice, and finished on their own', async () => {
  const region = { width: 160, height: 160, pixel_size: 100 };
  const layers = [HILLS, { type: 'valleys', region, valley_depth: 80 }];
  const config = { schema_version: 1, layers, outputs: [{ type: 'heightmap', path: 'out.tif', region }] };
  const path = workspace().write('land.json', config);
  const { send, view } = await clientOf(path);
  const [{ id, layout, tiles }, terrain] = [await view(config), await loadTerrain(path)];
  const errorM = async (cells) => {
    const [tile] = await tiles([ROOT], cells);
    const vertices = Array.from({ length: 65 ** 2 }, (_, node) => vertexOf(tile, node));
    return Math.max(...vertices.map(([x, y, z]) => Math.abs(z - terrain.heightAt(x, y, layout.rootSideM / cells))));
  };
  expect(await errorM(64)).toBeGreaterThan(1);
  expect((await send('view/prepare', { id })).status).toBe(200);
  expect(await errorM(128)).toBeLessThan(0.01);
});

test('the readout is of the rock under the pointer, and of the ground beside it', async () => {
  const manual = [{ x: 3, y: -2, diameter: 4 }];
  const level = { min_burial: 0, max_burial: 0, max_lean: 0, min_height_ratio: 0.5, max_height_ratio: 0.5 };
  const config = {
    schema_version: 1,
    layers: [
      { type: 'scale', offset: 70 },
      { type: 'boulders', completeness: { value: 0.001 }, manual, ...level },
    ],
    outputs: [{ type: 'heightmap', path: 'out.tif', region: { width: 32, height: 32, pixel_size: 1 } }],
  };
  const { layout, tiles } = await (await clientOf(workspace().write('rock.json', config))).view(config);
  const [tree, rocks, drawn] = [new Quadtree(layout), new RockMeshes({}), await tiles([ROOT], 128)];
  tree.add(drawn[0]);
  tree.select({ position: [0, 0, 1e5], focus: [0, 0, 70], cellAngle: 1, sees: () => true });
  rocks.show(drawn, [1, 1, 70]);
  expect(spotAt(tree, rocks, [3, -2, 70]).heightM).toBeGreaterThan(71.5);
  expect(spotAt(tree, rocks, [3, -2, 70]).heightM).toBeLessThan(72.01);
  expect(spotAt(tree, rocks, [11, -2, 70]).heightM).toBe(70);
  const fromSide = spotAlong(
    tree,
    rocks,
    [
      [-10, -2, 71],
      [1, 0, 0],
    ],
    20,
  );
  expect(fromSide.heightM).toBeCloseTo(71, 4);
  expect(fromSide.slopeDeg).toBeGreaterThan(30);
});
