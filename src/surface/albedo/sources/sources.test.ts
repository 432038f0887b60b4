import { expect, test } from 'vitest';
import { demOf } from '../../../../test/support/sites.ts';
import { meanOf, surfaceOf } from '../../../../test/support/surfaces.ts';
import { mix, normal } from '../../../core/math/hash.ts';

test.each([
  [0, [0.8, 0.4, 0.4]],
  [30, [0.8, 0.6, 0.4]],
  [150, [0.4, 0.8, 0.6]],
  [-90, [0.6, 0.4, 0.8]],
  [690, [0.8, 0.4, 0.6]],
])('a hue of %i degrees is on the hexcone', async (hue, colour) => {
  const { at } = await surfaceOf({
    albedo: { source: { type: 'synthetic', rgb: true, hue, saturation: 0.5, value: 0.8 } },
  });
  expect(at([[0, 0]]).map(([value]) => Number(value.toFixed(9)))).toEqual(colour);
});

test('value noise is relative, and stays within 0 and 1', async () => {
  const source = (value, amplitude) => ({
    type: 'synthetic',
    value,
    value_noise: [{ wavelength: 9, amplitude, octaves: 1 }],
  });
  const over = async (...values) =>
    (await surfaceOf({ albedo: { source: source(...values) } })).over({ width: 60, height: 60 }).bands[0];
  const [dark, light, wild] = [await over(0.1, 0.5), await over(0.2, 0.5), await over(0.5, 9)];
  expect(light).toEqual(dark.map((value) => 2 * value));
  expect([Math.min(...wild), Math.max(...wild)]).toEqual([0, 1]);
});

const MAP = { left: -8000, top: 8000, cell: 100, width: 160, height: 160 };
const mapped = async (valueAt, source = {}) =>
  surfaceOf(
    { albedo: { source: { type: 'raster', path: 'map.tif', ...source } } },
    { 'map.tif': await demOf(MAP, valueAt) },
  );

/** The RMS of the logarithm of what detail multiplies the map by. */
async function detailRms(valueAt, detail) {
  const region = { width: 500, height: 500, pixel_size: 5 };
  const [plain, detailed] = await Promise.all(
    [{ enabled: false }, detail].map((each) => mapped(valueAt, { detail: each })),
  );
  const [before] = plain.over(region).bands;
  return Math.sqrt(meanOf(detailed.over(region).bands[0].map((value, i) => Math.log(value / before[i]) ** 2)));
}

test.each([
  ['white noise, whose H is 0', (x, y) => 0.1 * Math.exp(0.05 * normal(mix(mix(1, x), y))), {}, 0.05 * Math.SQRT2],
  [
    'the same with H given',
    (x, y) => 0.1 * Math.exp(0.05 * normal(mix(mix(1, x), y))),
    { hurst: 0.5 },
    0.05 * Math.sqrt(0.75),
  ],
  ['a ramp, whose H is 1', (x) => 0.1 * Math.exp(x * 1e-4), { scale: 3 }, 3 * 0.005 * Math.sqrt(5 / 16)],
])('two octaves of detail continue %s', async (_, valueAt, detail, rms) => {
  expect((await detailRms(valueAt, { octaves: 2, ...detail })) / rms).toBeCloseTo(1, 1);
});

test('a constant map is scaled, gets no detail, and has no value outside', async () => {
  const { at } = await mapped(() => 50, { scale: 0.002, offset: 0.05, bands: [0, 0, 0] });
  for (const [inside, outside] of at([
    [12, 34],
    [9000, 0],
  ])) {
    expect(inside).toBeCloseTo(0.15, 12);
    expect(outside).toBeNaN();
  }
});

test.each([
  [[0, 0], /albedo.source.bands: must name one band or three, not 2/],
  [[0, 0, 2], /albedo.source.bands\[2\]: map.tif has 1 band/],
])('refuses bands %j', async (bands, message) => {
  await expect(mapped(() => 1, { bands })).rejects.toThrow(message);
});
