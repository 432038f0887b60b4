import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flood, snapped, sweep } from './shapes.ts';

const size = { width: 40, height: 24 };
const PIXELS = [...Array(size.width * size.height).keys()];

function covered(shape) {
  const pixels = new Set();
  shape((start, count) => {
    for (let pixel = start; pixel < start + count; pixel++) pixels.add(pixel);
  });
  return pixels;
}

function distanceToSegment(x, y, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = Math.min(1, Math.max(0, ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(x - from.x - along * dx, y - from.y - along * dy);
}

test('a stroke covers the pixels within its radius, round the seam but not over a pole', () => {
  const point = fc.record({ x: fc.integer({ min: -30, max: 70 }), y: fc.integer({ min: -8, max: 32 }) });
  fc.assert(
    fc.property(point, point, fc.integer({ min: 1, max: 50 }), (start, end, diameter) => {
      const [from, to] = [snapped(start, diameter), snapped(end, diameter)];
      const pixels = covered((cover) => {
        sweep(size, null, from, diameter, cover);
        sweep(size, from, to, diameter, cover);
      });
      const beyond = (pixel) => {
        const [x, y] = [(pixel % size.width) + 0.5, Math.floor(pixel / size.width) + 0.5];
        return (
          Math.min(...[-2, -1, 0, 1, 2].map((turn) => distanceToSegment(x + turn * size.width, y, from, to))) -
          diameter / 2
        );
      };
      expect(PIXELS.filter((pixel) => (pixels.has(pixel) ? beyond(pixel) > 1e-9 : beyond(pixel) < -1e-9))).toEqual([]);
      expect([...pixels].filter((pixel) => !(pixel in PIXELS))).toEqual([]);
    }),
  );
});

test('a fill reaches what a walk from pixel to pixel does, round the seam too', () => {
  const { width } = size;
  const maze = fc.array(fc.constantFrom(0, 0, 1), { minLength: PIXELS.length, maxLength: PIXELS.length });
  fc.assert(
    fc.property(maze, fc.nat(PIXELS.length - 1), (words, seed) => {
      const walked = new Set([seed]);
      for (const pixel of walked) {
        const [column, row] = [pixel % width, pixel - (pixel % width)];
        const next = [pixel - width, pixel + width, row + ((column + 1) % width), row + ((column + width - 1) % width)];
        for (const each of next) if (words[each] === words[seed]) walked.add(each);
      }
      const filled = covered((cover) => flood({ ...size, words }, seed, (word) => word === words[seed], cover));
      expect([...filled].sort()).toEqual([...walked].sort());
    }),
  );
});

test('on a flat world, a stroke and a fill stop at the edge', () => {
  const covered = [];
  const cover = (start, count) => covered.push([start, count]);
  sweep({ width: 10, height: 1, isFlat: true }, null, { x: 9.5, y: 0.5 }, 5, cover);
  flood({ width: 4, words: Int32Array.of(1, 2, 1, 1) }, 2, (word) => word === 1, cover, true);
  expect(covered).toEqual([
    [7, 3],
    [2, 2],
  ]);
});
