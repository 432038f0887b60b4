import { expect, test } from 'vitest';
import { mean } from '../../../test/support/layers.ts';
import { MOON, terrainOf } from '../../../test/support/sites.ts';

async function heightsOf(...stack) {
  const terrain = await terrainOf({
    layers: [
      { type: 'scale', offset: 1000 },
      { type: 'noise', stack },
    ],
  });
  return (await terrain.grid({ width: 40, height: 40, pixel_size: 90 })).heights.map((height) => height - 1000);
}

const expectClose = (actual, expected) =>
  expect(Math.max(...actual.map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(1e-4);

test.each([
  ['add', (a, b) => a + b],
  ['max', Math.max],
  ['min', Math.min],
  ['mask', (a, b) => (a * (b / 40 + 1)) / 2],
])('%s blends within the stack, and leaves the ground beneath alone', async (blend, formula) => {
  const second = { seed: 1, amplitude: 40, wavelength: 500, blend };
  const [a, b] = [await heightsOf({}), await heightsOf({ enabled: false }, second)];
  expectClose(
    await heightsOf({}, second),
    a.map((value, i) => formula(value, b[i])),
  );
});

test('hurst stands in for the gain', async () => {
  expectClose(await heightsOf({ lacunarity: 4, hurst: 1 }), await heightsOf({ lacunarity: 4, gain: 0.25 }));
});

test('a warp moves the pattern no farther than its amplitude', async () => {
  const [plain, warped] = [await heightsOf({ octaves: 1 }), await heightsOf({ octaves: 1, warp_amplitude: 10 })];
  const change = Math.max(...plain.map((value, i) => Math.abs(value - warped[i])));
  // The steepest that this noise gets is about 0.3.
  expect(change).toBeGreaterThan(0.3);
  expect(change).toBeLessThan(0.3 * 10 * Math.SQRT2);
});

test('on a body it has one height at each pole and along the date line', async () => {
  const terrain = await terrainOf({ body: MOON, layers: [{ type: 'noise', stack: [{ warp_amplitude: 200 }] }] });
  expect(terrain.heightAt(180, 12, 1)).toBeCloseTo(terrain.heightAt(-180, 12, 1), 4);
  expect(terrain.heightAt(10, 90, 1)).toBeCloseTo(terrain.heightAt(-130, 90, 1), 4);
});

test.each([
  { basis: 'simplex' },
  { fractal: 'ridged' },
  { fractal: 'billow', basis: 'value' },
  { fractal: 'hybrid_multifractal', wavelength: 200, octaves: 7, gain: 0.9 },
  { basis: 'worley_f2', warp_amplitude: 3, warp_wavelength: 5 },
])('%j on a coarse grid is near the mean of the fine ground in each cell', async (entry) => {
  const [side, cell] = [16, 16];
  const gridOf = async (more, width) => {
    const stack = [{ wavelength: 8, amplitude: 10, octaves: 3, ...entry, ...more }];
    const terrain = await terrainOf({ layers: [{ type: 'noise', stack }] });
    return (await terrain.grid({ width, height: width, pixel_size: (side * cell) / width })).heights;
  };
  const unfaded = { fade: { start_samples: 0, end_samples: 1e-9 } };
  const means = new Float64Array(side * side);
  for (const [i, height] of (await gridOf(unfaded, side * cell)).entries())
    means[Math.floor(i / (side * cell * cell)) * side + Math.floor((i % (side * cell)) / cell)] += height / cell ** 2;
  const errorsOf = async (more) => [...(await gridOf(more, side))].map((height, i) => height - means[i]);
  const rms = (errors) => Math.sqrt(mean(errors.map((error) => error * error)));
  const [faded, aliased] = [await errorsOf({}), await errorsOf(unfaded)];
  expect(Math.abs(mean(faded))).toBeLessThan(0.25);
  expect(rms(faded)).toBeLessThan((entry.wavelength ? 1 : 0.5) * rms(aliased));
});
