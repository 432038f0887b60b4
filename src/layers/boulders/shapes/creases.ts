import type { TriangleMesh } from '../../../core/geometry/triangle-mesh.ts';
import { nextCorner } from '../../../core/geometry/triangle-mesh.ts';

const PASSES = 3;
/** Valleys shallower than this, over the length of their edge, are bumps of the rock's own. */
const LEAST_DEPTH = 0.3;

/** Six times the signed volume of the tetrahedron on the origin and three vertices. */
export function tripleProduct(p: Float64Array, first: number, second: number, third: number): number {
  const a = 3 * first;
  const b = 3 * second;
  const c = 3 * third;
  return (
    p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]) +
    p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]) +
    p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c])
  );
}

const twinsOfSolids = new WeakMap<Uint32Array, Uint32Array>();

/** For the edge that leaves each corner, the corner that the same edge leaves the other way. */
function twinsOf(triangles: Uint32Array): Uint32Array {
  const keyOf = (from: number, to: number) => triangles[from] * triangles.length + triangles[to];
  const corners = new Map(Array.from(triangles.keys(), (corner) => [keyOf(corner, nextCorner(corner)), corner]));
  return triangles.map((_, corner) => corners.get(keyOf(nextCorner(corner), corner)) as number);
}

/**
 * A sharp ridge that runs across a mesh's edges comes out as saw teeth. Flipping the edges that lie in valleys
 * turns them along the ridge. The mesh must be closed and wholly visible from the origin, and stays so.
 */
export function alignedToCreases({ positions: p, triangles: given }: TriangleMesh): Uint32Array {
  if (!twinsOfSolids.has(given)) twinsOfSolids.set(given, twinsOf(given));
  const twins = (twinsOfSolids.get(given) as Uint32Array).slice();
  const triangles = given.slice();
  const join = (one: number, other: number) => {
    twins[one] = other;
    twins[other] = one;
  };
  for (let step = 0; step < PASSES * triangles.length; step++) {
    const ab = step % triangles.length;
    const ba = twins[ab];
    if (ba < ab) continue;
    const bc = nextCorner(ab);
    const ad = nextCorner(ba);
    const a = triangles[ab];
    const b = triangles[ba];
    const c = triangles[nextCorner(bc)];
    const d = triangles[nextCorner(ad)];
    const before = tripleProduct(p, a, b, c) + tripleProduct(p, b, a, d);
    const left = tripleProduct(p, c, a, d);
    const right = tripleProduct(p, d, b, c);
    const gain = (left + right) / before - 1;
    if (gain < LEAST_DEPTH * Math.sqrt(before) || Math.min(left, right) < 0.1 * before) continue;
    // The triangles a b c and b a d become d b c and c a d.
    const beyondCa = twins[nextCorner(bc)];
    const beyondDb = twins[nextCorner(ad)];
    triangles[ab] = d;
    triangles[ba] = c;
    join(ab, beyondDb);
    join(ba, beyondCa);
    join(nextCorner(bc), nextCorner(ad));
  }
  return triangles;
}
