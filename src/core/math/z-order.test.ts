import { expect, test } from 'vitest';
import { mix, uniform } from './hash.ts';
import { zOrder } from './z-order.ts';

const drawn = (stream) => new Float64Array(4000).map((_, i) => 500_000 + 1000 * uniform(mix(stream, i)));

test('scattered points are each listed once, with short steps between them', () => {
  const [x, y] = [drawn(1), drawn(2)];
  const order = zOrder({ x, y });
  expect(order.toSorted()).toEqual(order.map((_, i) => i));
  const path = order.reduce(
    (sum, to, i) => (i ? sum + Math.hypot(x[to] - x[order[i - 1]], y[to] - y[order[i - 1]]) : 0),
    0,
  );
  // At random it would be about 520 m a step; the shortest tour takes 11.
  expect(path / order.length).toBeLessThan(30);
});

test('a track is left in its own order', () => {
  const x = new Float64Array(4000).map((_, i) => i);
  expect(zOrder({ x, y: x.map(Math.sin) })).toBeUndefined();
});
