import { expect, test } from 'vitest';
import { differences, groundOf, most, survey, transect } from '../../../test/support/layers.ts';
import { MOON } from '../../../test/support/sites.ts';

/** A lone dome 1 m across and 0.4 m high. */
const BOULDER = {
  type: 'boulders',
  coverage: 1e-6,
  manual: [{ x: 0, y: 0, diameter: 1 }],
  min_height_ratio: 0.4,
  max_height_ratio: 0.4,
  min_burial: 0,
  max_burial: 0,
};
const shadow = (config) => ({ type: 'sand_shadow', wind_azimuth: Math.PI / 2, ...config });
const ALONG_WIND = { from: [0, -1], azimuth: Math.PI / 2, step: 0.002, count: 1500 };

test.each([{ type: 'plane' }, MOON])(
  'a tail is 0.312 m deep at the boulder, 1.1 m long and a boulder wide on a $type',
  async (body) => {
    const ground = await groundOf([BOULDER, shadow()], { body });
    const places = [
      [0, 0.5],
      [0, 1.05],
      [0.125, 1.05],
      [0, 1.601],
      [0.251, 1.05],
      [0, -0.6],
    ];
    const { heights, sand } = survey(
      ground,
      places.length,
      (i) => places[i].map((metres) => metres / ground.body.metresPerUnit),
      0.001,
    );
    for (const [i, expected] of [0.312, 0.156, 0.078, 0, 0, 0].entries()) expect(heights[i]).toBeCloseTo(expected, 2);
    expect(sand).toEqual([1, 1, 1, 0, 0, 0]);
  },
);

test('the tail meets the rock without a wall or a moat, and leaves its top bare', async () => {
  const { heights, sand } = transect(await groundOf([BOULDER, shadow()]), ALONG_WIND);
  expect(most(heights)).toBeCloseTo(0.4, 3);
  expect(sand[500]).toBe(0);
  const lee = differences(heights.slice(500));
  expect(most(lee)).toBeLessThan(1e-6);
  expect(most(lee.map(Math.abs))).toBeLessThan(0.002);
});

test('a tail is no higher than its boulder, and small boulders have none', async () => {
  const depthOf = async (config) => transect(await groundOf([BOULDER, shadow(config)]), ALONG_WIND).heights[1025];
  expect(await depthOf({ flank_angle: 1.2 })).toBeCloseTo(0.2, 3);
  expect(await depthOf({ min_diameter: 1 })).toBeCloseTo(0.156, 3);
  expect(await depthOf({ min_diameter: 1.01 })).toBe(0);
});

test('sand half as deep as cover_thickness hides half the ground', async () => {
  const { sand } = transect(await groundOf([BOULDER, shadow({ cover_thickness: 0.3124 })]), ALONG_WIND);
  expect(sand[1025]).toBeCloseTo(0.5, 3);
});

test('tails are the same inside a region, which blends their sand', async () => {
  const inCircle = { type: 'region', shape: { type: 'circle', radius: 0.8 }, feather: 0.5, layer: shadow() };
  const [whole, kept] = await Promise.all(
    [shadow(), inCircle].map(async (layer) => transect(await groundOf([BOULDER, layer]), ALONG_WIND)),
  );
  expect(kept.heights.slice(200, 890)).toEqual(whole.heights.slice(200, 890));
  expect(kept.sand[1025]).toBeCloseTo(0.5, 5);
  expect(kept.soil[1025]).toBeCloseTo(0.5, 5);
});

test('without boulders before it, it is refused', () =>
  expect(groundOf([shadow(), BOULDER])).rejects.toThrow(/layers\[0\]: needs a boulders layer before it/));
