import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/sites.ts';
import { workspace } from '../../../test/support/workspace.ts';
import { createTerrain } from '../../commands/create-terrain.ts';

/** A model 3 m tall at (-7, 5), and a smaller rock 0.4 m tall at (6, 0). */
const ROCKS = {
  type: 'boulders',
  completeness: { value: 0.001 },
  min_burial: 0,
  max_burial: 0,
  max_lean: 0,
  min_height_ratio: 0.5,
  max_height_ratio: 0.5,
  manual: [
    { x: -7, y: 5, diameter: 6 },
    { x: 6, y: 0, diameter: 0.8 },
  ],
  models: { min_diameter: 2 },
};
const PLACES = { x: Float64Array.of(-7, 6), y: Float64Array.of(5, 0) };
const rounded = (heights) => [...heights].map((height) => Number(height.toFixed(1)));
const REGION = { width: 32, height: 32, pixel_size: 1 };

test.each([
  ['plain', ROCKS, 0.4],
  ['in a region', { type: 'region', shape: { type: 'circle', radius: 50 }, layer: ROCKS }, 0.4],
  ['beyond the relief range', { ...ROCKS, relief_range: { max_diameter: 2 } }, 0.4],
  ['with no relief', { ...ROCKS, relief: 'none' }, 0],
])('the library has models in its heights unless bare: %s', async (_name, layer, smallM) => {
  const heightsOf = async (options) =>
    rounded((await createTerrain({ schema_version: 1, layers: [layer] }, options)).heightsAt(PLACES.x, PLACES.y, 0.05));
  expect(await heightsOf()).toEqual([3, smallM]);
  expect(await heightsOf({ bare: true })).toEqual([0, smallM]);
});

test.each([
  ['crater_list', 'out.csv', 3],
  ['boulder_list', 'out.csv', 0],
  ['boulder_models', 'out.glb', 0],
])('beside a %s, a heightmap and a mesh hold a model only if nothing else does', async (type, path, topM) => {
  const outputs = [
    { type: 'heightmap', path: 'out.tif', region: REGION },
    { type: 'terrain_mesh', path: 'out.obj', region: REGION },
    { type, path, region: REGION },
  ];
  const project = await projectOf({ layers: [ROCKS], outputs });
  for (const index of [0, 1])
    expect(rounded((await project.plan(index)).coverage.ground.heightsAt(PLACES, 0.05))).toEqual([topM, 0.4]);
});

test('sample has models in its heights unless bare', () => {
  const { terrane } = workspace({ 'rocks.json': { schema_version: 1, layers: [ROCKS] } });
  const topOf = (...more) => Number(terrane(['sample', 'rocks.json', '--spacing', '0.05', ...more], '-7 5\n').stdout);
  expect([topOf(), topOf('--bare')].map(Math.round)).toEqual([3, 0]);
});
