import { expect, test } from 'vitest';
import {
  differences,
  groundOf,
  groundOver,
  least,
  mean,
  most,
  runsOf,
  square,
  transect,
} from '../../../test/support/layers.ts';

const pavement = (config) => groundOf([{ type: 'pavement', ...config }]);
const LEVEL = { max_tilt: 0, max_step: 0 };
const SQUARES = { ...LEVEL, jitter: 0, warp: 0 };

test('a crack spans its width and both shoulders, and is as deep as asked', async () => {
  const line = { step: 0.001, count: 5000 };
  const { heights, bedrock } = transect(await pavement(SQUARES), line);
  const widths = runsOf(heights, (z) => z < -1e-9);
  expect(widths).toHaveLength(5);
  for (const width of widths) expect(Math.abs(width - 90)).toBeLessThanOrEqual(1);
  expect(least(heights)).toBeCloseTo(-0.05, 6);
  expect(least(bedrock)).toBe(1);
  expect(transect(await pavement({ ...SQUARES, raised: true }), line).heights.map((z) => 0 - z)).toEqual(heights);
});

test('irregular plates have cracks of the same width', async () => {
  const { heights } = transect(await pavement({ ...LEVEL, warp: 0 }), { azimuth: 0.4, step: 0.002, count: 60_000 });
  // A line crosses a crack most briefly at right angles, and meets 4/π of them in a plate's width.
  const widths = runsOf(heights, (z) => z < -1e-9).sort((a, b) => a - b);
  expect(widths[Math.floor(widths.length / 8)] * 0.002).toBeCloseTo(0.09, 2);
  expect(Math.abs(widths.length / 120 / (4 / Math.PI) - 1)).toBeLessThan(0.25);
});

test('plates step and lean within their limits', async () => {
  const stepped = square(await pavement({ max_tilt: 0, crack_depth: 0 }), 100, 0.37, 0.01).heights;
  expect(most(stepped)).toBeCloseTo(0.03, 3);
  expect(least(stepped)).toBeCloseTo(-0.03, 3);
  const ground = await pavement({ ...SQUARES, max_tilt: 0.3 });
  const [here, east, north] = [
    [0, 0],
    [0.1, 0],
    [0, 0.1],
  ].map((from) => transect(ground, { from, step: 1, count: 500, spacing: 0.01 }).heights);
  expect(Math.atan(most(here.map((z, i) => Math.hypot(east[i] - z, north[i] - z) / 0.1)))).toBeCloseTo(0.3, 2);
});

test('three generations of stepped plates meet without a jump', async () => {
  const { heights } = transect(await pavement({ octaves: 3, max_step: 0.1 }), {
    azimuth: 1,
    step: 0.0005,
    count: 65_000,
  });
  expect(most(differences(heights).map(Math.abs))).toBeLessThan(0.012);
});

test('each generation adds cracks, and those too fine for the spacing drop out', async () => {
  const [one, two] = await Promise.all([1, 2].map((octaves) => pavement({ ...LEVEL, octaves })));
  const cracksOf = (ground, spacing) =>
    runsOf(transect(ground, { step: 0.004, count: 30_000, spacing }).heights, (z) => z < -0.02).length;
  expect(cracksOf(two, 0.004) / cracksOf(one, 0.004)).toBeGreaterThan(2.2);
  expect(cracksOf(two, 0.05)).toBe(0);
});

test('plates show only on bare ground', async () => {
  const slope = (x) => Math.max(0, x);
  const ground = await groundOver(slope, [{ type: 'pavement', exposure: { reach: 4 } }]);
  const [soil, rock] = [-30, 30].map((x) =>
    transect(ground, { from: [x, 0], azimuth: Math.PI / 2, step: 0.02, count: 500 }),
  );
  expect([mean(soil.bedrock), mean(rock.bedrock)]).toEqual([0, 1]);
  expect(most(soil.heights.map(Math.abs))).toBeLessThan(1e-9);
  expect(most(rock.heights) - least(rock.heights)).toBeGreaterThan(0.05);
});
