import type { ViewTile } from '../../../outputs/view/tile.ts';
import type { Eye, Quadtree } from './quadtree.ts';
import type { TileSource } from './source.ts';

/** A draft's tiles are this many times larger than finished ones. */
const DRAFT_COARSENESS = 6;

/** Coarse tiles of all the ground, finest near the eye, in one request for each lane. */
export async function draftTiles(source: TileSource, tree: Quadtree, eye: Eye): Promise<ViewTile[]> {
  const keys = tree.cover({ ...eye, cellAngle: DRAFT_COARSENESS * eye.cellAngle });
  const cells = keys.length <= 4 ? 64 : keys.length <= 24 ? 32 : 16;
  const lanes = Math.min(source.lanes, keys.length);
  const shares = Array.from({ length: lanes }, (_, lane) => keys.filter((_, index) => index % lanes === lane));
  return (await Promise.all(shares.map((share) => source.tiles(share, cells)))).flat();
}

/** The distance from the origin to the farthest vertex. */
export function reachOf(tiles: ViewTile[]): number {
  let reachM = 0;
  for (const { centre, positions } of tiles) {
    for (let at = 0; at < positions.length; at += 3) {
      const distanceM = Math.hypot(
        centre[0] + positions[at],
        centre[1] + positions[at + 1],
        centre[2] + positions[at + 2],
      );
      if (distanceM > reachM) reachM = distanceM;
    }
  }
  return reachM;
}
