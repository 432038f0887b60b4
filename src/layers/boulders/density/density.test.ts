import { describe, expect, test } from 'vitest';
import { bouldersOf, expectCount, isIn, square } from '../../../../test/support/boulders.ts';
import { demOf, filesAt, projectOf, SITES, terrainOf } from '../../../../test/support/sites.ts';
import { ejectaSchema, reachRadii } from './ejecta.ts';
import { exponentialIntegral2, GolombekRapp } from './golombek-rapp.ts';
import { createSizes } from './sizes.ts';

const mars = (k) => new GolombekRapp(k, 1.79, 0.152);
const expectNear = (found, expected, share) => expect(Math.abs(found / expected - 1)).toBeLessThan(share);
const coverOf = (boulders, areaM2) => boulders.reduce((sum, b) => sum + (Math.PI / 4) * b.diameter ** 2, 0) / areaM2;
/** A tenth of a boulder for each square metre, from 1 to 2 m. */
const EVEN = { sizes: { type: 'piecewise_uniform', bands: [{ density: 0.1 }] }, min_diameter: 1, max_diameter: 2 };
const RAMP = { left: -100, top: 100, cell: 2, width: 100, height: 100 };
const [WEST, EAST] = [-50, 50].map((x) => ({ ...square(40, x), minY: -90, maxY: 90 }));
const HALF_M2 = 80 * 180;

describe('size laws', () => {
  test.each([
    [0.02, 0.38878, 6.7804e-4, 1.7782e-6, 7.8204e-3],
    [0.05, 1.0342, 1.3553e-2, 3.7284e-4, 3.0846e-2],
    [0.1, 1.8635, 4.9934e-2, 3.0746e-3, 7.1821e-2],
  ])('Golombek-Rapp at k = %f', (k, ...expected) => {
    const found = [...[0.1, 0.5, 1].map((diameter) => mars(k).cumulative(diameter)), mars(k).cover(0.1)];
    for (const [index, value] of found.entries()) expectNear(value, expected[index], 1e-4);
  });

  test('E2 has its tabulated values on both sides of the change of method', () => {
    expectNear(exponentialIntegral2(4.83), 1.21255e-3, 1e-5);
    expectNear(exponentialIntegral2(0.939), 0.162591, 1e-5);
    for (const x of [2, 2 + 1e-12]) expectNear(exponentialIntegral2(x), 0.03753426182, 1e-9);
  });

  test.each([
    ['sp8023_intercrater', 'minimum', 0.1, 0.0787, 1, 2.979e-4, 5.861],
    ['sp8023_intercrater', 'nominal', 0.1, 0.276, 1, 2.229e-3, 5.861],
    ['sp8023_intercrater', 'maximum', 0.1, 1.632, 1, 4.637e-3, 9.397],
    ['sp8023_crater', 'minimum', 2, 1.26e-4, 5, 4.83e-6, 7.295],
    ['sp8023_crater', 'nominal', 2, 6.881e-4, 5, 4.562e-5, 17.95],
    ['sp8023_crater', 'maximum', 2, 4.635e-3, 5, 4.92e-4, 24.1],
  ])('%s, %s', (type, curve, small, many, large, few, maxM) => {
    const sizes = createSizes({ type, curve }, mars(0.1));
    expectNear(sizes.cumulative(small), many, 2e-3);
    expectNear(sizes.cumulative(large), few, 2e-3);
    expectNear(sizes.maxM, maxM, 1e-3);
  });

  test.each([
    [{ type: 'golombek_rapp' }, 80, 0.1, 0.5, 1, [0.38878, 6.7804e-4, 1.7782e-6]],
    [{ type: 'sp8023_intercrater' }, 100, 0.1, 1, 1.4256, [0.276, 2.229e-3, 6.546e-4]],
    [{ type: 'sp8023_crater' }, 2000, 2, 5, 17.9, [6.881e-4, 4.562e-5, 1.17e-6]],
    [{ type: 'synthterrain', model: 'haworth' }, 1000, 1, 2, 4, [0.002, 3.163e-4, 5.002e-5]],
    [{ type: 'power_law', coefficient: 0.09 }, 100, 0.6, 1, 3, [0.25, 0.09, 0.01]],
    [{ type: 'piecewise_power_law', segments: [{}, { start: 1, exponent: 3 }] }, 30, 0.5, 1, 2, [4, 1, 0.125]],
    [{ type: 'tabulated', diameters: [1, 2, 3], cumulative: [0.5, 0.1, 0.02] }, 70, 1, 2, 3, [0.5, 0.1, 0.02]],
    [{ type: 'piecewise_uniform' }, 700, 1.2, 1.5, 1.9, [0.008, 0.005, 0.001]],
  ])('counts follow %j, strictly within the limits', async (sizes, side, low, middle, high, counts) => {
    const boulders = await bouldersOf({ sizes, min_diameter: low, max_diameter: high }, square(side / 2));
    expect(boulders.every(({ diameter }) => diameter >= low && diameter < high)).toBe(true);
    expectCount(boulders.length, (counts[0] - counts[2]) * side ** 2);
    expectCount(boulders.filter(({ diameter }) => diameter >= middle).length, (counts[1] - counts[2]) * side ** 2);
  });

  test('Golombek-Rapp rocks cover what the model says', async () => {
    const boulders = await bouldersOf({ coverage: 0.1, min_diameter: 0.2, max_diameter: 1 }, square(50));
    expectNear(coverOf(boulders, 1e4), 0.1 * (Math.exp(-0.662) - Math.exp(-3.31)), 0.07);
  });

  test('a curve is continued only when asked', async () => {
    const fields = { sizes: { type: 'sp8023_crater' }, min_diameter: 0.4 };
    await expect(bouldersOf(fields, square(1))).rejects.toThrow(/min_diameter: 0.4 m is outside .* extrapolate/);
    const expected = 10 ** -2.282 * (0.4 / 10 ** -0.071) ** (-0.292 / 0.134);
    expectCount((await bouldersOf({ ...fields, extrapolate: true }, square(150))).length, expected * 9e4);
  });
});

describe('patches, clusters and bedrock', () => {
  test('patches raise the mean by that of spread^P', async () => {
    const boulders = await bouldersOf({ ...EVEN, patches: { spread: 5, size: 4 } }, square(80));
    expectCount(boulders.length, 1.44 * 2560, 0.03);
  });

  test.each([
    ['nearest', 1],
    ['nearest', 4],
    ['thomas', 1],
  ])('%s clusters of radius %i gather Golombek-Rapp rocks, and add none of any size', async (model, radius) => {
    const fields = { coverage: 0.1, min_diameter: 0.45, clusters: { share: 0.8, spacing: 8, radius, model } };
    const boulders = await bouldersOf(fields, square(120));
    const scatter = model === 'thomas' ? 0.08 : 0.015;
    expectCount(boulders.length, mars(0.1).cumulative(0.45) * 240 ** 2, scatter);
    expectCount(boulders.filter(({ diameter }) => diameter >= 1).length, 3.0746e-3 * 240 ** 2, scatter);
    const counts = new Array(60 * 60).fill(0);
    for (const { x, y } of boulders) counts[Math.floor(x / 4 + 30) + 60 * Math.floor(y / 4 + 30)]++;
    const mean = boulders.length / counts.length;
    const dispersion = counts.reduce((sum, count) => sum + (count - mean) ** 2, 0) / boulders.length;
    expect(dispersion > 1.5).toBe(radius === 1);
  });

  test.each(Object.entries(SITES).slice(3))('clustered density is true on %s', async (_name, site) => {
    const window = square(40 / site.metresPerUnit, site.x, Math.min(site.y, 60));
    const config = { body: site.body, files: await filesAt(site) };
    const boulders = await bouldersOf({ ...EVEN, clusters: { share: 1, spacing: 6, radius: 1 } }, window, config);
    const { body } = await projectOf({ body: site.body }, config.files);
    expectCount(boulders.length, 0.1 * body.areaM2(window), 0.03);
  });

  test('a gradient of 0.3 is half bedrock, so twice as rocky', async () => {
    const files = { 'dem.tif': await demOf(RAMP, (x) => Math.max(0, 0.3 * x)) };
    const config = { base: { type: 'raster', path: 'dem.tif' }, files };
    const windows = [square(30, -50), square(30, 50)];
    const count = async (fields) => {
      const boulders = await bouldersOf(
        { ...EVEN, exposure: {}, ...fields },
        { ...square(80), minY: -30, maxY: 30 },
        config,
      );
      return windows.map((window) => boulders.filter(isIn(window)).length);
    };
    const [soil, rock] = await count({});
    expectCount(soil, 360);
    expectCount(rock, 720);
    // Under a map, each square keeps the map's own number.
    const mapped = await count({ density_map: { field: { value: 2 } }, bedrock_mean_size: 20 });
    for (const found of mapped) expectCount(found, 720);
  });
});

describe('maps', () => {
  const halves = async (fields, west, east) => {
    const files = { 'map.tif': await demOf(RAMP, (x) => (x < 0 ? west : east)) };
    const boulders = await bouldersOf(fields, square(90), { files });
    return [WEST, EAST].map((window) => boulders.filter(isIn(window)));
  };
  const field = { path: 'map.tif' };

  test('a scale map is reproduced, with patches, and has no say in its voids', async () => {
    const fields = { ...EVEN, density_map: { field }, patches: { spread: 3, size: 3 } };
    const [west, east] = await halves(fields, Number.NaN, 3);
    expectCount(west.length, 0.1 * HALF_M2, 0.03);
    expectCount(east.length, 0.3 * HALF_M2, 0.03);
  });

  test('a count map is reproduced by Golombek-Rapp sizes', async () => {
    const density_map = { field, measure: 'count', min_diameter: 0.3, max_diameter: 0.6, area_unit: 100 };
    const [west, east] = await halves({ density_map, min_diameter: 0.3, max_diameter: 0.6 }, 0, 20);
    expect(west).toEqual([]);
    expectCount(east.length, 0.2 * HALF_M2);
  });

  test('1% of cover from 1 m up is k = 0.157', async () => {
    const density_map = { field: { value: 0.01 }, measure: 'areal_fraction', min_diameter: 1 };
    const boulders = await bouldersOf({ density_map, min_diameter: 0.8 }, square(200));
    expectCount(boulders.length, mars(0.157).cumulative(0.8) * 16e4, 0.01);
    const large = boulders.filter(({ diameter }) => diameter >= 1);
    expectNear(coverOf(large, 16e4), 0.01, 0.12);
  });

  test('a slope map bends the sizes about the reference diameter, and leaves its voids alone', async () => {
    const sizes = { sizes: { type: 'power_law', coefficient: 0.05 }, min_diameter: 0.5, max_diameter: 8 };
    const expectLaw = (boulders, exponent) => {
      for (const from of [0.5, 1, 2]) {
        const found = boulders.filter(({ diameter }) => diameter >= from).length;
        expectCount(found, 0.05 * (from ** -exponent - 8 ** -exponent) * HALF_M2);
      }
    };
    const [west, east] = await halves({ ...sizes, slope_map: { field, max_exponent: 3.5 } }, 1.2, 9);
    expectLaw(west, 1.2);
    expectLaw(east, 3.5);
    const [own, byMean] = await halves({ ...sizes, slope_map: { field, measure: 'mean_diameter' } }, Number.NaN, 1.5);
    expectLaw(own, 2);
    expectLaw(byMean, 3);
    const density_map = { field: { value: 0.1 }, measure: 'count', min_diameter: 0.5 };
    for (const half of await halves({ ...sizes, slope_map: { field }, density_map }, 2.5, 4))
      expectCount(half.length, 0.1 * HALF_M2);
  });

  test('a catalogue stands in for the generated boulders that it is complete for, and moves no other', async () => {
    const manual = [{ x: 50, y: 0, diameter: 1.9, id: 5 }];
    const before = await halves(EVEN, 0, 0);
    const [west, east] = await halves({ ...EVEN, manual, completeness: field }, Infinity, 1.5);
    expect(west).toEqual(before[0]);
    expect(east).toEqual([...before[1].filter(({ diameter }) => diameter < 1.5), expect.objectContaining(manual[0])]);
  });
});

describe('crater blocks', () => {
  const craters = (...manual) => [{ type: 'craters', generate: false, manual }];
  const blocks = { ...EVEN, ejecta_sizes: EVEN.sizes, sizes: { type: 'power_law', coefficient: 1e-12 } };
  const between = (boulders, from, to) =>
    boulders.filter(({ x, y }) => Math.hypot(x, y) >= from && Math.hypot(x, y) < to).length;

  test('are thrown no farther than Bart and Melosh found', () => {
    const radii = (diameter, regolith_thickness) =>
      reachRadii(ejectaSchema.parse({ reach: 99, gravity: 1.62, regolith_thickness }), diameter);
    expect(50 * radii(100, 5)).toBeCloseTo(714.2, 1);
    expect(1000 * radii(2000, 5)).toBeCloseTo(5967, 0);
    expect(radii(5000, 10)).toBeCloseTo(2.8, 2);
  });

  test('ease out from the rim, and do not add where craters overlap', async () => {
    const beneath = craters({ diameter: 160 }, { diameter: 100 });
    const boulders = await bouldersOf({ ...blocks, ejecta: { min_crater_diameter: 100 } }, square(260), { beneath });
    expectCount(between(boulders, 0, 80), 0.1 * Math.PI * 80 ** 2);
    // ∫ S((3 − ρ) / 2) 2πρ dρ from 1 to 3 is 3.2π.
    expectCount(between(boulders, 80, 240), 0.1 * 3.2 * Math.PI * 80 ** 2);
    expect(between(boulders, 240, 999)).toBe(0);
    expect(boulders.every(({ wear }) => wear === 0)).toBe(true);
  });

  test('decay outside the rim and wear away with age, as in synthterrain', async () => {
    const ejecta = { regolith_thickness: 20, profile: 'exponential', aging: 'age', floor_share: 0.2 };
    const beneath = craters({ diameter: 200, age_gyr: 1 }, { x: 900, diameter: 199 });
    const boulders = await bouldersOf({ ...blocks, ejecta }, square(1000), { beneath });
    const rim = 0.1 * 0.75 ** 3 * Math.PI * 100 ** 2;
    expectCount(between(boulders, 0, 100), 0.2 * rim);
    expectCount(between(boulders, 100, 9999), 1.4 * (1.7 - 3.7 * Math.exp(-2 / 0.7)) * rim);
    expect(boulders[0].wear).toBeCloseTo(1 - 0.75 ** 3, 12);
  });

  test("wear away with the crater's freshness", async () => {
    const layers = [...craters({ diameter: 200, age_gyr: 0.3 }), { type: 'boulders', ...blocks }];
    layers[1].ejecta = { min_crater_diameter: 1, min_freshness: 0.2 };
    const terrain = await terrainOf({ layers });
    const t = (terrain.features('craters', square(1), 1)[0].freshness - 0.2) / 0.8;
    expect(t).toBeGreaterThan(0.1);
    expect(t).toBeLessThan(1);
    expectCount(between(terrain.features('boulders', square(100), 0.1), 0, 100), t * t * (3 - 2 * t) * 1000 * Math.PI);
  });

  test('are taken off a map that counts them', async () => {
    const density_map = { field: { value: 0.15 }, measure: 'count', min_diameter: 1 };
    for (const [total, perM2] of [
      [true, 0.15],
      [false, 0.25],
    ]) {
      const fields = { ...blocks, ...EVEN, ejecta: { min_crater_diameter: 1 }, density_map: { ...density_map, total } };
      expectCount(
        (await bouldersOf(fields, square(60), { beneath: craters({ diameter: 100 }) })).length,
        perM2 * 14400,
        0.02,
      );
    }
  });

  test('cost nothing where there are none', async () => {
    const fields = { ...blocks, ejecta: { min_crater_diameter: 1 } };
    // At the rim's density this window would hold forty million.
    const boulders = await bouldersOf(fields, square(10_000), { beneath: craters({ diameter: 20 }) });
    expectCount(boulders.length, 0.1 * 4.2 * Math.PI * 100);
  });
});

test.each([
  [{ max_diameter: 0.1 }, 'max_diameter: must be above min_diameter'],
  [{ qa: -9 }, 'qa: q = qa + qb / coverage must be above 0'],
  [{ coverage: 0.3, patches: { spread: 4 } }, 'coverage: patches, bedrock or a density map raise it to 1.2'],
  [{ ejecta: { regolith_thickness: 2 } }, 'ejecta: needs a craters layer'],
  [{ clusters: { share: 1, radius: 50 } }, 'clusters.radius: must be below spacing'],
  [{ density_map: { field: { value: 0.9 }, measure: 'areal_fraction', min_diameter: 1 } }, 'give at most'],
  [{ slope_map: { min_exponent: 7 } }, 'slope_map.max_exponent: must be above'],
  [{ min_burial: 0.5 }, 'max_burial: must be at least min_burial'],
  [{ side_share: 0.6, end_share: 0.6 }, 'end_share: and side_share'],
  [{ roll_distance: 5 }, 'max_slope: missing'],
  [{ ventifacts: { share: 1, keel_share: 1 } }, 'ventifacts.second_wind_azimuth: missing'],
  [{ fragmentation: { split_wear: 0.6, rubble_wear: 0.5 } }, 'fragmentation.rubble_wear: must be at least split_wear'],
  [{ relief: 'shape', shapes: { styles: [{ weight: 0 }] } }, 'shapes.styles: at least one'],
  [
    { relief: 'shape', shapes: { styles: [{ short_axis: { max: 0.5 } }] } },
    'shapes.styles[0].short_axis.min: must be above 0',
  ],
  [{ relief: 'shape', shape_files: ['rock.fbx'] }, 'shape_files[0]: "rock.fbx" must end in'],
  [{ min_diameter: 1e-7 }, 'over the limit'],
])('refuses %j', async (fields, message) => {
  const terrain = terrainOf({ layers: [{ type: 'boulders', ...fields }] });
  await expect(terrain.then((opened) => opened.features('boulders', square(50), 1e-9))).rejects.toThrow(message);
});
