import { expect, test } from 'vitest';
import { terrainOf } from '../../../test/support/sites.ts';

async function cratersOf(diffusion, more) {
  const layer = { type: 'craters', degradation: { type: 'diffusion', ...diffusion }, ...more };
  return (await terrainOf({ layers: [layer] })).features('craters', { minX: 0, minY: 0, maxX: 300, maxY: 300 }, 1);
}

test.each([
  [{}, {}],
  [{ diffusivity: 'fassett_thomson_2014' }, { ages: { type: 'uniform' } }],
  [{ diffusivity: 'fassett_thomson_2014_calibration' }, { min_diameter: 12 }],
  [{ diffusivity: 'power_law' }, { morphometry: 'mars' }],
])('with no lifetime given, diffusion %j leaves craters from fresh to just visible', async (diffusion, more) => {
  const craters = await cratersOf(diffusion, more);
  const faintest = Math.min(...craters.map((crater) => crater.depth_ratio));
  expect(faintest).toBeGreaterThan(0.035);
  expect(faintest).toBeLessThan(0.05);
  expect(Math.max(...craters.map((crater) => crater.freshness))).toBeGreaterThan(0.8);
});

test('a lifetime that is given holds for every size', async () => {
  const craters = await cratersOf({}, { ages: { type: 'uniform', lifetime_gyr: 1 }, max_diameter: 8 });
  expect(craters.reduce((sum, crater) => sum + crater.age_gyr, 0) / craters.length).toBeCloseTo(0.5, 1);
});
