import { describe, expect, test } from 'vitest';
import { MOON, potato, projectOf, terrainOf } from '../../../test/support/sites.ts';
import { validate } from '../../core/input/validate.ts';
import { createDensity, densitySchema } from './density.ts';

const WHOLE = { minX: -180, minY: -90, maxX: 180, maxY: 90 };
const square = (sideM, x = 0) => ({ minX: x, minY: 0, maxX: x + sideM, maxY: sideM });
const inside =
  ({ minX, minY, maxX, maxY }) =>
  ({ x, y }) =>
    x >= minX && x < maxX && y >= minY && y < maxY;

async function cratersOf(layer, window, { spacingM = 0.01, files, ...config } = {}) {
  const terrain = await terrainOf({ ...config, layers: [{ type: 'craters', ...layer }] }, files);
  return terrain.features('craters', window, spacingM);
}

/** Within four standard deviations of a Poisson count. */
const expectPoisson = (count, mean) =>
  expect(Math.abs(count - mean), `${count} for ${mean}`).toBeLessThanOrEqual(4 * Math.sqrt(mean));

const surface = { type: 'production_surface', age_gyr: 1 };

test.each([
  [{ type: 'power_law', coefficient: 0.5, exponent: 2.7 }, (d) => 0.5 * d ** -2.7],
  [{ type: 'trask' }, (d) => 0.0794328 / d ** 2],
  [{ type: 'hartmann' }, (d) => 0.0223872 * d ** -1.83],
  [{ type: 'viper' }, (d) => 0.029174 * d ** -1.92],
  [{ type: 'moore', terrain: 'smooth_mare' }, (d) => (d < 40 ? 0.1 / d ** 2 : 4 / d ** 3)],
  // From 10 to 50 m, craterstats' values fall with an exponent of 3.09.
  [surface, (d) => 3.796967e-3 * (d / 10) ** (d < 10 ? -2.85 : -3.09)],
  [
    { type: 'minimum', distributions: [{ type: 'trask' }, { type: 'power_law', coefficient: 1, exponent: 3 }] },
    (d) => Math.min(0.0794328 / d ** 2, d ** -3),
  ],
  [
    { type: 'piecewise_power_law', segments: [{ coefficient: 0.05 }, { start: 10, coefficient: 0.5, exponent: 3 }] },
    (d) => Math.min(0.05 / d ** 2, 0.5 / d ** 3),
  ],
  [{ type: 'tabulated', diameters: [1, 100], cumulative: [1e5, 10], area_unit: 1e6 }, (d) => 0.1 / d ** 2],
  [
    {
      type: 'piecewise_uniform',
      bands: [
        { min: 5, max: 6, density: 1 },
        { min: 20, max: 40, density: 3 },
      ],
      total: 0.002,
    },
    (d) => ({ 5: 2e-3, 7: 1.5e-3, 13: 1.5e-3, 30: 7.5e-4, 60: 0 })[d],
  ],
])('counts on a plane follow %j', async (density, perM2) => {
  const window = square(800, 8e6);
  const craters = (await cratersOf({ density, min_diameter: 5, max_diameter: 60 }, window)).filter(inside(window));
  const edges = [5, 7, 13, 30, 60];
  edges.slice(1).forEach((high, i) => {
    const count = craters.filter(({ diameter }) => diameter >= edges[i] && diameter < high).length;
    expectPoisson(count, 800 ** 2 * (perM2(edges[i]) - perM2(high)));
  });
  expect(craters.every(({ diameter }) => diameter >= 5 && diameter < 60)).toBe(true);
  expect(new Set(craters.map(({ id }) => id)).size).toBe(craters.length);
  expect(craters.every(({ id }) => Number.isSafeInteger(id) && id > 0)).toBe(true);
});

test("the drop in VIPER's law becomes craters of exactly 80 m", async () => {
  const window = square(8000);
  const craters = (await cratersOf({ density: { type: 'viper' }, min_diameter: 70 }, window)).filter(inside(window));
  expectPoisson(craters.filter(({ diameter }) => diameter === 80).length, 8000 ** 2 * (6.472e-6 - 4.439e-6));
});

test.each([
  ['rough_mare', 200, 10 / 200 ** 3],
  ['smooth_mare', 150, 10 ** -2.038 * 150 ** -1.68],
  ['smooth_mare', 300, 10 / 300 ** 3],
  ['uplands', 500, 0.1 / 500 ** 2],
  ['uplands', 2000, 100 / 2000 ** 3],
  ['heavily_cratered', 9000, 0.1 / 9000 ** 2],
])("Moore's %s at %i m", (terrain, diameterM, expected) => {
  expect(
    createDensity(validate(densitySchema, { type: 'moore', terrain })).cumulative(diameterM) / expected,
  ).toBeCloseTo(1, 9);
});

describe('density is even over a whole body', () => {
  test('a sphere, at its poles, date line, cube edges and cube corners', async () => {
    const craters = await cratersOf({ density: { type: 'trask' }, min_diameter: 1e4, max_diameter: 1e5 }, WHOLE, {
      body: MOON,
    });
    const perSteradian = 0.0794328 * (1e-8 - 1e-10) * MOON.radius ** 2;
    expectPoisson(craters.length, 4 * Math.PI * perSteradian);
    const [sin, cos] = [Math.sin, Math.cos].map((f) => (degrees) => f((degrees * Math.PI) / 180));
    for (const [lon, lat] of [
      [0, 90],
      [0, -90],
      [180, 0],
      [45, 0],
      [45, 35.26],
      [-135, -35.26],
      [90, 0],
    ]) {
      const count = craters.filter(({ x, y }) => sin(y) * sin(lat) + cos(y) * cos(lat) * cos(x - lon) > cos(20)).length;
      expectPoisson(count, 2 * Math.PI * (1 - cos(20)) * perSteradian);
    }
  });

  test('a long ellipsoid, against the exact area of a spheroid', async () => {
    const [a, c] = [400, 1000];
    const craters = await cratersOf({ min_diameter: 4, max_diameter: 8 }, WHOLE, {
      body: { type: 'ellipsoid', radii: [a, a, c] },
    });
    const k = Math.sqrt(c * c - a * a) / c ** 2;
    const zoneM2 = (z) => 2 * Math.PI * a * (z * Math.sqrt(1 - (k * z) ** 2) + Math.asin(k * z) / k);
    const heightOf = ({ y }) => Math.abs(c / Math.hypot(1, c / a / Math.tan((y * Math.PI) / 180)));
    const perM2 = 0.1 * (1 / 16 - 1 / 64);
    expectPoisson(craters.filter((crater) => heightOf(crater) < 300).length, perM2 * zoneM2(300));
    expectPoisson(craters.filter((crater) => heightOf(crater) > 850).length, perM2 * (zoneM2(c) - zoneM2(850)));
  });

  test('a shape model, against the area of its triangles', async () => {
    const config = { body: { type: 'shape_model', path: 'a.icq' }, files: { 'a.icq': potato(24) } };
    const vertices = potato(24)
      .toString()
      .split('\n')
      .slice(1)
      .map((line) => line.split(' ').map((km) => 1000 * km));
    let areaM2 = 0;
    for (let at = 0; at < vertices.length; at++) {
      if (at % 25 === 24 || at % 625 >= 600) continue;
      const [u, v] = [
        [at, at + 26],
        [at + 1, at + 25],
      ].map(([from, to]) => vertices[to].map((part, i) => part - vertices[from][i]));
      areaM2 += Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]) / 2;
    }
    expectPoisson(
      (await cratersOf({ min_diameter: 4, max_diameter: 8 }, WHOLE, config)).length,
      areaM2 * 0.1 * (1 / 16 - 1 / 64),
    );
  });
});

test('a window across the date line lists each crater once, with those that only reach in', async () => {
  const layer = { min_diameter: 2e4, max_diameter: 2e5 };
  const window = { minX: 170, minY: 60, maxX: 200, maxY: 90 };
  const [some, all] = await Promise.all([window, WHOLE].map((area) => cratersOf(layer, area, { body: MOON })));
  const ids = new Set(some.map(({ id }) => id));
  const centred = all.filter(({ x, y }) => y > 60 && (x > 170 || x < -160));
  expect(ids.size).toBe(some.length);
  expect(centred.filter(({ id }) => !ids.has(id))).toEqual([]);
  expect(some.length).toBeGreaterThan(centred.length);
  expect(some.length).toBeLessThan(2 * centred.length);
});

describe('ages', () => {
  const window = square(600);
  const aged = (ages) =>
    cratersOf({ min_diameter: 10, max_diameter: 20, density: { type: 'power_law', coefficient: 1 }, ages }, window);

  test('move no crater', async () => {
    const places = async (ages) =>
      (await aged(ages)).map(({ id, x, y, diameter }) => [id, x, y, diameter].join()).sort();
    expect(await places({ type: 'steady_state' })).toEqual(await places({ type: 'fresh' }));
  });

  test('are even over a uniform lifetime, and wear craters down to the cutoff', async () => {
    const craters = await aged({ type: 'uniform', lifetime_gyr: 2 });
    expectPoisson(craters.filter(({ age_gyr }) => age_gyr < 0.5).length, craters.length / 4);
    for (const { age_gyr, depth_ratio } of craters) expect(depth_ratio).toBeCloseTo(0.11 - (0.07 * age_gyr) / 2, 9);
  });

  test('in a steady state follow the early bombardment', async () => {
    const layer = { min_diameter: 1000, max_diameter: 2000, ages: { type: 'steady_state', age_gyr: 3.9 } };
    const craters = await cratersOf(layer, square(2e5));
    const formed = (age) => 5.44e-14 * Math.expm1(6.93 * age) + 8.38e-4 * age;
    expect(Math.max(...craters.map(({ age_gyr }) => age_gyr))).toBeLessThan(3.9);
    for (const age of [3, 3.7])
      expectPoisson(
        craters.filter(({ age_gyr }) => age_gyr < age).length,
        (craters.length * formed(age)) / formed(3.9),
      );
  });
});

test('spacing drops exactly the craters that an alike one outranks', async () => {
  const layer = {
    max_diameter: 30,
    manual: [
      { x: 100, y: 100, diameter: 6, age_gyr: 1 },
      { x: 102, y: 100, diameter: 6 },
    ],
  };
  const around = await cratersOf(layer, { minX: -80, minY: -80, maxX: 280, maxY: 280 });
  const kept = await cratersOf({ ...layer, spacing: { separation: 2 } }, square(200));
  const conflicts = (a, b) => {
    const [small, large] = [a.diameter, b.diameter].sort((p, q) => p - q);
    return large <= 1.5 * small && Math.hypot(a.x - b.x, a.y - b.y) < 2 * large;
  };
  const survives = (crater) =>
    crater.manual ||
    !around.some((other) => (other.manual || other.age_gyr < crater.age_gyr) && conflicts(crater, other));
  const ids = (craters) =>
    craters
      .filter(inside(square(200)))
      .map(({ id }) => id)
      .sort();
  expect(ids(kept)).toEqual(ids(around.filter(survives)));
  expect(ids(kept).length).toBeLessThan(0.8 * ids(around).length);
});

test("max_craters keeps the largest of each output's own extent, and every manual crater", async () => {
  const regions = [0, 5000].map((centre_x) => ({ width: 200, height: 200, pixel_size: 1, centre_x }));
  const outputs = regions.map((region, i) => ({ type: 'crater_list', path: `${i}.json`, region }));
  const listed = async (max_craters, output) => {
    const project = await projectOf({ layers: [{ type: 'craters', max_craters, manual: [{ diameter: 3 }] }], outputs });
    return JSON.parse(`[${(await project.plan(output)).part(0)}]`).sort((a, b) => b.diameter - a.diameter);
  };
  for (const output of [0, 1]) {
    const all = await listed(0, output);
    expect(await listed(12, output)).toEqual([...all.slice(0, 12), ...all.filter(({ manual }) => manual)]);
  }
});

test.each([
  [{ min_diameter: 9, max_diameter: 9 }, 'layers[0].max_diameter: must be above min_diameter'],
  [
    { density: { ...surface, production: 'neukum' } },
    'min_diameter: 4 m is outside the range of the production_surface density, which is 10 to 300,000 m',
  ],
  [
    { min_diameter: 0.005, ages: { type: 'steady_state' } },
    "min_diameter: 0.005 m is outside the range of the ages' production function",
  ],
  [{ density: { type: 'moore', terrain: 'heavily_cratered' }, max_diameter: 2e4 }, 'max_diameter: 20,000 m is outside'],
  [
    { density: { type: 'piecewise_power_law', segments: [{}, { start: 10, exponent: 3 }] } },
    'density.segments[1].coefficient: does not meet the last segment at 10 m; 10 would',
  ],
  [
    { density: { type: 'minimum', distributions: [{ type: 'tabulated', diameters: [1, 2], cumulative: [1, 2] }] } },
    'density.distributions[0].cumulative[1]',
  ],
  [{ density: { type: 'piecewise_uniform', bands: [{ density: 0 }] } }, 'density.bands: at least one band'],
  [
    { morphometry: 'mars', degradation: { type: 'diffusion' } },
    'degradation.diffusivity: "matched" is fitted to the Moon',
  ],
  [{ degradation: { type: 'diffusion', reach_radii: 1.9 } }, 'degradation.reach_radii: must be from 2'],
  [{ apply: { datum: 'plane', blend: { start_radii: 2 } } }, 'apply.blend.end_radii: must be at least start_radii'],
  [{ apply: { fade: { start_samples: 5 } } }, 'apply.fade.end_samples'],
  [{ max_craters: 5 }, 'max_craters: needs an extent'],
  [{ min_diameter: 0.001, apply: { fade: { start_samples: 0 } } }, 'over the limit of 50,000,000'],
])('refuses %j', async (layer, message) => {
  await expect(cratersOf(layer, square(1000))).rejects.toThrow(message);
});
