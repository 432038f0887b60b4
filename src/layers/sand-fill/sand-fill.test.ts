import { expect, test } from 'vitest';
import { differences, groundOf, groundOver, least, most, survey, transect } from '../../../test/support/layers.ts';
import { MOON } from '../../../test/support/sites.ts';
import { Ground } from '../../terrain/ground.ts';
import { sandFill } from './index.ts';

const FILL = { type: 'sand_fill' };
const DEFAULTS = { reach: 10, fill: 0.6, max_thickness: 0.5, cover_thickness: 0.02 };

test.each([{ type: 'plane' }, MOON])('a pit 0.5 m deep gets 0.2256 m of sand on a $type', async (body) => {
  const pit = { type: 'region', shape: { type: 'circle', radius: 1.5 }, layer: { type: 'scale', offset: -0.5 } };
  const { heights, sand } = survey(
    await groundOf([pit, { ...FILL, cover_thickness: 2 * 0.2256 }], { body }),
    1,
    () => [0, 0],
    0.1,
  );
  expect(heights[0] + 0.5).toBeCloseTo(0.2256, 3);
  expect(sand[0]).toBeCloseTo(0.5, 2);
});

test('a slope gets none, even beside no-data', async () => {
  const ground = await groundOver((x, y) => (x > 20 ? Number.NaN : 0.5 * y - 0.25 * x), [FILL]);
  const { heights, sand } = transect(ground, { from: [-10, 0], step: 0.25, count: 160 });
  expect(most(sand)).toBeLessThan(1e-6);
  expect(heights[100]).toBeCloseTo(-0.25 * 15, 6);
  expect(heights.at(-1)).toBeNaN();
});

/** A sand fill over ground given as a function, which counts the samples asked of it. */
async function over(heightAt) {
  const { body } = await groundOf([]);
  const asked = { count: 0 };
  const apply = ({ coordinates: { x, y }, count }, heights) => {
    asked.count += count;
    heights.set(x.map((_, i) => heightAt(x[i], y[i])));
  };
  const filled = (beneath) => beneath.with(sandFill.create(DEFAULTS, { body, beneath }));
  return { ground: filled(new Ground(body, undefined).with({ apply })), asked, filled };
}

test.each([0.1, 3, 12, 200])('a broad bowl gets the same sand at a spacing of %f m', async (spacing) => {
  const bowl = (x, y) => 0.002 * (x * x + y * y);
  // The surroundings' mean squared radius is 0.625 reach².
  const expected = 0.5 * (1 - Math.exp((-0.6 * 0.002 * 62.5) / 0.5));
  const { heights } = transect((await over(bowl)).ground, { step: 0.7, count: 50, spacing });
  for (const [i, z] of heights.entries()) expect(z - bowl(0.7 * i, 0)).toBeCloseTo(expected, 6);
});

test('the surface of the sand has no creases from the lattice', async () => {
  const { ground } = await over((x) => -0.3 * Math.cos(x / 3));
  const bends = differences(differences(transect(ground, { from: [-3, 0], step: 0.02, count: 300 }).heights));
  expect(most(bends) - least(bends)).toBeLessThan(2e-5);
});

test('fills laid on fills add to the cost of the ground beneath, and do not multiply it', async () => {
  const { ground, asked, filled } = await over((x, y) => Math.sin(x) * Math.sin(y));
  const grid = { width: 512, height: 512, transform: [0, 0.25, 0, 0, 0, -0.25] };
  filled(filled(ground)).heightsOn(grid, { column: 0, row: 0, ...grid }, 0.25);
  // Read afresh, it would be thousands of times.
  expect(asked.count / 512 ** 2).toBeLessThan(2.5);
});
