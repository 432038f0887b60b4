/** How much of a hazard map is safe, from all of a small one or from samples of a large one. */
import { tileAt, tileCount, yAt } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { BATCH_SIDE } from '../../terrain/samples.ts';
import type { Hazards } from '../hazard/hazards.ts';
import { stratified } from './sampling.ts';

const MOST_TILES = 64;

/** In cells, which on a whole body are those of the equator. */
export type SafeAreas = Record<'safe' | 'known', number>;

export function safeParts({ coverage: { grid, ground }, bandsOver }: Hazards): (() => SafeAreas)[] {
  return stratified(tileCount(grid, BATCH_SIDE), MOST_TILES).indices.map((index) => () => {
    const tile = tileAt(grid, BATCH_SIDE, index);
    const [slopes, , safe] = bandsOver(tile);
    const areas = { safe: 0, known: 0 };
    for (let row = 0, cell = 0; row < tile.height; row++) {
      const area = ground.body.whole ? Math.cos(yAt(grid, 0, tile.row + row + 0.5) * RADIANS_PER_DEGREE) : 1;
      for (let column = 0; column < tile.width; column++, cell++) {
        areas.safe += area * safe[cell];
        if (!Number.isNaN(slopes[cell])) areas.known += area;
      }
    }
    return areas;
  });
}
