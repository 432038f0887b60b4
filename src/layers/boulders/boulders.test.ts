import { describe, expect, test } from 'vitest';
import { bouldersOf, expectCount, isIn, only, square } from '../../../test/support/boulders.ts';
import { demOf, filesAt, SITES, terrainOf } from '../../../test/support/sites.ts';

const EVEN = { sizes: { type: 'piecewise_uniform', bands: [{ density: 0.1 }] }, min_diameter: 1, max_diameter: 2 };
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const byId = (boulders) => boulders.toSorted((one, other) => one.id - other.id);

/** One boulder, 2 m wide and 1 m high, of which 0.8 m shows. */
const ROCK = {
  ...only({ diameter: 2 }),
  min_height_ratio: 0.5,
  max_height_ratio: 0.5,
  min_burial: 0.2,
  max_burial: 0.2,
};
const rockWith = (fields) => terrainOf({ layers: [{ type: 'boulders', ...ROCK, ...fields }] });
const volumeOf = async (terrain, pixel_size = 0.02) =>
  (await terrain.grid({ width: 200, height: 200, pixel_size })).heights.reduce((sum, z) => sum + z) * pixel_size ** 2;

test.each(Object.entries(SITES).toSpliced(2, 1))(
  'the same boulders exist in any window and at any spacing on %s',
  async (_, site) => {
    const layer = {
      ...EVEN,
      clusters: { share: 0.5, spacing: 9, radius: 2 },
      exposure: {},
      exposure_spacing: 0.25,
      max_slope: 0.3,
      roll_distance: 4,
    };
    const layers = [
      { type: 'noise', stack: [{ wavelength: 30, amplitude: 6 }] },
      { type: 'boulders', ...layer },
    ];
    const files = await filesAt(site);
    const list = async (window, spacingM) =>
      (await terrainOf({ body: site.body, layers }, files)).features('boulders', window, spacingM);
    const [x, y] = [site.x - 13 / site.metresPerUnit, Math.min(site.y, 80)];
    const inner = { ...square(12 / site.metresPerUnit, x, y), minX: x - (site.y > 80 ? 6 : 12 / site.metresPerUnit) };
    const summary = (boulders) => byId(boulders.filter(isIn(inner))).map(({ ground, ...rest }) => rest);
    const wide = await list({ ...square(20 / site.metresPerUnit, x, y), minX: 2 * inner.minX - x }, 0.1);
    expect(summary(wide).length).toBeGreaterThan(15);
    expect(summary(await list(inner, 0.02))).toEqual(summary(wide));
    expect(summary(await list(inner, 0.7))).toEqual(summary(wide.filter(({ diameter }) => diameter > 1.4)));
  },
);

describe('pose', () => {
  test('is spread as asked, and moves no boulder', async () => {
    const plain = await bouldersOf(EVEN, square(90));
    const posed = await bouldersOf(
      { ...EVEN, side_share: 0.2, end_share: 0.1, max_tilt: 1, burial_by_wear: 1 },
      square(90),
    );
    expect(posed.map(({ x, yaw }) => [x, yaw])).toEqual(plain.map(({ x, yaw }) => [x, yaw]));
    expect(mean(plain.map(({ height, diameter }) => height / diameter))).toBeCloseTo(0.5, 2);
    expect(mean(plain.map(({ burial }) => burial))).toBeCloseTo(0.25, 2);
    expect(mean(plain.map(({ lean }) => lean))).toBeCloseTo(0.13, 2);
    expect(mean(posed.map(({ tilt }) => Math.cos(tilt)))).toBeCloseTo((1 + Math.cos(1)) / 2, 2);
    expectCount(posed.filter(({ rest }) => rest === 1).length, 0.2 * posed.length);
    expectCount(posed.filter(({ rest }) => rest === 2).length, 0.1 * posed.length);
    expect(posed.every(({ burial, wear }) => Math.abs(burial - 0.1 - 0.3 * wear) < 1e-12)).toBe(true);
  });

  test('boulders leave a steep slope, or roll to its foot', async () => {
    const files = {
      'dem.tif': await demOf({ left: -60, top: 99, cell: 1, width: 200, height: 198 }, (x) => Math.max(0, x)),
    };
    const config = { base: { type: 'raster', path: 'dem.tif', resampling: 'bilinear' }, files };
    const window = { minX: -5, maxX: 60, minY: -80, maxY: 80 };
    const stayed = await bouldersOf({ ...EVEN, max_slope: 0.5 }, window, config);
    const rolled = await bouldersOf({ ...EVEN, max_slope: 0.5, roll_distance: 30 }, window, config);
    expect(Math.max(...rolled.map(({ x }) => x))).toBeLessThan(0.2);
    expectCount(stayed.length, 0.1 * 5 * 160);
    expectCount(rolled.length - stayed.length, 0.1 * 29.3 * 160);
  });
});

describe('relief', () => {
  test('a dome has its height and the volume πD²h/6, also when coarsely sampled', async () => {
    const terrain = await rockWith({});
    expect(terrain.heightAt(0, 0, 0.01)).toBeCloseTo(0.8, 4);
    expect(terrain.heightAt(0.6, 0, 0.01)).toBeCloseTo(0.64, 4);
    expect(await volumeOf(terrain)).toBeCloseTo((Math.PI * 4 * 0.8) / 6, 2);
    expect(await volumeOf(terrain, 0.25)).toBeCloseTo((Math.PI * 4 * 0.8) / 6, 1);
  });

  test('fades with the spacing, and rocks do not stack', async () => {
    const terrain = await rockWith(only({ diameter: 2 }, { diameter: 1.8 }));
    expect(terrain.heightAt(0, 0, 0.01)).toBeCloseTo(0.8, 4);
    expect(terrain.heightAt(0, 0, 2 / 3)).toBeCloseTo(0.4, 1);
    expect(terrain.heightAt(0, 0, 1)).toBe(0);
  });

  test('a fillet is level under the rock and falls as a parabola', async () => {
    const terrain = await rockWith({ relief: 'none', fillet: { height_share: 0.5, width_ratio: 0.4 } });
    const heights = [...terrain.heightsAt([0, 0.99, 1.4, 1.81], [0, 0, 0, 0], 0.01)];
    expect(heights).toEqual([0.4, 0.4, 0.1, 0].map((height) => expect.closeTo(height, 9)));
  });

  test('a facet faces the wind, at its angle, and is deeper on a worn rock', async () => {
    const ventifacts = { share: 1, wind_azimuth: Math.PI / 2, min_angle: 0.5, max_angle: 0.5 };
    const terrain = await rockWith({ ventifacts });
    const [{ wear }] = terrain.features('boulders', square(1), 0.01);
    expect(terrain.heightAt(0, wear - 0.9, 0.01)).toBeCloseTo(0.1 * Math.tan(0.5), 9);
    expect(terrain.heightAt(0, 0.95, 0.01)).toBeCloseTo(0.8 * Math.sqrt(1 - 0.95 ** 2), 3);
  });

  test('a shape shows its exposed height, and keeps its bulk at any spacing', async () => {
    const terrain = await rockWith({ relief: 'shape', settle: false, max_lean: 0 });
    const { heights } = await terrain.grid({ width: 150, height: 150, pixel_size: 0.02 });
    expect(Math.abs(Math.max(...heights) - 0.79)).toBeLessThanOrEqual(0.01);
    expect(Math.abs((await volumeOf(terrain, 0.26)) / (await volumeOf(terrain)) - 1)).toBeLessThan(0.15);
  });

  test.each([
    [{ models: { min_diameter: 2 } }, true, false],
    [{ models: { min_diameter: 2 }, relief_range: { models: true } }, true, true],
    [{ models: { min_diameter: 3, min_samples: 20 } }, true, false],
    [{ models: { min_samples: 21 } }, false, true],
    [{ models: { min_diameter: 1, max_diameter: 2 } }, false, true],
    [{ models: { min_diameter: 1, max_samples: 20 } }, false, true],
    [{ relief_range: { min_diameter: 2.1 } }, false, false],
    [{ relief_range: { max_diameter: 2 } }, false, false],
  ])('with %j a boulder of 20 samples is a model: %s, and relief: %s', async (fields, model, isRelief) => {
    const terrain = await rockWith(fields);
    expect(terrain.features('boulders', square(1), 0.1)).toMatchObject([{ model, ground: 0 }]);
    expect(terrain.heightAt(0, 0, 0.1) > 0).toBe(isRelief);
  });
});

test('worn boulders are replaced by their pieces, which scatter', async () => {
  const fragmentation = { min_diameter: 1.2, split_wear: 0.4, rubble_wear: 0.7, min_pieces: 3, max_pieces: 4 };
  const whole = await bouldersOf(EVEN, square(20));
  const all = await bouldersOf({ ...EVEN, fragmentation, shapes: { subdivisions: 1 } }, square(24));
  const apart = { cracked: [], rubble: [] };
  expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
  for (const boulder of whole) {
    const pieces = all.filter(({ parent }) => parent === boulder.id);
    const breaks = boulder.diameter >= 1.2 && boulder.wear >= 0.4;
    expect(all.some(({ id }) => id === boulder.id)).toBe(!breaks);
    expect(breaks ? [3, 4] : [0]).toContain(pieces.length);
    for (const { x, y, diameter } of pieces) {
      expect(diameter).toBeLessThanOrEqual(boulder.diameter);
      const kind = boulder.wear < 0.7 ? 'cracked' : boulder.wear > 0.9 && 'rubble';
      apart[kind]?.push(Math.hypot(x - boulder.x, y - boulder.y) / boulder.diameter);
    }
  }
  expect(mean(apart.cracked)).toBeLessThan(0.3);
  expect(mean(apart.rubble) - mean(apart.cracked)).toBeCloseTo(0.6 * 0.75 * (5 / 6), 1);
});
