import { describe, expect, test } from 'vitest';
import { demOf, MOON, terrainOf } from '../../../test/support/sites.ts';

const NOWHERE = { minX: 0, minY: 0, maxX: 0, maxY: 0 };
const placed = (manual, layer = {}) => ({ type: 'craters', generate: false, manual, ...layer });

async function single(diameter, layer, age_gyr = 0) {
  const terrain = await terrainOf({ layers: [placed([{ diameter, age_gyr }], layer)] });
  return {
    at: (x) => terrain.heightAt((x * diameter) / 2, 0, 0.01),
    listed: terrain.features('craters', NOWHERE, 0.01)[0],
  };
}

test.each([
  ['lunar', 2906, 917, 477, 2502],
  ['mars', 1906, 348, 227, 4445],
])(
  'a complex %s crater of 30 km has its published depth, rim, floor and peak',
  async (morphometry, depth, rim, peak, peakRadius) => {
    const { at, listed } = await single(30_000, { morphometry, profile: { type: 'complex' } });
    const floor = at(0.43);
    expect([at(1), at(1) - floor, at(0) - floor].map(Math.round)).toEqual([rim, depth, peak]);
    expect((at(peakRadius / 30_000) - floor) / peak).toBeCloseTo(0.5625, 2);
    expect([at(0.35) - floor, at(3), at(3.1)].map((height) => Math.abs(height) < 1e-9)).toEqual([true, true, true]);
    expect(at(0.45)).toBeGreaterThan(floor);
    expect(listed).toMatchObject({ complex: true, manual: true, freshness: 1 });
    expect([listed.floor_depth, listed.rim_height].map(Math.round)).toEqual([Math.round(-floor), rim]);
  },
);

test('small Martian craters are capped, and simple below 7 km', async () => {
  const { listed } = await single(100, { morphometry: 'mars', profile: { type: 'complex' } });
  expect([listed.depth_ratio, listed.rim_height, listed.complex]).toEqual([
    expect.closeTo(0.23),
    expect.closeTo(3),
    false,
  ]);
});

test('a worn crater has no step anywhere, and stays at the cutoff past its lifetime', async () => {
  const { at, listed } = await single(100, {}, 7);
  expect(listed.depth_ratio).toBeCloseTo(0.04, 12);
  for (let x = 0; x < 2.2; x += 0.002) expect(Math.abs(at(x + 0.002) - at(x))).toBeLessThan(0.04);
});

describe('diffusion', () => {
  const worn = (diameter, tau, layer = {}) =>
    single(
      diameter,
      { ...layer, degradation: { type: 'diffusion', diffusivity: 'power_law' } },
      (tau * diameter ** 2) / 1000,
    );

  test.each([
    [8, 0.0248],
    [50, 0.0375],
    [500, 0.0755],
  ])('wears a %i m crater to a depth ratio of 0.04 at τ = %f', async (diameter, tau) => {
    expect((await worn(diameter, tau)).listed.depth_ratio).toBeCloseTo(0.04, 3);
  });

  test('leaves a fresh crater exactly as it is', async () => {
    const [fresh, diffused] = [await single(60, { degradation: { type: 'none' } }), await worn(60, 0)];
    for (const x of [0, 0.5, 1, 1.01, 1.9]) expect(diffused.at(x)).toBe(fresh.at(x));
  });

  test('conserves volume, also between the sizes that are solved for', async () => {
    const layer = { morphometry: 'mars', profile: { type: 'complex' } };
    const volume = ({ at }) =>
      Array.from({ length: 1500 }, (_, i) => (i + 0.5) / 500).reduce((sum, x) => sum + x * at(x), 0);
    expect(volume(await worn(23_456, 0.002, layer)) / volume(await worn(23_456, 0, layer))).toBeCloseTo(1, 1.5);
  });

  test.each([
    ['fassett_thomson_2014', 3, 16_500],
    ['fassett_thomson_2014_calibration', 3, 16_436.5],
    ['fassett_2022_hartmann', 2, 2000 * 3.6 * 0.5 ** 0.87],
    ['fassett_2022_trask', 2, 2000 * 3.1 * 0.5 ** 1.05],
    ['matched', 2, 2000 * 3.6 * 0.5 ** 0.87],
  ])('%s gives its published κt', async (diffusivity, age, kappaT) => {
    const { listed } = await single(500, { degradation: { type: 'diffusion', diffusivity } }, age);
    expect(listed.depth_ratio).toBeCloseTo((await worn(500, kappaT / 500 ** 2)).listed.depth_ratio, 6);
  });
});

test('a crater fades between two and four samples across', async () => {
  const terrain = await terrainOf({ layers: [placed([{ diameter: 12 }])] });
  const depths = [6, 4, 3, 0.1].map((spacingM) => terrain.heightAt(0, 0, spacingM) / terrain.heightAt(0, 0, 1));
  expect(depths).toEqual([-0, 0.5, 1, 1]);
  expect(terrain.features('craters', NOWHERE, 6)).toEqual([]);
});

test('on a sphere, distance is along the great circle, across the pole too', async () => {
  const layers = [placed([{ x: 30, y: 85, diameter: 1e6 }], { profile: { type: 'complex' } })];
  const sphere = await terrainOf({ body: MOON, layers });
  const { at } = await single(1e6, { profile: { type: 'complex' } });
  for (const degrees of [8, 16, 30]) {
    const expected = at((degrees * Math.PI * MOON.radius) / 180 / 5e5);
    expect(sphere.heightAt(30, 85 - degrees, 100)).toBeCloseTo(expected, 5);
    expect(sphere.heightAt(-150, 95 - degrees, 100)).toBeCloseTo(expected, 5);
  }
});

describe('datums', () => {
  const slope = (x, y) => 100 + 0.2 * x - 0.1 * y;
  const ripple = (x) => Math.cos(x / 1.7);
  async function over(ground, manual, apply) {
    const dem = await demOf({ left: -150, top: 150, cell: 0.5, width: 600, height: 600 }, ground);
    const terrain = await terrainOf(
      { base: { type: 'raster', path: 'dem.tif' }, layers: [placed(manual, { apply })] },
      { 'dem.tif': dem },
    );
    return (x, y, spacingM = 0.5) => terrain.heightAt(x, y, spacingM);
  }
  const bowl = async (x, y) => (await single(100)).at(Math.hypot(x, y) / 50);

  test.each([
    ['none', slope(20, 10)],
    ['plane', slope(20, 10)],
    ['mean_height', 100],
    ['centre_height', 100],
  ])('%s on a slope', async (datum, expected) => {
    const height = await over(slope, [{ diameter: 100 }], { datum });
    expect(height(20, 10)).toBeCloseTo(expected + (await bowl(20, 10)), 4);
    expect(height(70, 0)).toBeCloseTo(slope(70, 0) + (await bowl(70, 0)), 4);
  });

  test('older relief is replaced by the stated share, and by half at the middle of the blend', async () => {
    const height = await over(ripple, [{ diameter: 100 }], { datum: 'centre_height', interior_replacement: 0.6 });
    expect(height(5, 0)).toBeCloseTo(0.4 * ripple(5) + 0.6 + (await bowl(5, 0)), 2);
    expect(height(50, 0)).toBeCloseTo(0.7 * ripple(50) + 0.3 + (await bowl(50, 0)), 2);
  });

  test('the later crater erases the earlier, in the order asked for', async () => {
    const manual = [
      { diameter: 100, age_gyr: 0 },
      { x: 20, diameter: 8, age_gyr: 0.1 },
    ];
    const [byAge, bySize] = await Promise.all(
      ['oldest_first', 'largest_first'].map((order) => over(() => 0, manual, { datum: 'plane', order })),
    );
    expect(byAge(20, 0)).toBeCloseTo(await bowl(20, 0), 1);
    expect(bySize(20, 0)).toBeLessThan((await bowl(20, 0)) - 0.3);
  });

  test('a crater inside a larger one sits on its floor, not on the hill that the larger one erased', async () => {
    const hill = (x, y) => 9 * Math.exp(-(x * x + y * y) / 200);
    const large = { diameter: 100, age_gyr: 0.2 };
    const [alone, both] = await Promise.all(
      [[large], [large, { diameter: 8 }]].map((manual) => over(hill, manual, { datum: 'plane' })),
    );
    expect(both(0, 0) - alone(0, 0)).toBeCloseTo((await single(8)).at(0), 0.6);
  });

  test('a crater on a plane slope tilts with it exactly, however few samples wide it is', async () => {
    const [tilted, level] = await Promise.all(
      [slope, () => 0].map((ground) => over(ground, [{ diameter: 10 }], { datum: 'plane' })),
    );
    for (const spacingM of [0.5, 2, 3])
      expect(tilted(2, 1, spacingM) - level(2, 1, spacingM)).toBeCloseTo(slope(2, 1), 4);
  });

  test('a datum is the same at every spacing, and is fitted around voids', async () => {
    const height = await over((x, y) => (x > 10 ? Number.NaN : slope(x, y) + ripple(y)), [{ diameter: 100 }], {
      datum: 'plane',
    });
    expect(height(-20, 0, 10)).toBe(height(-20, 0, 0.1));
    expect(height(-20, 0)).toBeCloseTo(slope(-20, 0) + (await bowl(20, 0)), 0);
    expect(height(20, 0)).toBeNaN();
  });
});
