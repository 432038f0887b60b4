import { expect, test } from 'vitest';
import { MOON, projectOf } from '../../test/support/sites.ts';
import { threadScratch } from '../core/kernels/memory.ts';
import { Plane } from './bodies/plane.ts';
import { CachedField } from './cached-field.ts';
import { Samples } from './samples.ts';

const scratch = threadScratch();

const fieldOf = (body, pitchM, valueAt, interpolation) =>
  new CachedField(
    body,
    pitchM,
    ({ positions: { x, y, z } }) => x.map((_, i) => valueAt(x[i], y[i], z?.[i])),
    interpolation,
  );

test.each([
  ['linear', (x, y) => 3 + x - 2 * y + 0.1 * x * y],
  ['cubic', (x, y) => 3 + 0.2 * x * x - 0.1 * y * y + 0.1 * x * y],
])(
  '%s interpolation is exact for its polynomials, on grids and at points, up to the edges of blocks',
  (interpolation, valueAt) => {
    const plane = new Plane();
    const field = fieldOf(plane, 0.5, valueAt, interpolation);
    const xs = Float64Array.of(-40.3, -16, -0.2, -1e-17, 0, 0.1, 15.99, 16, 17.7);
    const ys = xs.toReversed();
    const found = new Float64Array(81);
    scratch.scoped(() => field.read(new Samples(plane, { xs, ys }, 1), found));
    for (const [cell, value] of found.entries()) {
      const [x, y] = [xs[cell % 9], ys[Math.floor(cell / 9)]];
      expect(value).toBeCloseTo(valueAt(x, y), 9);
      expect(field.valueAt(x, y)).toBeCloseTo(valueAt(x, y), 9);
    }
  },
);

test.each(['linear', 'cubic'])(
  "%s interpolation has no seam along the edges of a globe's cube",
  async (interpolation) => {
    const { body } = (await projectOf({ body: MOON })).ground;
    const field = fieldOf(body, 5e4, (x, y, z) => Math.sin(x / 7e4) * Math.cos((y + z) / 9e4), interpolation);
    for (let y = -35; y <= 35; y += 2.5)
      expect(field.valueAt(45 - 1e-9, y)).toBeCloseTo(field.valueAt(45 + 1e-9, y), 7);
  },
);
