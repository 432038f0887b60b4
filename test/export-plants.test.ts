/** Plants, in each form that a target instances from. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CONFIG, exported, lopsided } from './support/export-site.ts';
import { inGroups, numbersIn, tagsIn, usdArray } from './support/exports.ts';
import { gltfFaults } from './support/meshes.ts';
import { testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';

const species = [
  { name: 'pine', form: 'conifer', abundance: 0.4 },
  { name: 'crate', form: 'prop', abundance: 0.2 },
];
const PLANTED = { base: CONFIG.base, layers: [{ type: 'scatter', spacing: 4, species }] };

const rowsOf = (report, name) => inGroups(numbersIn(`${report.read(`plants/${name}.csv`)}`), 5);
const isNear = (a, b) => a.every((value, at) => Math.abs(value - b[at]) < [2e-3, 2e-3, 2e-3, 0.2, 2e-3][at]);
const yawOf = (cosine, sine) => ((Math.atan2(sine, cosine) * 360) / Math.PI + 360) % 360;

test('plants stand on the ground, and are the same in any window and across blocks', async () => {
  const wide = await exported('unreal', { extentM: [378, 60], maps: false }, PLANTED);
  const rows = rowsOf(wide, 'pine');
  expect(wide.plants).toMatchObject([
    { name: 'pine', count: rows.length, model: 'models/pine.glb' },
    { name: 'crate' },
  ]);
  expect(rows.length / (378 * 63)).toBeCloseTo(0.4 / 16, 2);
  expect(Math.max(...rows.map(([x, y, z]) => Math.abs(z - lopsided(x, y))))).toBeLessThan(2e-3);
  expect(await gltfFaults(wide.read('models/pine.glb'))).toEqual([]);

  // The wide one's first block ends at 65 m.
  const narrow = await exported('unity', { centre: [500_070, 4_000_000], extentM: [32, 32] }, PLANTED);
  const shifted = rowsOf(narrow, 'pine').map(([x, ...rest]) => [x + 70, ...rest]);
  const within = rows.filter(([x, y]) => Math.abs(x - 70) < 16 && Math.abs(y) < 16);
  expect([within.length > 15, shifted.length]).toEqual([true, within.length]);
  expect(within.filter((row) => !shifted.some((other) => isNear(row, other)))).toEqual([]);
});

test('glTF, USD and Gazebo instance the plants of the list', async () => {
  const square = { extentM: [32, 32] };
  const listed = rowsOf(await exported('unity', square, PLANTED), 'pine');
  const expectListed = (rows) => expect(rows.map((row, at) => isNear(row, listed[at]))).toEqual(listed.map(() => true));

  const glb = (await exported('gltf', square, PLANTED)).read('plants.glb');
  expect(await gltfFaults(glb)).toEqual([]);
  const { nodes, accessors, bufferViews } = JSON.parse(glb.toString('utf8', 20, 20 + glb.readUInt32LE(12)));
  const floatsOf = (key, size) => {
    const { byteOffset, byteLength } =
      bufferViews[accessors[nodes[0].extensions.EXT_mesh_gpu_instancing.attributes[key]].bufferView];
    const start = 28 + glb.readUInt32LE(12) + byteOffset;
    return inGroups(new Float32Array(Uint8Array.from(glb.subarray(start, start + byteLength)).buffer), size);
  };
  const [turns, scales] = [floatsOf('ROTATION', 4), floatsOf('SCALE', 3)];
  expectListed(
    floatsOf('TRANSLATION', 3).map(([x, y, z], at) => [x, -z, y, yawOf(turns[at][3], turns[at][1]), scales[at][0]]),
  );

  const usd = `${(await exported('usd', square, PLANTED)).read('plants.usda')}`;
  const [quaternions, sizes] = [usdArray(usd, 'orientations', 4), usdArray(usd, 'scales', 3)];
  expectListed(
    usdArray(usd, 'positions', 3).map((place, at) => [
      ...place,
      yawOf(quaternions[at][0], quaternions[at][3]),
      sizes[at][0],
    ]),
  );

  const trunks = tagsIn(`${(await exported('gazebo', square, PLANTED)).read('world.sdf')}`, 'collision').filter(
    (text) => text.includes('pine'),
  );
  expectListed(
    trunks.map((text) => {
      const [[x, y, z, , , yaw], [scale]] = ['pose', 'scale'].map((tag) => numbersIn(tagsIn(text, tag)[0]));
      return [x, y, z, ((yaw * 180) / Math.PI + 360) % 360, scale];
    }),
  );
});

test("plants past a target's limit are refused before any work", async () => {
  const [onProgress, layers] = [vi.fn(), PLANTED.layers];
  const large = { centre: [0, 0], extentM: [1024, 1024], onProgress };
  await expect(exported('gazebo', large, { layers })).rejects.toThrow(
    /about 39,\d+ plants, and gazebo takes 20,000.*--no-plants/,
  );
  expect(onProgress).not.toHaveBeenCalled();
  expect((await exported('gazebo', { plants: false }, PLANTED)).plants).toEqual([]);
});

/** Takes any call, and prints those that place things. */
const UNREAL = `
import json, sys
from unittest.mock import MagicMock
class Landscape: root_component = MagicMock(set_editor_property=lambda name, value: print(json.dumps([name, value])))
unreal = MagicMock(Landscape=Landscape, Texture2D=MagicMock, StaticMesh=MagicMock, Vector=lambda *xyz: xyz, Rotator=dict, Transform=dict)
unreal.get_editor_subsystem().get_all_level_actors.return_value = [Landscape(), object()]
unreal.AssetImportTask().get_objects.return_value = [MagicMock()]
unreal.EditorAssetLibrary.does_asset_exist.return_value = False
unreal.InstancedFoliageActor.add_instances = lambda world, kind, transforms: print(json.dumps(transforms))
sys.modules['unreal'] = unreal
__import__('runpy').run_path(sys.argv[1])
`;

testWith('python3')(
  "Unreal's script places the landscape and the plants, in centimetres with north at -Y",
  async () => {
    const report = await exported('unreal', {}, PLANTED);
    const args = ['-B', workspace({ 'run.py': UNREAL }).path('run.py'), join(report.folder, 'import_unreal.py')];
    const { stdout, stderr } = spawnSync('python3', args, { encoding: 'utf8' });
    expect(stderr).toBe('');
    const [scale, location, pines] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([scale, location]).toEqual([
      ['relative_scale3d', report.importer.scale],
      ['relative_location', report.importer.location],
    ]);
    expect(pines.length).toBe(report.plants[0].count);
    for (const {
      location: [x, y, z],
    } of pines)
      expect(z / 100).toBeCloseTo(lopsided(x / 100, -y / 100), 2);
  },
);

test.each([
  ['no-such-blender', '"no-such-blender" was not found'],
  [process.execPath, 'Blender failed'],
])('with %s as Blender, the export is whole but for its .blend, and says so', async (program, cause) => {
  vi.stubEnv('BLENDER', program);
  const { files, warnings } = await exported('blender', {}, PLANTED).finally(() => vi.unstubAllEnvs());
  expect(warnings).toEqual([expect.stringContaining(`there is no terrain.blend, since ${cause}`)]);
  const names = files.map(({ path }) => path);
  expect(names).toContain('open_in_blender.py');
  expect(names).not.toContain('terrain.blend');
});
