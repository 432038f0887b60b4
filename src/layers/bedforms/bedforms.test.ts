import { expect, test } from 'vitest';
import {
  differences,
  groundOf,
  groundOver,
  least,
  mean,
  most,
  peaksOf,
  runsOf,
  square,
  survey,
  transect,
} from '../../../test/support/layers.ts';
import { MOON } from '../../../test/support/sites.ts';

const bedforms = (config, more) => groundOf([{ type: 'bedforms', ...config }], more);

test.each([0.1, 0.5, 0.9])('patches take %f of the ground, on a plane and a globe', async (cover) => {
  for (const [body, step] of [
    [{ type: 'plane' }, 41],
    [MOON, 41 / 30_323],
  ]) {
    const { sand, heights } = square(await bedforms({ cover, wavelength: 50 }, { body }), 100, step, 10);
    expect(Math.abs(mean(sand.map((share) => Number(share > 0))) - cover)).toBeLessThan(0.04);
    expect(least(heights)).toBe(0);
  }
});

test('crests have the wavelength, height and lee asked for, across the wind', async () => {
  const ground = await bedforms({
    cover: 0.15,
    wavelength: 2,
    height: 0.2,
    lee_fraction: 0.272,
    sinuosity: 0,
    wind_azimuth: 1,
  });
  const { heights, sand } = transect(ground, { azimuth: 1, step: 0.08, count: 65_000 });
  const peaks = peaksOf(heights).filter((peak) => sand[peak] === 1);
  expect(peaks.length).toBeGreaterThan(50);
  const gaps = differences(peaks).filter((gap) => gap < 40);
  expect(Math.abs((mean(gaps) * 0.08) / 2 - 1)).toBeLessThan(0.1);
  expect(mean(peaks.map((peak) => heights[peak])) / (mean(gaps) * 0.08)).toBeCloseTo(0.1, 2);
  // The steepest gradient is π · height / (2 · wavelength · lee_fraction), whatever a patch's scale: here 30°.
  const steepest = peaks.map((peak) => -least(differences(heights.slice(peak, peak + 10))) / 0.08);
  expect(mean(steepest)).toBeCloseTo(Math.tan(Math.PI / 6), 1);
});

test('overlapping, forking patches keep the wavelength and leave no step', async () => {
  const ground = await bedforms({ cover: 0.9, field_size: 30, azimuth_spread: 0.3 });
  const { heights, sand } = transect(ground, { step: 0.02, count: 50_000 });
  expect(most(differences(heights).map(Math.abs))).toBeLessThan(0.04);
  expect(most(heights)).toBeLessThanOrEqual(0.12);
  const crests = runsOf(
    heights.filter((_, i) => sand[i] === 1),
    (z) => z > 0.05,
  ).length;
  expect(Math.abs((sand.filter((share) => share === 1).length * 0.02) / crests - 1)).toBeLessThan(0.1);
});

test('patches keep off bare slopes', async () => {
  const layer = { type: 'bedforms', cover: 0.9, field_size: 20, exposure: {} };
  const ground = await groundOver((x) => Math.max(0, x), [layer], { cell: 4 });
  const sandAt = (x) => mean(survey(ground, 300, (i) => [x, i - 150], 1).sand);
  expect(sandAt(-100)).toBeGreaterThan(0.6);
  expect(sandAt(100)).toBe(0);
});

test('patches too small for the spacing are flat, but as sandy', async () => {
  const ground = await bedforms({ cover: 0.5 });
  const [fine, coarse] = [10, 1000].map((spacing) => square(ground, 120, 43, spacing));
  expect(most(coarse.heights)).toBe(0);
  expect(Math.abs(mean(coarse.sand) - mean(fine.sand))).toBeLessThan(0.03);
});

test('exposure sees only the relief that its own spacing resolves', async () => {
  const crags = { type: 'roughness', rms_slope: 2, baseline: 5, max_wavelength: 16, min_wavelength: 16 };
  const sandAt = async (exposure_spacing) =>
    mean(
      square(
        await groundOf([crags, { type: 'bedforms', cover: 0.9, field_size: 20, exposure: {}, exposure_spacing }]),
        30,
        9,
        1,
      ).sand,
    );
  expect(await sandAt(1)).toBeLessThan(0.5);
  expect(await sandAt(10)).toBeGreaterThan(0.7);
});
