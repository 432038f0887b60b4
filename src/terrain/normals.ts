import type { Points } from '../core/math/points.ts';
import { cross, plus, unit } from '../core/math/rotation.ts';
import type { Ground } from './ground.ts';
import { localSpace, overPlane } from './local-space.ts';

/** East, west, north and south. */
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const POINTS_AT_ONCE = 4096;

/**
 * A unit normal for each point, as east, north and up there, from the ground one spacing away on four sides
 * (Zevenbergen and Thorne, 1987). It is NaN where one of those has no data.
 */
export function normalsAt(ground: Ground, points: Points, spacingM: number): Float64Array {
  const { body } = ground;
  const normals = new Float64Array(3 * points.x.length);
  const place = new Float64Array(3);
  for (let first = 0; first < points.x.length; first += POINTS_AT_ONCE) {
    // A plane's curve does not show over one spacing, and is slow to look up.
    const spaces = Array.from(points.x.subarray(first, first + POINTS_AT_ONCE), (x, i) =>
      body.whole ? localSpace(body, x, points.y[first + i]) : overPlane(body, x, points.y[first + i], Infinity),
    );
    const around = { x: new Float64Array(4 * spaces.length), y: new Float64Array(4 * spaces.length) };
    for (let at = 0; at < around.x.length; at++) {
      const [east, north] = SIDES[at % 4];
      spaces[at >> 2].placeOf(east * spacingM, north * spacingM, 0, place);
      around.x[at] = place[0];
      around.y[at] = place[1];
    }
    const heightsM = ground.heightsAt(around, spacingM);
    for (const [i, space] of spaces.entries()) {
      const side = (at: number) => space.pointOf(around.x[4 * i + at], around.y[4 * i + at], heightsM[4 * i + at]);
      normals.set(unit(cross(plus(side(0), side(1), -1), plus(side(2), side(3), -1))), 3 * (first + i));
    }
  }
  return normals;
}
