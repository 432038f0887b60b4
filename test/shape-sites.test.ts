import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exportTerrain } from '../src/commands/export.ts';
import { loadTerrain } from '../src/commands/open.ts';
import { memoryFiles } from '../src/core/input/files.ts';
import { cross, dot, plus, times, tripleAt, unit } from '../src/core/math/rotation.ts';
import { sphereCrs } from '../src/formats/geotiff/crs.ts';
import { readMesh } from '../src/formats/mesh/read.ts';
import { DiskFiles } from '../src/runtime/disk.ts';
import { sampledFigure } from '../src/terrain/bodies/figures.ts';
import { readShapeModel } from '../src/terrain/shape-model.ts';
import { BOX_CORNERS, BOX_QUADS, cubeDirections, objOf } from './support/meshes.ts';
import { shared, testWith } from './support/outside.ts';
import { demOf } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const RADIANS = Math.PI / 180;
const rayOf = (longitude, latitude) => {
  const [lon, lat] = [longitude * RADIANS, latitude * RADIANS];
  return [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)];
};
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** A ball of 300 m, of 768 facets about 60 m wide, whose centre lies 200 m along x from the origin. */
const [BALL_M, CENTRE] = [300, [200, 0, 0]];
const ballIcq = ['8', ...cubeDirections(8).map((ray) => plus(CENTRE, ray, BALL_M).join(' '))].join('\n');
const ball = { type: 'shape_model', path: 'ball.icq', metres_per_unit: 1 };
const box = { type: 'shape_model', path: 'box.obj', metres_per_unit: 1, up_axis: 'z', q: 64 };
const FILES = { 'ball.icq': ballIcq, 'box.obj': objOf(BOX_CORNERS, BOX_QUADS) };

const terrainOf = (config, files) =>
  loadTerrain({ schema_version: 1, ...config }, { folder: workspace({ ...FILES, ...files }).folder });
const craterAt = (x, y) => [
  { type: 'craters', density: { type: 'power_law', coefficient: 1e-12 }, manual: [{ x, y, diameter: 40 }] },
];
const depthOnPlaneM = async () => -(await terrainOf({ layers: craterAt(0, 0) })).heightAt(0, 0, 1);

async function figureOf(fields, files) {
  const config = { q: null, metres_per_unit: null, up_axis: null, ...fields };
  return sampledFigure(await readShapeModel(config, files, () => {}));
}

describe('the surface of a shape model', () => {
  test('is round between its vertices, with no step in its slope, even from one face of the cube to the next', async () => {
    const figure = await figureOf(ball, memoryFiles({ 'ball.icq': Buffer.from(ballIcq) }));
    // A great circle through a corner of the cube. Flat facets would sag by 2 m, and bend by 11° at once.
    const [from, toward] = [unit([1, 1, 1]), unit([1, -3, 2])];
    const gapsM = Array.from({ length: 6284 }, (_, step) => {
      const ray = plus(times(from, Math.cos(step / 1000)), toward, Math.sin(step / 1000));
      return Math.hypot(...plus(times(ray, figure.radiusM(...ray)), CENTRE, -1)) - BALL_M;
    });
    expect(largest(gapsM)).toBeLessThan(0.5);
    expect(largest(gapsM.slice(2).map((gapM, at) => gapM - 2 * gapsM[at + 1] + gapsM[at]))).toBeLessThan(0.002);
  });

  testWith('shared')("passes through Bennu's vertices", async () => {
    const files = new DiskFiles(shared('data/shapes'));
    const figure = await figureOf({ path: 'bennu_ola_q32.icq' }, files);
    const { positions } = await readMesh('bennu_ola_q32.icq', files);
    const gapsM = Array.from({ length: positions.length / 3 }, (_, vertex) => {
      const point = tripleAt(positions, vertex);
      return Math.abs(figure.radiusM(...unit(point)) - 1000 * Math.hypot(...point));
    });
    expect(gapsM.sort((a, b) => a - b)[Math.floor(0.99 * gapsM.length)]).toBeLessThan(0.05);
  });
});

describe('a crater on a steep flank has its depth, square to the surface', () => {
  const radii = [1700, 550, 500];
  const onEllipsoid = rayOf(18, 5);
  test.each([
    // The box's wall at x = −100 is met at 62° from its normal.
    ['a shape model', box, [120, 20], [-1, 0, 0]],
    [
      'an ellipsoid',
      { type: 'ellipsoid', radii },
      [18, 5],
      unit(onEllipsoid.map((part, axis) => part / radii[axis] ** 2)),
    ],
  ])('on %s', async (_, body, place, normal) => {
    const cosine = dot(rayOf(...place), normal);
    expect(cosine).toBeLessThan(0.6);
    const terrain = await terrainOf({ body, layers: craterAt(...place) });
    expect((-terrain.heightAt(...place, 1) * cosine) / (await depthOnPlaneM())).toBeCloseTo(1, 2);
  });
});

describe('a site on a shape model', () => {
  const dropM = (x, y) => Math.sqrt(BALL_M ** 2 - x * x - y * y) - BALL_M;

  test.each([
    [90, 0],
    [42.05, 56.05],
    [250, -90],
    [180, -35],
  ])('at %d, %d has its relief in true metres, and none past the limb', async (longitude, latitude) => {
    const terrain = await terrainOf({ body: ball, site: { longitude, latitude } });
    const [xs, ys] = [
      [0, 100, -100, 0, 0, 70],
      [0, 0, 0, 100, -100, 70],
    ];
    // The plane is levelled over a patch, which leaves it up to 1° from the normal at the site itself.
    expect(largest(xs.map((x, at) => terrain.heightAt(x, ys[at], 1) - dropM(x, ys[at])))).toBeLessThan(1.5);
    expect(terrain.heightAt(0, 0, 1)).toBeCloseTo(0, 6);
    expect(terrain.heightAt(51.3, -77.7, 0.1)).toBeCloseTo(terrain.heightAt(51.3, -77.7, 10), 3);
    expect(terrain.heightAt(320, 0, 1)).toBeNaN();
  });

  test('on a slanting wall is level, takes a DEM, and has east and north where they belong', async () => {
    const dem = await demOf(
      { left: -180, top: 90, cell: 1, width: 360, height: 180, crs: sphereCrs(400) },
      (x, y) => x + 10 * y,
    );
    const config = { body: box, site: { longitude: 30, latitude: 0 } };
    const wall = await terrainOf({ ...config, layers: craterAt(0, 0) });
    expect([wall.heightAt(0, 0, 1), wall.heightAt(90, -150, 1)]).toEqual(
      [-(await depthOnPlaneM()), 0].map((m) => expect.closeTo(m, 2)),
    );
    const draped = await terrainOf({ ...config, base: { type: 'raster', path: 'dem.tif' } }, { 'dem.tif': dem });
    const [x, y, z] = [400, 400 * Math.tan(30 * RADIANS) + 50, 80];
    const expected = (Math.atan2(y, x) + 10 * Math.atan2(z, Math.hypot(x, y))) / RADIANS;
    expect(draped.heightAt(50, 80, 1)).toBeCloseTo(expected, 1);
  });

  test('is what an export of that place holds, with layers and boulder models standing on it', async () => {
    const rock = {
      type: 'boulders',
      completeness: { value: 0.1 },
      manual: [{ x: 90, y: 12, diameter: 2 }],
      models: { min_diameter: 1 },
    };
    const config = { schema_version: 1, body: ball, layers: [...craterAt(90, 0), rock] };
    const { path } = workspace({ ...FILES, 'a.json': JSON.stringify(config) });
    const request = {
      target: 'gltf',
      out: path('out'),
      centre: [90, 0],
      extentM: [128, 128],
      spacingM: 4,
      errorM: 0.001,
      threads: 1,
    };
    const report = await exportTerrain(path('a.json'), request);
    expect([report.projection, report.boulders]).toEqual(['tangent_plane', 1]);
    const site = await terrainOf({ body: ball, site: { longitude: 90, latitude: 0 }, layers: craterAt(0, 0) });
    const [ground, rocks] = await Promise.all(
      ['terrain.glb', 'boulders.glb'].map((name) => readMesh(name, new DiskFiles(path('out')))),
    );
    const gapsOf = ({ positions }) =>
      Array.from({ length: positions.length / 3 }, (_, at) => tripleAt(positions, at)).map(
        ([x, y, z]) => z - site.heightAt(x, y, 4),
      );
    expect(largest(gapsOf(ground))).toBeLessThan(0.05);
    expect(largest(gapsOf(rocks))).toBeLessThan(2);
  });
});

test.each(['gltf', 'usd'])(
  'a %s export has a hole where there is no data, and all the ground around it',
  async (target) => {
    const dem = await demOf({ left: 0, top: 33, cell: 1, width: 33, height: 33 }, (x, y) =>
      x > 20 && y > 10 && y < 15 ? Number.NaN : 100 + x / 8,
    );
    const config = { schema_version: 1, base: { type: 'raster', path: 'dem.tif', resampling: 'nearest' } };
    const { path } = workspace({ 'dem.tif': dem, 'a.json': JSON.stringify(config) });
    const { files } = await exportTerrain(path('a.json'), { target, out: path('out'), threads: 1 });
    let areaM2 = 0;
    if (target === 'usd') {
      const text = readFileSync(path(`out/${files.find((file) => file.path.endsWith('_grid.usda')).path}`), 'utf8');
      areaM2 = /faceVertexIndices = \[(.*?)\]/s.exec(text)[1].match(/\d+/g).length / 6;
    } else {
      const { positions, triangles } = await readMesh('terrain.glb', new DiskFiles(path('out')));
      for (let at = 0; at < triangles.length / 3; at++) {
        const [a, b, c] = tripleAt(triangles, at).map((vertex) => tripleAt(positions, vertex));
        areaM2 += cross(plus(b, a, -1), plus(c, a, -1))[2] / 2;
      }
    }
    // 13 × 6 squares touch the void, and the two at its inner corners may keep a half each.
    expect(Math.abs(areaM2 - (32 * 32 - 13 * 6 + 0.5))).toBeLessThanOrEqual(0.5);
  },
);
