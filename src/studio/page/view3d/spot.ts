/** What the readout gives: the ground, or a rock that stands on it. */
import { clamp, RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { dot, plus, type Triple, times } from '../../../core/math/rotation.ts';
import { lengthOf, type Quadtree, type Spot, upAt } from './quadtree.ts';
import type { RockMeshes } from './rock-meshes.ts';

/** `ground` is where the ray meets the ground, if it does. */
function withRocks(tree: Quadtree, rocks: RockMeshes, [from, direction]: [Triple, Triple], ground: Spot | undefined) {
  const rock = rocks.hit(from, direction, ground ? lengthOf(plus(ground.position, from, -1)) : Infinity);
  const under = rock && tree.spotUnder(rock.position);
  if (!rock || !under) return ground;
  const { position, normal } = rock;
  const slopeDeg = Math.acos(clamp(dot(normal, upAt(tree.layout, position)), -1, 1)) / RADIANS_PER_DEGREE;
  return { ...under, position, slopeDeg, heightM: under.heightM + tree.altitudeOf(position) };
}

/** `scaleM` is about how far off the ground is expected to be. */
export const spotAlong = (tree: Quadtree, rocks: RockMeshes, ray: [Triple, Triple], scaleM: number): Spot | undefined =>
  withRocks(tree, rocks, ray, tree.pick(...ray, scaleM));

/** Looking straight down on a point, from high above it. */
export function spotAt(tree: Quadtree, rocks: RockMeshes, point: Triple): Spot | undefined {
  const up = upAt(tree.layout, point);
  return withRocks(tree, rocks, [plus(point, up, tree.layout.rootSideM), times(up, -1)], tree.spotUnder(point));
}
