/** What an export holds besides its heights. */

import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportTerrain, loadTerrain } from '../src/index.ts';
import { bodiesOf, coverOf, shoreIn } from '../src/outputs/export/shores.ts';
import { only } from './support/boulders.ts';
import { CONFIG, exported, fromOutcrop, lopsided, OUTCROP } from './support/export-site.ts';
import { each, numbersIn, pngOf, readGlb, tagsIn } from './support/exports.ts';
import { gltfFaults } from './support/meshes.ts';
import { workspace } from './support/workspace.ts';

test('the normal map is that of the ground, east, north and up', async () => {
  const { folder, grid, maps } = await exported('gazebo');
  expect(maps.map(({ name }) => name)).toEqual(['colour', 'normal', 'occlusion']);
  const image = await pngOf(folder, 'maps/normal.png');
  const errors = each(image, (column, row, at) => {
    const [x, y] = [grid.first_east_m + column, grid.first_north_m - row];
    const normal = [lopsided(x - 0.5, y) - lopsided(x + 0.5, y), lopsided(x, y - 0.5) - lopsided(x, y + 0.5), 1];
    const errorOf = (part, axis) => Math.abs(127.5 * (1 + part / Math.hypot(...normal)) - image.values[3 * at + axis]);
    return fromOutcrop({ x, y }) > OUTCROP.diameter ? Math.max(...normal.map(errorOf)) : 0;
  });
  expect(Math.max(...errors)).toBeLessThan(0.6);
});

test("simulators get the body's gravity, and the sun of the site and date", async () => {
  const moon = { body: { type: 'sphere', radius: 1_737_400 }, site: { latitude: 0, longitude: 0 } };
  const small = { centre: [0, 0], extentM: [32, 32] };
  // At first quarter the sun is rising on the middle of the near side.
  const report = await exported('gazebo', { ...small, time: '2024-01-18T03:53Z' }, moon);
  const world = `${report.read('world.sdf')}`;
  expect(numbersIn(tagsIn(world, 'gravity')[0])).toEqual([0, 0, -1.62]);
  expect(numbersIn(tagsIn(world, 'direction')[0])[0]).toBeLessThan(-0.99);

  const pole = await exported('usd', small, { ...moon, site: { latitude: -89, longitude: 0 } });
  expect(pole.sun.elevation_degrees).toBeCloseTo(Math.SQRT1_2, 2);
  expect(`${pole.read('terrain.usda')}`).toContain('gravityMagnitude = 1.62');
  const rock = { body: { type: 'sphere', radius: 1000 } };
  expect((await exported('usd', small, rock)).warnings).toEqual([expect.stringMatching(/0\.000559 m.*--gravity/)]);
  expect(await exported('usd', { ...small, gravity: 0.01 }, rock)).toMatchObject({ gravity_m_s2: 0.01, warnings: [] });
});

test('boulders that a catalogue stands in for are neither counted nor drawn', async () => {
  const { manual } = only({ x: 0, y: 0, diameter: 1 }, { x: 900, y: 40, diameter: 1 }, { x: -20, y: 500, diameter: 1 });
  const sizes = { type: 'power_law', coefficient: 1, exponent: 3 };
  const { models, shapes } = CONFIG.layers[0];
  const layer = { type: 'boulders', sizes, min_diameter: 0.25, max_diameter: 2, manual, models, shapes };
  const region = { centre: [0, 0], extentM: [8000, 8000], spacingM: 125 };
  await expect(exported('gltf', region, { layers: [layer] })).rejects.toThrow('over the limit');
  expect((await exported('gltf', region, { layers: [{ ...layer, completeness: { value: 0.25 } }] })).boulders).toBe(3);
});

const isInside = (ring, x, y) =>
  ring.filter(([ax, ay], at) => {
    const [bx, by] = ring.at(at - 1);
    return ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay);
  }).length %
    2 ===
  1;

test('outlines hold just the wet samples, wherever blocks are cut, and the mesh covers them', () => {
  const area = { column: 0, row: 0, width: 9, height: 8 };
  const levels = fc.array(fc.constantFrom(Number.NaN, 1, 1, 2), { minLength: 72, maxLength: 72 });
  const property = fc.property(levels, fc.integer({ min: 1, max: 8 }), (drawn, cut) => {
    const isInner = (column, row) => column > 0 && row > 0 && column < 8 && row < 7;
    const levelsM = Float32Array.from(each(area, (column, row, at) => (isInner(column, row) ? drawn[at] : Number.NaN)));
    const flooded = { area, levelsM, heightsM: Float64Array.from(levelsM, (levelM) => (levelM ? 0 : 3)) };
    const halves = [
      { column: -1, row: -1, width: cut + 1, height: 9 },
      { column: cut, row: -1, width: 9 - cut, height: 9 },
    ];
    const bodies = bodiesOf(halves.map((cells) => shoreIn(flooded, 0, cells, 9)));
    const rectangles = coverOf(flooded, { ...area, width: 8, height: 7 });
    each(area, (x, y, at) => {
      const over = bodies.filter(
        ({ outline, islands }) => isInside(outline, x, y) && !islands.some((ring) => isInside(ring, x, y)),
      );
      expect(over.map(({ levelM }) => levelM)).toEqual(levelsM[at] ? [levelsM[at]] : []);
      const covers = rectangles.filter(
        ([west, north, east, south]) => x >= west && x < east && y >= north && y < south,
      );
      if (levelsM[at]) expect(covers.length).toBe(1);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a painted world's sea is an outline at its shore and a mesh at its level, and its rivers run down to it", async () => {
  const { path } = workspace();
  const options = { target: 'gltf', out: path('out'), spacingM: 2, detail: false, threads: 1 };
  const { origin, water, classes, maps } = await exportTerrain('test/pinned/world-v1/Bake_001', options);
  expect([classes, maps].map((sets) => sets.map(({ name }) => name))).toEqual([
    expect.arrayContaining(['highland', 'desert']),
    expect.arrayContaining(['flow', 'sediment']),
  ]);
  const { rivers, bodies } = JSON.parse(readFileSync(path('out', water.file), 'utf8'));
  const terrain = await loadTerrain('test/pinned/world-v1/Bake_001', { detail: false });
  const heightAt = ([east, north]) => terrain.heightAt(origin.x + east, origin.y + north, 2);
  expect(bodies[0]).toMatchObject({ kind: 'sea', level_m: 0 });
  const shore = bodies
    .flatMap(({ outline_m, islands_m }) => [...outline_m, ...islands_m.flat()])
    .filter(([x, y]) => Math.abs(x) < 470 && Math.abs(y) < 280);
  const heightsM = shore.map((point) => Math.abs(heightAt(point))).sort((a, b) => a - b);
  expect([shore.length > 50, heightsM[Math.floor(0.9 * shore.length)] < 0.1]).toEqual([true, true]);
  expect(rivers.length).toBeGreaterThan(2);
  for (const { points_m, width_m, depth_m } of rivers) {
    expect(Math.min(width_m, depth_m)).toBeGreaterThan(0);
    expect(points_m.filter((point, at) => at > 0 && point[2] > points_m[at - 1][2] + 0.002)).toEqual([]);
    expect(Math.max(...points_m.map((point) => Math.abs(point[2] - Math.max(0, heightAt(point)))))).toBeLessThan(2);
  }
  expect(await gltfFaults(readFileSync(path('out', water.mesh)))).toEqual([]);
  const heights = (await readGlb(path('out', water.mesh))).flatMap(({ points }) => points.map(({ z }) => z));
  expect([Math.min(...heights), heights.some((z) => z > 1)]).toEqual([0, true]);
});
