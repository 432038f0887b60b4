import type { NumberList } from './number-list.ts';

/** Ear clipping costs up to the cube of the corner count. */
export const MAX_CONCAVE_CORNERS = 512;

/** The corners in the coordinate plane that the polygon most nearly faces, running counter-clockwise. */
function flatten(positions: Float64Array, corners: Uint32Array): { x: number; y: number; vertex: number }[] {
  // Twice the signed area seen along each axis: Newell's normal.
  const areas = [0, 0, 0];
  for (let corner = 0; corner < corners.length; corner++) {
    const from = 3 * corners[corner];
    const to = 3 * corners[(corner + 1) % corners.length];
    for (let axis = 0; axis < 3; axis++) {
      const x = (axis + 1) % 3;
      const y = (axis + 2) % 3;
      areas[axis] += (positions[from + x] - positions[to + x]) * (positions[from + y] + positions[to + y]);
    }
  }
  const sizes = areas.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return Array.from(corners, (vertex) => ({
    x: positions[3 * vertex + ((axis + 1) % 3)] * Math.sign(areas[axis]),
    y: positions[3 * vertex + ((axis + 2) % 3)],
    vertex,
  }));
}

type Point = { x: number; y: number };
const turn = (a: Point, b: Point, c: Point): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

/**
 * Appends a polygon's triangles: a fan if it is convex, else by clipping ears (Meisters 1975), since a fan would
 * roof over its notches. False, with nothing appended, for a concave polygon of too many corners.
 */
export function triangulate(positions: Float64Array, corners: Uint32Array, out: NumberList<Uint32Array>): boolean {
  const ring = flatten(positions, corners);
  const around = (at: number) => [ring.at(at - 1), ring[at], ring[(at + 1) % ring.length]] as [Point, Point, Point];
  const isEar = (_: Point, at: number) => {
    const [a, b, c] = around(at);
    const blocks = (point: Point) => turn(a, b, point) > 0 && turn(b, c, point) > 0 && turn(c, a, point) >= 0;
    return turn(a, b, c) > 0 && !ring.some(blocks);
  };
  while (ring.length > 3 && ring.some((_, at) => turn(...around(at)) < 0)) {
    if (ring.length > MAX_CONCAVE_CORNERS) return false;
    const ear = ring.findIndex(isEar);
    // Only a polygon that crosses itself has no ear.
    if (ear < 0) break;
    for (const step of [ring.length - 1, 0, 1]) out.push(ring[(ear + step) % ring.length].vertex);
    ring.splice(ear, 1);
  }
  for (let last = 2; last < ring.length; last++) {
    out.push(ring[0].vertex);
    out.push(ring[last - 1].vertex);
    out.push(ring[last].vertex);
  }
  return true;
}
