import { expect, test } from 'vitest';
import { createTerrain } from '../dist/index.js';
import { demOf } from './support/sites.ts';

const MOON_M = 1_737_400;
const RADIANS = Math.PI / 180;
const MOON = { type: 'sphere', radius: MOON_M };
const terrainOf = (config, options) => createTerrain({ schema_version: 1, ...config }, options);

/** 100 m square, rising 0.5 m a metre to the east, with no data in a strip from x = 40 to 44. */
async function ramp() {
  const heightAt = (x) => (x > 40 && x < 44 ? Number.NaN : x / 2);
  const dem = await demOf({ left: 0, top: 100, cell: 1, width: 100, height: 100 }, heightAt);
  return terrainOf({ base: { type: 'raster', path: 'dem.tif' } }, { files: { 'dem.tif': dem } });
}

test('a ramp has its exact bounds, normal and hits, and rays cross its edge and its void', async () => {
  const terrain = await ramp();
  expect(terrain.bounds).toEqual({ minX: 0, minY: 0, maxX: 100, maxY: 100 });
  expect(terrain.crs).toBeUndefined();
  const normals = terrain.normalsAt([20, 42], [50, 50], 1);
  expect([...normals]).toEqual([
    expect.closeTo(-1 / 5 ** 0.5, 6),
    expect.closeTo(0, 6),
    expect.closeTo(2 / 5 ** 0.5, 6),
    NaN,
    NaN,
    NaN,
  ]);
  const east = (from, more) => terrain.raycast({ from, direction: [3, 0, 0], ...more }, 1);
  expect(east([-5000, 50, 35])).toEqual({
    distanceM: expect.closeTo(5070, 4),
    x: expect.closeTo(70, 4),
    y: 50,
    heightM: 35,
  });
  expect(east([10, 50, 35], { maxDistanceM: 59 })).toBeUndefined();
  expect(east([10, 50, 60])).toBeUndefined();
  expect(east([10, 50, 21])).toBeUndefined();
  expect(east([10, 50, 4]).distanceM).toBe(0);
  expect(terrain.raycast({ from: [10, 50, 9e5], direction: [0, 0, -1] }, 1).heightM).toBeCloseTo(5, 4);
  expect(terrain.raycast({ from: [10, 50, 35], to: [69, 50, 35] }, 1)).toBeUndefined();
  expect(terrain.raycast({ from: [10, 50, 35], to: [71, 50, 35] }, 1).x).toBeCloseTo(70, 4);
});

test.each([
  ['a whole sphere', { body: MOON }, [179.999, 40], MOON_M * RADIANS],
  ['a site', { body: MOON, site: { latitude: -85, longitude: 30 } }, [500, -200], 1],
])('the ground of %s curves away to the exact horizon', async (_, config, [x, y], metresPerY) => {
  const terrain = await terrainOf(config);
  const [mastM, fromCentreM] = [2, MOON_M + 2];
  const dip = Math.acos(MOON_M / fromCentreM);
  const north = (angle) =>
    terrain.raycast({ from: [x, y, mastM], direction: [0, Math.cos(angle), -Math.sin(angle)] }, 1);
  expect(north(0.99 * dip)).toBeUndefined();
  const angle = 1.01 * dip;
  const exactM = fromCentreM * Math.sin(angle) - Math.sqrt(MOON_M ** 2 - (fromCentreM * Math.cos(angle)) ** 2);
  expect(north(angle).distanceM).toBeCloseTo(exactM, 2);
  expect((north(angle).y - y) * metresPerY).toBeCloseTo(exactM, 1);
  expect(terrain.crs).toContain('+a=1737400');
});

test('an ellipsoid has its exact normals, and is met from orbit where its equation says', async () => {
  const radii = [300, 200, 150];
  const terrain = await terrainOf({ body: { type: 'ellipsoid', radii } });
  expect(terrain.bounds).toEqual({ minX: -180, minY: -90, maxX: 180, maxY: 90 });
  // From (1300, 0, 0) along (−1, 0.1, 0.05): up is x there, east is y and north is z.
  const { distanceM, x, y } = terrain.raycast({ from: [0, 0, 1000], direction: [0.1, 0.05, -1] }, 0.1);
  const steps = distanceM / Math.hypot(1, 0.1, 0.05);
  const point = [1300 - steps, 0.1 * steps, 0.05 * steps];
  expect(Math.hypot(...point.map((each, axis) => each / radii[axis]))).toBeCloseTo(1, 6);
  expect(point[0]).toBeGreaterThan(0);
  const gradient = point.map((each, axis) => each / radii[axis] ** 2);
  const [east, , up] = terrain.normalsAt([x], [y], 0.1);
  const along = (way) =>
    gradient.reduce((sum, each, axis) => sum + each * way[axis], 0) / Math.hypot(...gradient) / Math.hypot(...way);
  expect(up).toBeCloseTo(along(point), 5);
  expect(east).toBeCloseTo(along([-point[1], point[0], 0]), 5);
});

test('rays among craters and rocks stop where a plain march of tiny steps does', async () => {
  const spacingM = 0.05;
  const terrain = await terrainOf({
    layers: [
      { type: 'noise' },
      { type: 'craters', min_diameter: 1 },
      { type: 'boulders', sizes: { type: 'power_law', coefficient: 0.05 }, min_diameter: 0.1 },
    ],
  });
  const from = [3, 4, terrain.heightAt(3, 4, spacingM) + 2];
  const rays = Array.from({ length: 150 }, (_, i) => {
    const dip = 0.1 + (0.4 * i) / 150;
    return {
      from,
      direction: [Math.cos(i) * Math.cos(dip), Math.sin(i) * Math.cos(dip), -Math.sin(dip)],
      maxDistanceM: 25,
    };
  });
  const hits = terrain.raycastAll(rays, spacingM);
  const distancesM = Array.from({ length: 2500 }, (_, step) => (step + 1) / 100);
  const wrong = rays.filter(({ direction }, i) => {
    const [xs, ys, zs] = direction.map((share, axis) => distancesM.map((distanceM) => from[axis] + share * distanceM));
    const plainM = distancesM[terrain.heightsAt(xs, ys, spacingM).findIndex((heightM, step) => heightM >= zs[step])];
    return !(Math.abs((hits[i]?.distanceM ?? 25) - (plainM ?? 25)) <= 0.01);
  });
  expect(hits.filter(Boolean).length).toBeGreaterThan(100);
  // A ray may clip a rock for less than half a spacing.
  expect(wrong.length).toBeLessThanOrEqual(1);
  expect(terrain.raycast(rays[100], spacingM).distanceM).toBeCloseTo(hits[100].distanceM, 3);
});

test('a bad ray is refused by name', async () => {
  const terrain = await terrainOf({ body: MOON });
  const from = [0, 0, 5];
  expect(() => terrain.raycast({ from: [0, 0], direction: from }, 1)).toThrow('ray.from: must be three numbers');
  expect(() => terrain.raycast({ from, to: [0, 91, 0] }, 1)).toThrow('ray.to: is a latitude');
  expect(() => terrain.raycastAll([{ from, direction: [0, 0, 0] }], 1)).toThrow('rays[0].direction: gives the ray no');
  expect(() => terrain.raycast({ from, to: from, direction: from }, 1)).toThrow('leave out direction');
});
