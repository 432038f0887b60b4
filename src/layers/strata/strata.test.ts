import { expect, test } from 'vitest';
import {
  differences,
  groundOf,
  groundOver,
  least,
  mean,
  most,
  runsOf,
  transect,
} from '../../../test/support/layers.ts';

const EVEN = { type: 'strata', thickness_variation: 0 };
const onRamp = async (config) =>
  transect(await groundOver((x) => x, [{ ...EVEN, ...config }], { cell: 16, side: 64 }), {
    from: [-300, 0],
    step: 0.01,
    count: 60_000,
  });

test('halfway up a 2 m bed the ground is lowered by 0.875 m', async () => {
  const lowered = async (offset, config) =>
    transect(
      await groundOf([
        { type: 'scale', offset },
        { ...EVEN, ...config },
      ]),
      { step: 1, count: 1 },
    ).heights[0] - offset;
  expect(await lowered(1)).toBeCloseTo(-0.875, 6);
  expect(await lowered(-7, { strength: 0.4 })).toBeCloseTo(-0.35, 6);
  expect(await lowered(1, { hard_share: 0, soft_sharpness: 2 })).toBeCloseTo(-0.5, 6);
});

test('beds on a ramp have the thickness, variation and cliffs asked for', async () => {
  const { heights, bedrock } = await onRamp({ bed_thickness: 3, thickness_variation: 0.4 });
  const tops = differences(bedrock).flatMap((change, i) => (change < -0.5 ? [heights[i + 1]] : []));
  const thicknesses = differences(tops);
  expect(mean(thicknesses)).toBeCloseTo(3, 1);
  expect(least(thicknesses)).toBeGreaterThan(3 * 0.6);
  expect(most(thicknesses)).toBeLessThan(3 * 1.4);
  expect(most(thicknesses) - least(thicknesses)).toBeGreaterThan(1.8);
  expect(most(differences(heights)) / 0.01).toBeCloseTo(4, 1);
  expect(least(differences(heights))).toBeGreaterThan(-1e-6);
  expect(mean(bedrock)).toBeCloseTo(0.3, 2);
});

test('only hard beds show bedrock', async () => {
  expect(runsOf((await onRamp({ hard_share: 0.4 })).bedrock, (share) => share > 0.5).length / 300).toBeCloseTo(0.4, 1);
});

test('benches cut into level ground slope at the dip, toward its azimuth', async () => {
  const ground = await groundOf([{ ...EVEN, dip: 0.2, dip_azimuth: 2, sharpness: 12 }]);
  const down = transect(ground, { azimuth: 2, step: 0.01, count: 10_000 });
  expect(Math.atan(-least(differences(down.heights)) / 0.01)).toBeCloseTo(0.2, 4);
  expect(mean(runsOf(down.bedrock, (share) => share > 0.5)) * 0.01).toBeCloseTo((0.3 * 2) / Math.tan(0.2), 1);
  const along = transect(ground, { from: [3, 0], azimuth: 2 + Math.PI / 2, step: 1, count: 100 }).heights;
  expect(most(along) - least(along)).toBeLessThan(1e-9);
});

test('beds too close for the spacing give way to their mean, and those on a gentle slope stay', async () => {
  const cutsOn = async (gradient, spacing) => {
    const layers = [{ type: 'strata', hard_share: 0.7, soft_sharpness: 2 }];
    const ground = await groundOver((x) => gradient * x, layers, { cell: 256, side: 64 });
    const { heights, bedrock } = transect(ground, { from: [-3000, 0], step: 0.7, count: 8000, spacing });
    return { cuts: heights.map((height, i) => height - gradient * (0.7 * i - 3000)), bedrock };
  };
  const [fine, coarse] = [await cutsOn(0.5, 0.1), await cutsOn(0.5, 10)];
  expect(most(coarse.cuts) - least(coarse.cuts)).toBeLessThan(1e-3);
  expect(mean(coarse.cuts)).toBeCloseTo(mean(fine.cuts), 1.7);
  expect(mean(coarse.bedrock)).toBeCloseTo(mean(fine.bedrock), 1.7);
  const [near, far] = [await cutsOn(0.02, 0.1), await cutsOn(0.02, 10)];
  expect(most(near.cuts.map((cut, i) => Math.abs(cut - far.cuts[i])))).toBeLessThan(1e-3);
});
