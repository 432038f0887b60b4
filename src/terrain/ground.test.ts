import { expect, test } from 'vitest';
import { MOON, projectOf } from '../../test/support/sites.ts';
import { Plane } from './bodies/plane.ts';
import { Ground } from './ground.ts';
import { gridOf } from './region.ts';

test('a region on the Moon has its published edges', async () => {
  const { body } = await projectOf({ body: MOON });
  const [left, cell, , top] = gridOf(
    { width: 257, height: 257, pixel_size: 200, centre_x: 23.47, centre_y: 0.67 },
    body,
  ).transform;
  expect([left, cell, top]).toEqual([22.6224683, 0.0065955772, 1.5175317].map((value) => expect.closeTo(value, 7)));
});

test('layers that read around every sample add to the cost of the stack, and do not multiply it', () => {
  let evaluated = 0;
  const counted = {
    apply(samples, heights) {
      evaluated += samples.count;
      heights.set(samples.coordinates.x);
    },
  };
  let ground = new Ground(new Plane(), undefined, [counted]);
  for (let depth = 0; depth < 4; depth++) {
    const beneath = ground.cached(1);
    ground = ground.with({
      apply({ coordinates: { x, y } }, heights) {
        for (let i = 0; i < heights.length; i++) {
          heights[i] = 1 + [-3, -1, 1, 3].reduce((sum, step) => sum + beneath.valueAt(x[i] + step, y[i] - step), 0) / 4;
        }
      },
    });
  }
  const side = 320;
  const heights = ground.heightsOn(
    { transform: [0, 1, 0, 0, 0, -1] },
    { column: 0, row: 0, width: side, height: side },
    1,
  );
  expect([heights[0], heights.at(-1)]).toEqual([4.5, side + 3.5]);
  // Plain recursion would take 5⁴ = 625 evaluations a sample.
  expect(evaluated / side ** 2).toBeLessThan(12);
});

test('the cached ground of a globe follows the true one, with no step at cube edges, corners or poles', async () => {
  const { ground } = await projectOf({
    body: MOON,
    layers: [{ type: 'noise', stack: [{ wavelength: 2000, octaves: 1 }] }],
  });
  const cached = ground.cached(20);
  for (const [x, y] of [
    [45, 10],
    [45, 35.2644],
    [0, 45],
    [180, 0],
    [3, 89.99],
  ]) {
    const walk = (start) => Float64Array.from({ length: 400 }, (_, i) => start + (i - 200) * 2e-5);
    const points = { x: walk(x), y: walk(y) };
    const heights = ground.heightsAt(points, 20);
    const errors = heights.map((height, i) => cached.valueAt(points.x[i], points.y[i]) - height);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.1);
    expect(Math.max(...errors.slice(1).map((error, i) => Math.abs(error - errors[i])))).toBeLessThan(0.015);
  }
});
