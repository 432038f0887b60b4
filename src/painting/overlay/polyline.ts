/** Lines through pixels. Across the seam x runs on, so that no step is longer than it looks. */
import { clamp, wrap } from '../../core/math/curves.ts';

export type Point = [x: number, y: number];

/** How far east one x lies of another, the short way round. */
export const eastOf = (x: number, from: number, round: number): number => wrap(x - from + round / 2, round) - round / 2;

/** Shifts each point by whole turns to lie beside the one before it. */
export function unwrapped(points: readonly Point[], round: number): Point[] {
  let last = points[0][0];
  return points.map(([x, y]) => {
    last = x + round * Math.round((last - x) / round);
    return [last, y];
  });
}

export const centreOf = (pixel: number, width: number): Point => [
  (pixel % width) + 0.5,
  Math.floor(pixel / width) + 0.5,
];

export const lengthOf = (points: readonly Point[]): number =>
  points.reduce((sum, [x, y], i) => (i > 0 ? sum + Math.hypot(x - points[i - 1][0], y - points[i - 1][1]) : 0), 0);

/**
 * Rounds off a line's corners over about `reach` points, and keeps its ends. A point stays where it is if `allows`
 * refuses either of the segments that its move would make.
 */
export function smoothed(line: readonly Point[], reach: number, allows = (_from: Point, _to: Point) => true): Point[] {
  const points = [...line];
  // Each pass spreads a point with a variance of about a half.
  for (let pass = 0; pass < 2 * reach * reach; pass++) {
    for (let i = 1, old = points[0]; i < points.length - 1; i++) {
      const [here, next] = [points[i], points[i + 1]];
      const moved: Point = [(old[0] + 2 * here[0] + next[0]) / 4, (old[1] + 2 * here[1] + next[1]) / 4];
      if (allows(points[i - 1], moved) && allows(moved, next)) points[i] = moved;
      old = here;
    }
  }
  return points;
}

/** The fewest of a line's points that stay within a distance of it all (Douglas and Peucker 1973). */
export function simplified(points: readonly Point[], tolerance: number): Point[] {
  const kept = new Uint8Array(points.length);
  kept[0] = kept[points.length - 1] = 1;
  const spans = [[0, points.length - 1]];
  for (let span = spans.pop(); span; span = spans.pop()) {
    const [first, last] = span;
    const [[x, y], [toX, toY]] = [points[first], points[last]];
    const squaredLength = (toX - x) ** 2 + (toY - y) ** 2 || 1;
    let [furthest, most] = [-1, tolerance ** 2];
    for (let i = first + 1; i < last; i++) {
      const [dx, dy] = [points[i][0] - x, points[i][1] - y];
      const t = Math.min(1, Math.max(0, (dx * (toX - x) + dy * (toY - y)) / squaredLength));
      const squared = (dx - t * (toX - x)) ** 2 + (dy - t * (toY - y)) ** 2;
      if (squared > most) [furthest, most] = [i, squared];
    }
    if (furthest < 0) continue;
    kept[furthest] = 1;
    spans.push([first, furthest], [furthest, last]);
  }
  return points.filter((_, i) => kept[i]);
}

const STEPS_A_PIXEL = 3;

/** Whether a test holds at short steps along a segment, given the pixel there and the place. */
export function everyPixelAlong(
  from: Point,
  to: Point,
  { width, height }: { width: number; height: number },
  test: (pixel: number, x: number, y: number) => boolean,
): boolean {
  const east = to[0] - from[0];
  const south = to[1] - from[1];
  const steps = Math.ceil(STEPS_A_PIXEL * Math.max(Math.abs(east), Math.abs(south))) || 1;
  for (let step = 0; step <= steps; step++) {
    const x = from[0] + (east * step) / steps;
    const y = from[1] + (south * step) / steps;
    if (!test(clamp(Math.floor(y), 0, height - 1) * width + wrap(Math.floor(x), width), x, y)) return false;
  }
  return true;
}
