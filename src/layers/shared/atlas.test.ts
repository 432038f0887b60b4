import { describe, expect, test } from 'vitest';
import { differences, groundOf, least, mean, most, peaksOf, runsOf, survey } from '../../../test/support/layers.ts';
import { MOON } from '../../../test/support/sites.ts';
import { Frame } from '../../terrain/bodies/body.ts';

const EGG = { type: 'ellipsoid', radii: [9000, 6000, 5000] };
const RIDGES = { type: 'dunes', shape: 'transverse', wavelength: 40, height: 3, sinuosity: 0, defects: 0 };
const BARCHANS = { type: 'dunes', width: 20, min_width: 5, spacing: 30, density: 1 };
const RIPPLED = { ...RIDGES, ripples: { wavelength: 2, height: 0.2, interdune_cover: 1 }, grainflows: { cover: 1 } };
const PLATES = { type: 'pavement', plate_size: 3, crack_width: 0.4, crack_depth: 0.2 };
const BEDS = { type: 'strata', dip: 0.1, dip_azimuth: 1, bed_thickness: 1 };

/** A survey through a place, along a line that is an angle anticlockwise from east there. */
function across(ground, [x, y], azimuth, step, count) {
  const [frame, place] = [new Frame(), new Float64Array(2)];
  ground.body.setFrame(x, y, frame);
  const placeAt = (i) => {
    const along = (i - count / 2) * step;
    ground.body.move(frame, along * Math.cos(azimuth), along * Math.sin(azimuth), place);
    return place;
  };
  return survey(ground, count, placeAt, step);
}

describe.each([[[137, -5]], [[-180, 47]], [[291, -71]], [[-62, 86]], [[0, 90]], [[0, -90]]])('at %j', (place) => {
  test('ridges have their height and spacing, and face the wind', async () => {
    const { heights } = across(await groundOf([{ ...RIDGES, wind_azimuth: 1 }], { body: MOON }), place, 1, 0.2, 2000);
    expect(most(heights) - least(heights)).toBeCloseTo(3, 1);
    expect(Math.abs((0.2 * mean(differences(peaksOf(heights)))) / 40 - 1)).toBeLessThan(0.025);
    expect(least(differences(heights)) / 0.2).toBeCloseTo(-Math.tan(0.5585), 1);
  });

  test('dipping beds crop out on level ground as far apart as their dip puts them', async () => {
    const ground = await groundOf([{ ...BEDS, thickness_variation: 0 }], { body: MOON });
    const widths = runsOf(across(ground, place, 1, 0.05, 2000).bedrock, (share) => share > 0.5);
    expect(Math.abs((0.05 * mean(widths)) / (0.3 / Math.tan(0.1)) - 1)).toBeLessThan(0.025);
  });
});

/** Where three or four patches meet, the last at the edge of a cap on the Moon. */
const CORNERS = [
  [11.25, 11.25],
  [-174.375, -56.25],
  [95.625, 88.75],
];

test.each([
  ['ridges', RIPPLED, 0.25, 2.5, 1.2],
  ['barchans', BARCHANS, 0.1, 1, 0.9],
  ['pavement', PLATES, 0.01, 0.15, 4],
  ['strata', BEDS, 0.05, 0.3, 0.5],
])('%s cross joins whole and with no step, in any batch', async (_name, layer, step, leastReliefM, steepest) => {
  for (const body of [MOON, EGG]) {
    const ground = await groundOf([layer], { body });
    for (const corner of CORNERS) {
      const { heights } = across(ground, corner, 0.6, step, 3000);
      expect(most(heights) - least(heights)).toBeGreaterThan(leastReliefM);
      expect(most(differences(heights).map(Math.abs)) / step).toBeLessThan(steepest);
      expect(survey(ground, 1, () => corner, step).heights[0]).toBeCloseTo(heights[1500], 4);
    }
  }
});

test('a join has as much sand in barchans as open ground', async () => {
  const ground = await groundOf([BARCHANS], { body: MOON });
  const sandAlong = (x) => mean(survey(ground, 6000, (i) => [x, 20 + i / 5000], 2).heights);
  expect(Math.abs(sandAlong(39.375) / sandAlong(41) - 1)).toBeLessThan(0.1);
});

test('near 0°, 0° the pattern is that of an anchor there', async () => {
  const [free, anchored] = await Promise.all(
    [{}, { anchor_x: 0 }].map((anchor) => groundOf([{ ...PLATES, ...anchor }], { body: MOON })),
  );
  expect(across(free, [9, -10], 0, 0.05, 500)).toEqual(across(anchored, [9, -10], 0, 0.05, 500));
});
