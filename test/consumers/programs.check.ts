/** A lopsided site with boulders, opened in each program that runs without a screen. */
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONFIG, DEM, exported, MODELS, SITE } from '../support/export-site.ts';
import { terrainOf } from '../support/sites.ts';

/** On samples, out to the rim, and none near a rock. */
const PLACES = [
  [0, 0],
  [25, 15],
  [-27, 17],
  [-29, -18],
  [31, -19],
  [7, -8],
];
const PLANTS = { type: 'scatter', spacing: 12, species: [{ name: 'fir', form: 'conifer', height: 3 }] };

const terrain = await terrainOf(CONFIG, { 'dem.tif': DEM });
const pointsAt = (places) => places.map(([x, y]) => [x, y, terrain.heightAt(SITE[0] + x, SITE[1] + y, 1)]);
const ON_ROCKS = pointsAt(MODELS.map(({ x, y }) => [x, y]));

const condaPython = (name) => ['micromamba', 'run', '-p', join(tmpdir(), `terrane-${name}`), 'python'];
const script = (name) => join(import.meta.dirname, `in_${name}.py`);

function ask([program, ...args], folder, points) {
  const run = spawnSync(program, [...args, folder, JSON.stringify(points)], { encoding: 'utf8', maxBuffer: 1 << 26 });
  expect(run.stdout, run.stderr).toMatch(/^found /m);
  return JSON.parse(/^found (.*)/m.exec(run.stdout)[1]);
}

/** The heights are for `PLACES`, and then for `ON_ROCKS`. */
function expectGround(heights, toleranceM) {
  const misses = pointsAt(PLACES).map(([, , z], index) => Math.abs(heights[index] - z));
  expect(Math.max(...misses)).toBeLessThan(toleranceM);
  for (const [index, height] of heights.slice(PLACES.length).entries())
    expect((height - ON_ROCKS[index][2]) / MODELS[index].diameter).toBeGreaterThan(0.1);
}

const BLENDER = ['blender', '-b', '--python-exit-code', '1', '-P', script('blender'), '--'];

test('blender: rays strike the ground and its boulders, out to the horizon', async () => {
  const { folder, files } = await exported('blender', { errorM: 0.01, horizonKm: 0.1 });
  expect(files.map(({ path }) => path)).toContain('terrain.blend');
  const [far] = pointsAt([[80, -60]]);
  const { heights, textures } = ask(BLENDER, folder, [far, ...pointsAt(PLACES), ...ON_ROCKS]);
  expectGround(heights.slice(1), 0.0101);
  expect(heights[0]).toBeCloseTo(far[2], 3);
  expect(textures).toContainEqual([65, 41]);
});

test.each([true, false])('blender: each plant is an instance that stands on the ground (.blend: %s)', async (blend) => {
  const { folder, plants } = await exported('blender', { blend }, { ...CONFIG, layers: [PLANTS] });
  const { instances } = ask(BLENDER, folder, []);
  expect(plants[0].count).toBeGreaterThan(3);
  expect(instances).toHaveLength(plants[0].count);
  const bare = await terrainOf({ ...CONFIG, layers: [] }, { 'dem.tif': DEM });
  for (const [x, y, z] of instances) expect(z).toBeCloseTo(bare.heightAt(SITE[0] + x, SITE[1] + y, 1), 1);
});

test('mujoco: rays strike the ground and its boulders', async () => {
  const { folder } = await exported('mujoco', { gravity: 1.62 });
  const found = ask([...condaPython('mujoco'), script('mujoco')], folder, [...pointsAt(PLACES), ...ON_ROCKS]);
  expectGround(found.heights, 1e-4);
  expect(found).toMatchObject({ gravity: -1.62, geoms: 1 + MODELS.length });
});

test('mujoco: plants load', async () => {
  const { folder, plants } = await exported('mujoco', {}, { ...CONFIG, layers: [PLANTS] });
  expect(ask([...condaPython('mujoco'), script('mujoco')], folder, []).geoms).toBe(1 + 2 * plants[0].count);
});

test('gazebo: balls rest on the ground and on its boulders', async () => {
  const { folder } = await exported('gazebo');
  // In a network of its own, Gazebo's discovery stays on this machine.
  const alone = ['unshare', '-n', 'sh', '-c', 'ip link set lo up && GZ_IP=127.0.0.1 exec "$@"', '-'];
  const above = ON_ROCKS.map(([x, y, z]) => [x, y, z + 1.5]);
  const { heights } = ask([...alone, ...condaPython('gazebo'), script('gazebo')], folder, [
    ...pointsAt(PLACES),
    ...above,
  ]);
  expect(heights).toHaveLength(PLACES.length + MODELS.length);
  expectGround(heights, 0.005);
});

test('openusd: the ground has its heights, and physics finds each boulder', async () => {
  const { folder } = await exported('usd', { horizonKm: 0.05 });
  const found = ask([...condaPython('openusd'), script('openusd')], folder, pointsAt(PLACES));
  expectGround(found.heights, 1e-4);
  expect(found.other_colliders).toBe(MODELS.length);
});
