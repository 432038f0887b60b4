import { expect, test } from 'vitest';
import { demOf, terrainOf } from '../../../test/support/sites.ts';

const WINDOW = { minX: 0, minY: -640, maxX: 640, maxY: 0 };
const LAYERS = {
  craters: {
    density: { type: 'trask' },
    ages: { type: 'uniform', lifetime_gyr: 0.01 },
    min_diameter: 3,
    max_diameter: 200,
  },
  boulders: { sizes: { type: 'power_law', coefficient: 0.03, exponent: 2.5 }, min_diameter: 3, max_diameter: 60 },
};

/** Level ground in cells of 10 m, which shows all that is 25 m wide, and nothing of half that. */
async function over(type, more = {}) {
  const dem = await demOf({ left: 0, top: 0, cell: 10, width: 64, height: 64 }, () => 0);
  const layers = [{ type: 'refine' }, { type, ...LAYERS[type], ...more }];
  return terrainOf({ base: { type: 'raster', path: 'dem.tif' }, layers }, { 'dem.tif': dem });
}

test('craters thin out across the limit of the DEM, and placed ones stay', async () => {
  const manual = [{ x: 300, y: -300, diameter: 90 }];
  const [below, all] = await Promise.all([over('craters', { manual }), over('craters', { below_source: false })]);
  const countOf = (terrain, from, to) =>
    terrain.features('craters', WINDOW, 1).filter(({ diameter }) => diameter >= from && diameter < to).length;
  expect(countOf(below, 25, 1000)).toBe(1);
  expect(countOf(all, 25, 1000)).toBeGreaterThan(20);
  expect(countOf(below, 15, 20) / countOf(all, 15, 20)).toBeCloseTo(0.55, 0.4);
  expect(countOf(below, 4, 12) / countOf(all, 4, 12)).toBeCloseTo(1, 1);
});

test.each(Object.keys(LAYERS))('%s leave the mean height alone', async (type) => {
  const meanOf = (terrain) => {
    const grid = { width: 640, height: 640, transform: [0, 1, 0, 0, 0, -1] };
    return (
      terrain.ground.heightsOn(grid, { column: 0, row: 0, ...grid }, 1).reduce((sum, height) => sum + height) / 640 ** 2
    );
  };
  const [below, plain] = await Promise.all([over(type), over(type, { below_source: false, max_diameter: 18 })]);
  expect(Math.abs(meanOf(below))).toBeLessThan(0.2 * Math.abs(meanOf(plain)));
});
