import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sphere } from '../bodies/figures.ts';
import { Globe } from '../bodies/globe.ts';
import { Plane } from '../bodies/plane.ts';
import { discWithSides, isWithinSides } from './sides.ts';
import { FeatureTable } from './table.ts';

test('rows come in the order that the comparison alone gives', () => {
  const leading = fc.oneof(fc.constantFrom(0, 1, 1 + 1e-12), fc.double({ min: -1e9, max: 1e9, noNaN: true }));
  const check = (numbers, sign) => {
    const table = new FeatureTable(2, Float64Array.from(numbers.flatMap((number, row) => [number, (row * 37) % 211])));
    table.end = table.values.length;
    const compare = (values, a, b) => sign * (values[a] - values[b]) || values[a + 1] - values[b + 1];
    const expected = numbers.map((_, row) => 2 * row).sort((a, b) => compare(table.values, a, b));
    expect(table.rowsInOrder(Object.assign(compare, { column: 0, sign }))).toEqual(expected);
  };
  fc.assert(fc.property(fc.array(leading, { maxLength: 200, size: 'max' }), fc.constantFrom(1, -1), check), {
    seed: 1,
  });
});

test.each([new Plane(undefined, [2, 3]), new Globe(sphere(50))])('sides hold a window, and little else', (body) => {
  const isInside = (disc, x, y) => {
    const placed = new Float64Array(5);
    body.place(x, y, placed, 0);
    return isWithinSides(disc.sides, ...placed.subarray(2), disc.radius);
  };
  const disc = discWithSides(body, { minX: 170, maxX: 200, minY: 60, maxY: 85 });
  for (const x of [170, 185, 200]) for (const y of [60, 70, 85]) expect(isInside(disc, x, y)).toBe(true);
  for (const [x, y] of [
    [169, 70],
    [201, 70],
    [185, 59],
    [185, 86],
  ])
    expect(isInside(disc, x, y)).toBe(false);
});
