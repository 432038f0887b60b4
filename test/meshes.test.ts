import { readFileSync } from 'node:fs';
import { NodeIO } from '@gltf-transform/core';
import { describe, expect, test } from 'vitest';
import { generate } from '../src/commands/generate.ts';
import { loadTerrain } from '../src/commands/open.ts';
import { readMesh } from '../src/formats/mesh/read.ts';
import { DiskFiles } from '../src/runtime/disk.ts';
import { BOX_CORNERS, BOX_QUADS, boxRadius, gltfFaults, isClosed, objOf, volumeOf, yUp } from './support/meshes.ts';
import { shared, testWith } from './support/outside.ts';
import { demOf } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const hills = { type: 'noise', stack: [{ wavelength: 40, amplitude: 3, octaves: 3 }] };
const ball = { type: 'sphere', radius: 500 };

/** Generates a config's outputs on this thread. */
async function make(config, files) {
  const { folder, path } = workspace(files);
  const warnings = [];
  await generate({ schema_version: 1, ...config }, { folder, threads: 1, onWarning: (text) => warnings.push(text) });
  return {
    path,
    warnings,
    read: (name) => readMesh(name, new DiskFiles(folder)),
    faults: (name) => gltfFaults(readFileSync(path(name)), (uri) => readFileSync(path(uri))),
  };
}

const triples = (values) => Array.from({ length: values.length / 3 }, (_, n) => [...values.subarray(3 * n, 3 * n + 3)]);
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** Positions and normals as another library reads them, y-up. */
async function attributesOf(path) {
  const [primitive] = (await new NodeIO().read(path)).getRoot().listMeshes()[0].listPrimitives();
  return ['POSITION', 'NORMAL'].map((name) => triples(primitive.getAttribute(name).getArray()));
}

/** The same mesh with vertices at the same place made one. */
function welded({ positions, triangles }) {
  const keys = triples(positions).map(String);
  const last = new Map(keys.map((key, vertex) => [key, vertex]));
  return { positions, triangles: triangles.map((vertex) => last.get(keys[vertex])) };
}

describe('mesh', () => {
  for (const [fields, volumeKm3] of [
    [{ path: 'bennu_ola_12m.obj', metres_per_unit: 1000, up_axis: 'z' }, 0.06084],
    [{ path: 'bennu_ola_q32.icq' }, 0.06084],
    [{ path: 'apophis_radar.obj', metres_per_unit: 1000, up_axis: 'z' }, 0.019826],
  ]) {
    testWith('shared')(`${fields.path} comes back closed, valid and at its published volume`, async () => {
      const body = { type: 'shape_model', ...fields, path: shared('data/shapes', fields.path) };
      const { read, faults, warnings } = await make({
        body,
        outputs: [{ type: 'mesh', path: 'a.glb', cells_per_face: 64 }],
      });
      const mesh = await read('a.glb');
      expect(Math.abs(volumeOf(mesh) / 1e9 / volumeKm3 - 1)).toBeLessThan(0.005);
      expect([isClosed(mesh), await faults('a.glb'), warnings]).toEqual([true, [], []]);
    });
  }

  test.each(['glb', 'gltf', 'obj', 'stl', 'icq'])('a lopsided body keeps its way up through %s', async (format) => {
    const body = { type: 'shape_model', path: 'box.obj', metres_per_unit: 1, q: 10 };
    const outputs = [{ type: 'mesh', path: `out/a.${format}`, cells_per_face: 10 }];
    const { read, path } = await make({ body, outputs }, { 'box.obj': objOf(BOX_CORNERS.map(yUp), BOX_QUADS) });
    const mesh = welded(await read(`out/a.${format}`));
    const metres = format === 'icq' ? 1000 : 1;
    const gapM = (point) => metres * Math.hypot(...point) - boxRadius(point.map((part) => part / Math.hypot(...point)));
    expect(largest(triples(mesh.positions).map(gapM))).toBeLessThan(1e-3);
    expect([mesh.triangles.length / 3, isClosed(mesh), volumeOf(mesh) > 0]).toEqual([1200, true, true]);
    // Terrane's own file needs no unit.
    const again = await make({ body: { type: 'shape_model', path: path(`out/a.${format}`), q: 10 }, outputs });
    expect(volumeOf(await again.read(`out/a.${format}`)) / volumeOf(mesh)).toBeCloseTo(1, 3);
  });

  test.each(['glb', 'gltf', 'obj', 'stl', 'icq'])('a void is refused in %s, until a chain fills it', async (format) => {
    const dem = (at) => demOf({ left: -180, top: 90, cell: 10, width: 36, height: 18 }, at);
    const files = {
      'gap.tif': await dem((x, y) => (x > 90 && y < -30 ? Number.NaN : 7)),
      'all.tif': await dem(() => 7),
    };
    const [gap, all] = Object.keys(files).map((path) => ({ type: 'raster', path }));
    const config = { body: ball, outputs: [{ type: 'mesh', path: `a.${format}`, cells_per_face: 4 }] };
    await expect(make({ ...config, base: gap }, files)).rejects.toThrow(/no data at longitude .*1\d\d.*, latitude -/);
    const { read } = await make({ ...config, base: { type: 'chain', sources: [gap, all] } }, files);
    const radiiM = triples((await read(`a.${format}`)).positions).map(
      (p) => Math.hypot(...p) * (format === 'icq' ? 1000 : 1),
    );
    expect(largest(radiiM.map((radiusM) => radiusM - 507))).toBeLessThan(1e-3);
  });

  test.each([1, 2, 7])('a sphere of %i cells a face has shared vertices and outward normals', async (cells) => {
    const { path, read, faults } = await make({
      body: ball,
      outputs: [{ type: 'mesh', path: 'a.gltf', cells_per_face: cells }],
    });
    const [positions, normals] = await attributesOf(path('a.gltf'));
    expect([positions.length, isClosed(await read('a.gltf')), await faults('a.gltf')]).toEqual([
      6 * cells ** 2 + 2,
      true,
      [],
    ]);
    const cosines = normals.map((normal, n) =>
      normal.reduce((sum, part, axis) => sum + (part * positions[n][axis]) / 500, 0),
    );
    expect(Math.min(...cosines)).toBeGreaterThan(cells === 1 ? 0.8 : 0.97);
  });

  test('a face cut into several parts is still closed', async () => {
    const { read } = await make({
      body: ball,
      layers: [hills],
      outputs: [{ type: 'mesh', path: 'a.obj', cells_per_face: 210 }],
    });
    expect(isClosed(await read('a.obj'))).toBe(true);
  });

  test.each([
    [{}, { path: 'a.glb' }, /outputs\[0\].type: .*use terrain_mesh/],
    [{ body: ball }, { path: 'a.ply' }, /outputs\[0\].path: .*must end in .glb/],
    [{ body: ball }, { path: 'a.glb', cells_per_face: 4096 }, /outputs\[0\].path: a .glb file holds 4 GiB/],
    [
      { body: { ...ball, radius: 100 }, layers: [{ type: 'noise', stack: [{ wavelength: 400, amplitude: 5000 }] }] },
      { path: 'a.stl', cells_per_face: 8 },
      /beyond the body's centre/,
    ],
  ])('refuses fault %#', (config, output, message) =>
    expect(make({ ...config, outputs: [{ type: 'mesh', ...output }] })).rejects.toThrow(message),
  );
});

describe('terrain_mesh', () => {
  const region = { width: 40, height: 30, pixel_size: 0.5, centre_x: 8e6, centre_y: -2e5 };
  const output = (path, more) => ({ type: 'terrain_mesh', path, region, ...more });

  test('has a vertex at each height of the grid, even where float32 would blur them', async () => {
    const outputs = [output('a.obj'), output('b.glb', { origin: 'centre' }), output('c.glb')];
    const { path, read, faults } = await make({ layers: [hills], outputs });
    const { heights } = await (await loadTerrain({ schema_version: 1, layers: [hills] })).grid(region);
    const centred = Array.from(heights, (z, cell) => [((cell % 40) - 19.5) / 2, (14.5 - Math.floor(cell / 40)) / 2, z]);
    const gapM = (actual, expected) => largest(expected.flat().map((part, at) => part - actual[at]));
    const absolute = centred.map(([x, y, z]) => [x + 8e6, y - 2e5, z]);
    expect(gapM((await read('a.obj')).positions, absolute)).toBeLessThan(1e-6);
    expect(gapM((await attributesOf(path('b.glb')))[0].flat(), centred.map(yUp))).toBeLessThan(1e-6);
    expect(await faults('b.glb')).toEqual([]);
    expect(await attributesOf(path('c.glb'))).toEqual(await attributesOf(path('b.glb')));
    const [node] = (await new NodeIO().read(path('c.glb'))).getRoot().listNodes();
    expect([node.getTranslation(), await faults('c.glb')]).toEqual([[8e6, 0, 2e5], []]);
    await expect(make({ outputs: [output('d.stl')] })).rejects.toThrow(/origin: .*steps of 0.5 m/);
  });

  test('on a sphere lies east, north and up from the middle of its region, and curves away', async () => {
    const site = { width: 3, height: 3, pixel_size: 50, centre_x: 180, centre_y: 0 };
    const { read } = await make({ body: ball, outputs: [output('a.obj', { region: site })] });
    const points = triples((await read('a.obj')).positions);
    const [acrossM, dropM] = [500 * Math.sin(0.1), 500 * (Math.cos(0.1) - 1)];
    const expected = [0, acrossM, dropM, 0, 0, 0, acrossM, 0, dropM];
    expect([points[1], points[4], points[5]].flat()).toEqual(expected.map((part) => expect.closeTo(part, 5)));
    await expect(
      make({ body: ball, outputs: [output('a.obj', { region: site, origin: 'absolute' })] }),
    ).rejects.toThrow(/origin/);
  });

  for (const [file, vertices] of [
    ['planar_int8_south_up.tif', 100],
    ['rotated_packbits.tif', 150],
    ['nodata_minus_3p4e38.tif', 13 * 12 - 58],
  ]) {
    testWith('shared')(`over ${file} faces up, and has a vertex for each cell with data`, async () => {
      const base = { type: 'raster', path: shared('data/geotiff', file) };
      const { path, read, faults } = await make({
        base,
        outputs: [{ type: 'terrain_mesh', path: 'a.glb', origin: 'centre' }],
      });
      const { positions, triangles } = await read('a.glb');
      const points = triples(positions);
      const turns = triples(triangles).map((corners) => {
        const [a, b, c] = corners.map((vertex) => points[vertex]);
        return Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
      });
      expect([points.length, new Set(turns), await faults('a.glb')]).toEqual([vertices, new Set([1]), []]);
      expect((await attributesOf(path('a.glb')))[1].every(([, up]) => up > 0)).toBe(true);
    });
  }
});

test('the bytes do not depend on the threads', () => {
  const region = { width: 300, height: 300, pixel_size: 1 };
  const outputs = [
    { type: 'terrain_mesh', path: 'a.obj', region },
    { type: 'mesh', path: 'b.glb', cells_per_face: 20 },
    { type: 'mesh', path: 'c.icq', cells_per_face: 20 },
  ];
  const { terrane, path } = workspace({ 'a.json': { schema_version: 1, body: ball, layers: [hills], outputs } });
  for (const threads of ['1', '3'])
    expect(terrane(['a.json', '--threads', threads, '--output-dir', threads]).status).toBe(0);
  for (const { path: name } of outputs)
    expect(readFileSync(path('1', name)).equals(readFileSync(path('3', name)))).toBe(true);
});
