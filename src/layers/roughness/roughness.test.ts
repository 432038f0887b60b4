import { expect, test } from 'vitest';
import { MOON, terrainOf } from '../../../test/support/sites.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { perlinStructure } from './structure.ts';

test.each([
  [2, [0.78e-6, 0.003, 0.0443, 0.2146, 0.186]],
  [3, [0.5e-6, 0.0019, 0.0283, 0.1543, 0.145]],
])("Perlin noise's structure function in %i dimensions matches values measured by sampling", (dimensions, measured) => {
  [0.001, 1 / 16, 1 / 4, 1, 5].forEach((lag, i) => {
    expect(Math.abs(perlinStructure(lag, dimensions) / measured[i] - 1)).toBeLessThan(0.025);
  });
});

async function rmsSlope(config, baselineM, spacingM, metresPerUnit = 1) {
  const terrain = await terrainOf(config);
  const draws = (name) => Array.from({ length: 8000 }, (_, i) => uniform(mix(name, i)));
  const [xs, ys] = [1, 2].map((name) => draws(name).map((share) => (share * 2000) / metresPerUnit));
  const angles = draws(3).map((share) => 2 * Math.PI * share);
  const moved = (values, along) => values.map((value, i) => value + (baselineM * along(angles[i])) / metresPerUnit);
  const [from, to] = [
    terrain.heightsAt(xs, ys, spacingM),
    terrain.heightsAt(moved(xs, Math.cos), moved(ys, Math.sin), spacingM),
  ];
  return Math.sqrt(from.reduce((sum, height, i) => sum + (to[i] - height) ** 2, 0) / from.length) / baselineM;
}

test('the RMS slope is the one asked for, on a plane and on a sphere', async () => {
  const layers = [{ type: 'roughness', rms_slope: 0.2, baseline: 0.5 }];
  expect(await rmsSlope({ layers }, 0.5, 0.001)).toBeCloseTo(0.2, 2);
  expect(await rmsSlope({ layers, body: MOON }, 0.5, 0.001, 30_323.35)).toBeCloseTo(0.2, 2);
});

test('slope falls with the baseline by the Hurst exponent', async () => {
  const config = { layers: [{ type: 'roughness', hurst: 0.5, max_wavelength: 128, min_wavelength: 0.001 }] };
  const ratio = (await rmsSlope(config, 1.6, 1e-4)) / (await rmsSlope(config, 0.1, 1e-4));
  expect(Math.log(ratio) / Math.log(16)).toBeCloseTo(-0.5, 1);
});

test('a grid too coarse for the longest octave gets none', async () => {
  expect(await rmsSlope({ layers: [{ type: 'roughness' }] }, 2, 2)).toBe(0);
});

test.each([
  [5, 'must be at most max_wavelength'],
  [1e-15, 'is more than 40 octaves'],
])('refuses a min_wavelength of %f', async (min_wavelength, message) => {
  await expect(terrainOf({ layers: [{ type: 'roughness', min_wavelength }] })).rejects.toThrow(
    `layers[0].min_wavelength: ${message}`,
  );
});
