import { clamp } from '../../../core/math/curves.ts';
import { TILE_CELLS, type TileKey } from '../../../outputs/view/layout.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import type { Eye, Quadtree } from './quadtree.ts';
import type { TileSource } from './source.ts';

/** A draft's tiles are this many times larger than finished ones. */
const DRAFT_COARSENESS = 6;
const STEADY_COARSENESS = 2;
const LEAST_CELLS = 16;
/** After a draft slower than the first, the next is coarser; after one quicker than the second, it is finer again. */
const [SLOW_MS, QUICK_MS] = [180, 50];

/** A tile at a time on each lane, so that it can stop when a later scene has come. */
async function finishedTiles(source: TileSource, keys: TileKey[], isWanted: () => boolean): Promise<ViewTile[]> {
  const tiles: ViewTile[] = [];
  const lane = async () => {
    while (keys.length > 0 && isWanted()) tiles.push(...(await source.tiles(keys.splice(-1), TILE_CELLS)));
  };
  await Promise.all(Array.from({ length: source.lanes }, lane));
  return tiles;
}

export class Drafter {
  private halvings = 0;

  /** Coarse tiles of all the ground, finest near the eye, in one request for each lane. */
  async tiles(source: TileSource, tree: Quadtree, eye: Eye, isWanted: () => boolean): Promise<ViewTile[]> {
    if (source.isSteady)
      return finishedTiles(source, tree.cover({ ...eye, cellAngle: STEADY_COARSENESS * eye.cellAngle }), isWanted);
    const keys = tree.cover({ ...eye, cellAngle: DRAFT_COARSENESS * eye.cellAngle });
    const cells = Math.max(LEAST_CELLS, (keys.length <= 4 ? 64 : keys.length <= 24 ? 32 : 16) >> this.halvings);
    const lanes = Math.min(source.lanes, keys.length);
    const shares = Array.from({ length: lanes }, (_, lane) => keys.filter((_, index) => index % lanes === lane));
    const startMs = performance.now();
    const tiles = await Promise.all(shares.map((share) => source.tiles(share, cells)));
    const tookMs = performance.now() - startMs;
    this.halvings = clamp(this.halvings + Number(tookMs > SLOW_MS) - Number(tookMs < QUICK_MS), 0, 2);
    return tiles.flat();
  }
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
