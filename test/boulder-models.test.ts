import { existsSync, readFileSync } from 'node:fs';
import { NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { generate } from '../src/commands/generate.ts';
import { memoryFiles } from '../src/core/input/files.ts';
import { readModel } from '../src/formats/mesh/read-model.ts';
import { only } from './support/boulders.ts';
import { BOX_CORNERS, BOX_QUADS, gltfFaults, isClosed, meshOf, volumeOf, yUp } from './support/meshes.ts';
import { filesAt, MOON, SITES, terrainOf } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const HILLS = { type: 'noise', stack: [{ wavelength: 12, amplitude: 2.5, octaves: 2 }] };
const ROCKS = {
  type: 'boulders',
  sizes: { type: 'power_law', coefficient: 0.03 },
  min_diameter: 0.5,
  max_diameter: 2,
  models: { min_diameter: 0.1 },
  shapes: { subdivisions: 1 },
  shape_prototypes: 5,
  ventifacts: { share: 0.3, second_wind_azimuth: 1, keel_share: 0.5 },
  fragmentation: { min_diameter: 0.7, split_wear: 0.4, rubble_wear: 0.7 },
};
const REGION = { width: 18, height: 18, pixel_size: 1 };
const models = (path, more = {}) => ({ type: 'boulder_models', path, region: REGION, spacing: 0.05, ...more });

async function run(config, files = {}) {
  const { path } = workspace({ 'config.json': { schema_version: 1, ...config }, ...files });
  const warnings = [];
  await generate(path('config.json'), { threads: 1, onWarning: (message) => warnings.push(message) });
  const read = (name) => readFileSync(path(name));
  const model = (name) =>
    readModel(name, { open: (named) => memoryFiles({ [named]: read(named) }).open(named) }, () => {});
  return { path, read, model, warnings };
}

/** Each node's vertices, z-up, and its triangles with the vertices that shading split joined again. */
async function solidsIn(path) {
  return (await new NodeIO().read(path))
    .getRoot()
    .listNodes()
    .map((node) => {
      const [m, primitive] = [node.getWorldMatrix(), node.getMesh().listPrimitives()[0]];
      const accessor = primitive.getAttribute('POSITION');
      const local = Array.from({ length: accessor.getCount() }, (_, i) => accessor.getElement(i, []));
      const points = local
        .map(([x, y, z]) => [0, 1, 2].map((axis) => m[axis] * x + m[4 + axis] * y + m[8 + axis] * z + m[12 + axis]))
        .map(([x, y, z]) => [x, -z, y]);
      const first = new Map(local.map((point, i) => [point.join(), i]));
      const triangles = Array.from(primitive.getIndices().getArray(), (i) => first.get(local[i].join()));
      return { name: node.getName(), points, ...meshOf(points, triangles) };
    });
}

/** The height of a mesh over a point, by trying every triangle. */
function heightOn({ points, triangles }, x, y) {
  let highest = Number.NaN;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [points[triangles[at]], points[triangles[at + 1]], points[triangles[at + 2]]];
    const area = (p, q) => (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x);
    const [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    const z = (u * a[2] + v * b[2] + w * c[2]) / (u + v + w);
    if (Math.min(u, v, w) >= 0 && !(z <= highest)) highest = z;
  }
  return highest;
}

test('every format holds the listed models, closed and in the same places', async () => {
  const outputs = [
    ...['a.glb', 'b c.gltf', 'd.obj', 'e.stl'].map((path) => models(path)),
    models('placed.glb', { instanced: false, crease_angle: 0 }),
    { ...models('list.json'), type: 'boulder_list' },
  ];
  const { path, read, model } = await run({ layers: [HILLS, ROCKS], outputs });
  for (const name of ['a.glb', 'b c.gltf', 'placed.glb']) expect(await gltfFaults(read(name), read)).toEqual([]);
  const listed = JSON.parse(read('list.json')).boulders.filter((boulder) => boulder.model);
  const solids = await solidsIn(path('a.glb'));
  expect(listed.filter(({ parent }) => parent > 0).length).toBeGreaterThan(10);
  expect(solids.map(({ name }) => name).sort()).toEqual(listed.map(({ id }) => `boulder_${id}`).sort());
  expect(solids.every((solid) => isClosed(solid) && volumeOf(solid) > 0)).toBe(true);
  expect(String(read('d.obj')).match(/^o /gm)).toHaveLength(listed.length);
  const volume = solids.reduce((sum, solid) => sum + volumeOf(solid), 0);
  for (const name of ['b c.gltf', 'd.obj', 'e.stl', 'placed.glb']) {
    const merged = await model(name);
    expect(volumeOf(merged) / volume).toBeCloseTo(1, 4);
    expect(merged.positions.filter((_, at) => at % 3 === 1).reduce((a, b) => Math.max(a, b))).toBeCloseTo(
      Math.max(...solids.map(({ points }) => Math.max(...points.map(([, y]) => y)))),
      4,
    );
  }
  const meshCount = async (name) => (await new NodeIO().read(path(name))).getRoot().listMeshes().length;
  expect(await meshCount('placed.glb')).toBe(listed.length);
  expect(await meshCount('a.glb')).toBeLessThan(listed.length - 5);
});

test.each(Object.entries(SITES).toSpliced(2, 1))(
  'models stand in the terrain mesh on %s, whatever follows them',
  async (_, site) => {
    const region = {
      ...REGION,
      width: site.y > 80 ? 70 : 13,
      height: 13,
      centre_x: site.x,
      centre_y: Math.min(site.y, 80),
    };
    const layers = [HILLS, { ...ROCKS, follow_slope: true }, { type: 'scale', offset: 40 }];
    const outputs = [models('rocks.glb', { region }), { type: 'terrain_mesh', path: 'ground.glb', region }];
    const { path } = await run(
      { body: site.body, layers, outputs: outputs.map((output) => ({ ...output, origin: 'centre' })) },
      await filesAt(site),
    );
    const [ground] = await solidsIn(path('ground.glb'));
    const buried = (await solidsIn(path('rocks.glb')))
      .map(({ points }) => points.filter((_, i) => i % 2 === 0).map(([x, y, z]) => z - heightOn(ground, x, y)))
      .filter((clearances) => !clearances.includes(Number.NaN))
      .map((clearances) => Math.min(...clearances) / (Math.min(...clearances) - Math.max(...clearances)));
    expect(buried.length).toBeGreaterThan(5);
    expect(Math.min(...buried)).toBeGreaterThan(0);
    expect(buried.sort()[buried.length >> 1]).toBeLessThan(0.45);
  },
);

test("shape relief is the model's top, and the model has the listed height and burial", async () => {
  const rock = {
    type: 'boulders',
    ...only({ x: 0.2, y: 0.4, diameter: 3 }),
    relief: 'shape',
    settle: false,
    max_lean: 0,
  };
  const layers = [
    { type: 'scale', offset: 7 },
    { ...rock, models: { min_diameter: 1 }, relief_range: { models: true } },
  ];
  const [solid] = await solidsIn((await run({ layers, outputs: [models('rock.glb')] })).path('rock.glb'));
  const terrain = await terrainOf({ layers });
  const [{ height, burial }] = terrain.features('boulders', { minX: 0, maxX: 1, minY: 0, maxY: 1 }, 0.01);
  const zs = solid.points.map(([, , z]) => z);
  expect(Math.min(...zs)).toBeCloseTo(7 - height * burial, 5);
  expect(Math.max(...zs)).toBeCloseTo(7 + height * (1 - burial), 5);
  for (let x = -1.5; x < 2; x += 0.11)
    expect(terrain.heightAt(x, 0.7 * x, 0.01)).toBeCloseTo(Math.max(7, heightOn(solid, x, 0.7 * x) || 7), 4);
});

test('over a whole body, models stand upright in its own frame', async () => {
  const layers = [
    {
      type: 'boulders',
      ...only({ x: 90, y: 30, diameter: 100 }),
      models: { min_diameter: 1 },
      max_lean: 0,
      settle: false,
    },
  ];
  const { path } = await run({ body: MOON, layers, outputs: [models('all.glb', { region: null, spacing: 10 })] });
  const [{ points }] = await solidsIn(path('all.glb'));
  const heights = points.map(([, y, z]) => y * Math.cos(Math.PI / 6) + z / 2 - MOON.radius);
  expect(Math.min(...heights)).toBeLessThan(-4);
  expect(Math.max(...heights)).toBeGreaterThan(24);
  expect(Math.max(...heights) - Math.min(...heights)).toBeLessThan(60.1);
});

test("users' rocks keep their shape, colour and texture from OBJ to glTF and back", async () => {
  const png = await sharp({ create: { width: 4, height: 4, channels: 3, background: '#a05030' } })
    .png()
    .toBuffer();
  const face = (quad) => `f ${quad.map((vertex, corner) => `${vertex + 1}/${corner - 4}`).join(' ')}`;
  const obj = [
    'mtllib my rock.mtl',
    ...BOX_CORNERS.map((corner) => `v ${yUp(corner).join(' ')}`),
    'vt 0 0\nvt 1 0\nvt 1 0.25\nvt 0 0.25\nusemtl crust',
    ...BOX_QUADS.slice(1).map(face),
    'usemtl base',
    face(BOX_QUADS[0]),
  ].join('\r\n');
  const mtl = 'newmtl base\nKd 0.2 0.3 0.4\nnewmtl crust\nmap_Kd -s 1 1 1 C:\\scans\\crust 1.png\n';
  const layer = { type: 'boulders', ...only({ diameter: 7 }), models: { min_diameter: 1 }, min_height_ratio: 0.6 };
  const convert = (from, to, files, more = {}) =>
    run({ layers: [{ ...layer, shape_files: [from], ...more }], outputs: [models(to)] }, files);
  const first = await convert('in/box.obj', 'box.glb', {
    'in/box.obj': obj,
    'in/my rock.mtl': mtl,
    'in/crust 1.png': png,
  });
  expect(first.warnings).toEqual([]);
  expect(await gltfFaults(first.read('box.glb'))).toEqual([]);
  expect(volumeOf(await first.model('box.glb'))).toBeCloseTo(7 * 5 * 4.2, 3);

  const second = await convert(
    'box.glb',
    'out.obj',
    { 'box.glb': first.read('box.glb') },
    { ventifacts: { share: 1 } },
  );
  const { look, triangles } = await second.model('out.obj');
  expect(isClosed({ triangles })).toBe(true);
  expect(look.materials.map(({ colour }) => colour)).toEqual([
    [1, 1, 1],
    [0.2, 0.3, 0.4],
  ]);
  expect(Buffer.from(look.materials[0].texture.bytes).equals(png)).toBe(true);
  expect(Math.min(...look.uvs.filter((_, at) => at % 2 === 1))).toBe(0.75);
  expect((await convert('box.obj', 'bare.glb', { 'box.obj': obj })).warnings).toEqual([
    expect.stringMatching(/my rock.mtl is missing/),
  ]);
});

test('with no models, it warns and writes nothing', async () => {
  const { path, warnings } = await run({ layers: [{ type: 'boulders' }], outputs: [models('none.glb')] });
  expect(warnings).toEqual([expect.stringMatching(/none.glb is not written/)]);
  expect(existsSync(path('none.glb'))).toBe(false);
});

test('a cube with no burial has its base exactly on the triangles of the terrain mesh', async () => {
  const manual = [
    { x: 0.3, y: -2.1, diameter: 0.2 },
    { x: -4.2, y: 3.9, diameter: 0.2 },
  ];
  const cubes = { ...ROCKS, ...only(...manual), ventifacts: {}, min_burial: 0, max_burial: 0 };
  const layers = [HILLS, { ...cubes, shapes: { styles: [{ solid: 'cube', noise_amplitude: 0 }] } }];
  const outputs = [models('rocks.glb'), { type: 'terrain_mesh', path: 'ground.glb', region: REGION }];
  const { path } = await run({ layers, outputs });
  const [ground] = await solidsIn(path('ground.glb'));
  const bases = (await solidsIn(path('rocks.glb'))).map(({ points }) => Math.min(...points.map(([, , z]) => z)));
  expect(bases).toEqual(manual.map(({ x, y }) => expect.closeTo(heightOn(ground, x, y), 5)));
});

test('lists and models are the same bytes on one thread and on two', async () => {
  const region = { ...REGION, width: 72, height: 72 };
  const outputs = [models('a.glb', { region }), { ...models('a.csv', { region }), type: 'boulder_list' }];
  const layers = [HILLS, { ...ROCKS, ventifacts: {}, fragmentation: { split_wear: 0.9 } }];
  const { path, read } = await run({ layers, outputs });
  await generate(path('config.json'), { threads: 2, outputDir: path('two') });
  for (const name of ['a.glb', 'a.csv']) expect(read(name).equals(read(`two/${name}`))).toBe(true);
  expect(String(read('a.csv'))).toMatch(
    /^x,y,ground,diameter,height,burial,yaw,lean,id,model,wear,parent,piece,rest,tilt,tilt_azimuth\n/,
  );
});
