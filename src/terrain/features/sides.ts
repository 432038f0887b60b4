/** A disc holds half as much again as a square, and far more than a tile near a pole. Its sides cut that away. */
import type { Window } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE as RADIANS } from '../../core/math/curves.ts';
import type { Body, Disc } from '../bodies/body.ts';

/** In metres, and as a share of a plane's distance from the origin: what rounding may take from a side. */
const SLACK = 1e-6;

/** As `Body.discAround`, with the window's sides where they are planes. */
export function discWithSides(body: Body, window: Window, isOnce = false): Disc {
  const disc = body.discAround(window);
  const { minX, minY, maxX, maxY } = window;
  const sides: number[] = [];
  const add = (x: number, y: number, z: number, distanceM: number) =>
    sides.push(x, y, z, distanceM + SLACK * (1 + SLACK * Math.abs(distanceM)) - disc.radius);
  if (body.isRectilinear) {
    add(1, 0, 0, maxX * body.metresPerX);
    add(-1, 0, 0, -minX * body.metresPerX);
    add(0, 1, 0, maxY * body.metresPerUnit);
    add(0, -1, 0, -minY * body.metresPerUnit);
  } else if (body.whole && minY >= -90 && maxY <= 90 && maxX - minX <= 180) {
    add(-Math.sin(maxX * RADIANS), Math.cos(maxX * RADIANS), 0, 0);
    add(Math.sin(minX * RADIANS), -Math.cos(minX * RADIANS), 0, 0);
    add(0, 0, 1, body.meanRadiusM * Math.sin(maxY * RADIANS));
    add(0, 0, -1, -body.meanRadiusM * Math.sin(minY * RADIANS));
  }
  return { x: disc.x, y: disc.y, z: disc.z, radius: disc.radius, sides, isOnce };
}

/** Whether a map position is inside each of a disc's sides, once they are moved out to suit a wider radius. */
export function isWithinSides(sides: readonly number[], x: number, y: number, z: number, radius: number): boolean {
  for (let at = 0; at < sides.length; at += 4)
    if (sides[at] * x + sides[at + 1] * y + sides[at + 2] * z > sides[at + 3] + radius) return false;
  return true;
}
