import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampledFigure } from '../../terrain/bodies/figures.ts';
import { radiusAlong } from './relief.ts';

test('the quick radius is that of the figure', () => {
  const grid = { q: 5, radiiM: Float64Array.from({ length: 216 }, (_, node) => 10 + Math.sin(node * node)) };
  const figure = sampledFigure(grid);
  const part = fc.integer({ min: -1000, max: 1000 }).map((value) => value + 0.5);
  fc.assert(
    fc.property(part, part, part, (x, y, z) => {
      expect(radiusAlong(grid, x, y, z)).toBeCloseTo(figure.radiusM(x, y, z), 5);
    }),
    { numRuns: 300 },
  );
});
