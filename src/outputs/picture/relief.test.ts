import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cubeLocate } from '../../core/geometry/cube.ts';
import { lerp } from '../../core/math/curves.ts';
import { radiusAlong } from './relief.ts';

function bilinear({ q, radiiM }, direction) {
  const located = new Float64Array(3);
  cubeLocate(...direction, located);
  const [across, down] = [1, 2].map((axis) => ((located[axis] + 1) * q) / 2);
  const [i, j] = [across, down].map((cells) => Math.min(q - 1, Math.floor(cells)));
  const along = (row) => {
    const node = (located[0] * (q + 1) + row) * (q + 1) + i;
    return lerp(radiiM[node], radiiM[node + 1], across - i);
  };
  return lerp(along(j), along(j + 1), down - j);
}

test("the quick radius is bilinear on the cube's faces", () => {
  const grid = { q: 5, radiiM: Float64Array.from({ length: 216 }, (_, node) => 10 + Math.sin(node * node)) };
  const part = fc.integer({ min: -1000, max: 1000 }).map((value) => value + 0.5);
  fc.assert(
    fc.property(part, part, part, (x, y, z) => {
      expect(radiusAlong(grid, x, y, z)).toBeCloseTo(bilinear(grid, [x, y, z]), 5);
    }),
    { numRuns: 300 },
  );
});
