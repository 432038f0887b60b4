import fc from 'fast-check';
import { expect, test } from 'vitest';
import { demOf, projectOf } from '../../../test/support/sites.ts';
import { Samples } from '../../terrain/samples.ts';
import { surfaceMaps } from '../maps.ts';
import { SurfaceBatch } from '../surface.ts';

const HILLS = { type: 'noise', stack: [{ wavelength: 900, amplitude: 500, octaves: 7 }] };
const MAPS = ['weights', 'colour', 'normal', 'occlusion'];

async function surfaceOf(config, heightAt, cell = 8) {
  const extent = { left: -96 * cell, top: 96 * cell, cell, width: 192, height: 192 };
  const files = heightAt ? { 'dem.tif': await demOf(extent, heightAt) } : {};
  const base = heightAt && { type: 'raster', path: 'dem.tif' };
  const project = await projectOf({ base, ...config }, files);
  return project.surfaceOf(project.ground);
}

function mapsOver(surface, [left, top, width, height], spacing) {
  const xs = Float64Array.from({ length: width + 2 }, (_, i) => (left + i - 1) * spacing);
  const ys = Float64Array.from({ length: height + 2 }, (_, j) => (top - j + 1) * spacing);
  const { body } = surface.ground;
  const isInside = (_, at) => (at + 1) % (width + 2) > 1 && at >= width + 2 && at < (height + 1) * (width + 2);
  return body.scratch.scoped(() => {
    const maps = surfaceMaps(surface, new Samples(body, { xs, ys }, spacing), width + 2, MAPS);
    const planes = MAPS.map((name) => [name, maps[name].map((plane) => plane.filter(isInside))]);
    return { heightsM: maps.heightsM.filter(isInside), ...Object.fromEntries(planes) };
  });
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each kind's share of the middle of the ground. */
function sharesOf(surface, spacing = 8) {
  const { weights } = mapsOver(surface, [-40, 40, 80, 80], spacing);
  return Object.fromEntries(surface.kinds.map(({ name }, kind) => [name, mean(weights[kind]) / 255]));
}

test('weights total 255, and every map is the same in any window', async () => {
  const config = { layers: [HILLS], surface: { tree_line: 0, snow_line: 120 } };
  const [whole, parts] = await Promise.all([surfaceOf(config), surfaceOf(config)]);
  const all = mapsOver(whole, [0, 0, 120, 120], 10);
  expect(new Set(all.weights[0].map((_, i) => all.weights.reduce((sum, plane) => sum + plane[i], 0)))).toEqual(
    new Set([255]),
  );
  expect(all.weights.filter((plane) => plane.some((weight) => weight > 200)).length).toBeGreaterThan(4);
  const side = fc.integer({ min: 1, max: 40 });
  const property = fc.property(fc.nat(80), fc.nat(80), side, side, (column, row, width, height) => {
    const part = mapsOver(parts, [column, -row, width, height], 10);
    for (const name of MAPS) {
      const errors = part[name].map((plane, index) =>
        Math.max(
          ...plane.map((level, i) =>
            Math.abs(level - all[name][index][(row + Math.floor(i / width)) * 120 + column + (i % width)]),
          ),
        ),
      );
      expect(Math.max(...errors), name).toBeLessThanOrEqual(1);
    }
  });
  fc.assert(property, { numRuns: 6 });
});

test.each([
  [{}, 44],
  [{ rock_slope_degrees: 25 }, 25],
])('with %j, a slope of %d° is half rock', async (surface, degrees) => {
  const rockAt = async (angle) => {
    const heightAt = (x) => x * Math.tan((angle * Math.PI) / 180);
    return sharesOf(await surfaceOf({ surface }, heightAt)).rock;
  };
  expect(await rockAt(0.65 * degrees)).toBeLessThan(0.02);
  expect(Math.abs((await rockAt(degrees)) - 0.5)).toBeLessThan(0.15);
  expect(await rockAt(1.35 * degrees)).toBeGreaterThan(0.97);
});

test('trees end, and snow begins, at the heights that the rules give', async () => {
  const surface = { biome: 'forest', tree_line: 2000, snow_line: 2800 };
  const at = async (heightM) => sharesOf(await surfaceOf({ surface }, (x) => heightM + 0.05 * x));
  const [low, between, high] = [await at(1400), await at(2350), await at(3050)];
  expect([low.forest > 0.7, low.snow]).toEqual([true, 0]);
  expect([between.forest, between.snow < 0.01, between.grass > 0.5]).toEqual([0, true, true]);
  expect(high.snow).toBeGreaterThan(0.97);
});

test('a desert is sand and bare soil, a marsh is wet, and a colour of the rules is used as given', async () => {
  const desert = sharesOf(await surfaceOf({ surface: { biome: 'desert' } }));
  expect([desert.sand + desert.soil > 0.98, desert.forest]).toEqual([true, 0]);
  expect(sharesOf(await surfaceOf({ surface: { biome: 'marsh' } })).wet).toBeGreaterThan(0.9);
  const red = await surfaceOf({ surface: { biome: 'ice', colours: { snow: [200, 40, 40] } } });
  const levels = mapsOver(red, [0, 0, 100, 100], 20).colour.map(mean);
  expect(levels.map((level) => Math.round(level / 10))).toEqual([20, 4, 4]);
});

test("normals are a plane's own, and occlusion that of a V-shaped valley", async () => {
  const plane = mapsOver(await surfaceOf({}, (x, y) => 0.75 * x + 0 * y), [0, 0, 2, 2], 8);
  expect(plane.normal.map(([level]) => level)).toEqual([51, 128, 230]);
  expect(plane.occlusion[0][0]).toBe(255);
  // Walls of gradient 1 hide 45° across the valley, 35° on the diagonals, and nothing along it.
  const broad = 1 - (Math.SQRT1_2 + 2 / Math.sqrt(3)) / 4;
  const valley = mapsOver(await surfaceOf({}, (x) => Math.abs(x), 1), [0, 0, 1, 1], 2);
  expect(valley.occlusion[0][0] / 255).toBeLessThan(broad);
  expect(valley.occlusion[0][0] / 255).toBeGreaterThan(0.5 * broad);
});

test('on a sphere, scattered points get about the shares that a lattice does', async () => {
  const surface = await surfaceOf({
    body: { type: 'sphere', radius: 50_000 },
    layers: [HILLS],
    surface: { biome: 'alpine' },
  });
  const { body } = surface.ground;
  const degrees = (10 / 50_000) * (180 / Math.PI);
  const xs = Float64Array.from({ length: 100 }, (_, i) => 30 + 2 * i * degrees);
  const ys = Float64Array.from({ length: 100 }, (_, j) => 60 - j * degrees);
  const [lattice, points] = [100, undefined].map((width) =>
    body.scratch.scoped(() => new SurfaceBatch(surface, new Samples(body, { xs, ys }, 10), { width }).shares.map(mean)),
  );
  expect(lattice[0]).toBeGreaterThan(0.1);
  for (const [kind, share] of lattice.entries()) expect(Math.abs(share - points[kind])).toBeLessThan(0.04);
});

test('land a hand above the sea is sand at the shore alone', async () => {
  const config = { layers: [{ type: 'valleys', sea_level: 0 }], surface: {} };
  const [inland, shore] = await Promise.all(
    [600, 0].map(async (shoreX) => sharesOf(await surfaceOf(config, (x) => (x < shoreX ? 0.1 : -3)))),
  );
  expect(inland.sand).toBe(0);
  expect(shore.sand).toSatisfy((share) => share > 0.5 && share < 0.6);
});
