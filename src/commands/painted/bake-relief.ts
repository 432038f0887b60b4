/** A bake's terrain, read back at the pixels of its painting. */

import { sharedArray } from '../../core/shared-array.ts';
import { drawRivers, emptyRelief, type Relief } from '../../painting/overlay/generate/relief.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import type { Pool } from '../tasks.ts';
import { inBands } from './bake-files.ts';
import type { Baked } from './bakes.ts';
import { readRivers } from './bakes.ts';
import { TILE_CELLS } from './land-heights.ts';

export async function readRelief(pool: Pool, { shape }: Plan, { folder, meta }: Baked): Promise<Relief> {
  const grid = { width: meta.grid.width, height: meta.grid.height, cellM: meta.grid.cell_m };
  const [relief, cellHeightsM] = [emptyRelief(shape), sharedArray(Float32Array, grid.width * grid.height)];
  await inBands(pool, Math.ceil(grid.height / TILE_CELLS), (fromRow, toRow) =>
    pool.run('landHeights', { folder, shape, grid, cellHeightsM, fromRow, toRow }),
  );
  await Promise.all([
    inBands(pool, shape.height, (fromRow, toRow) =>
      pool.run('reliefRows', { shape, grid, cellHeightsM, relief, fromRow, toRow }),
    ),
    (async () => drawRivers(relief, shape, readRivers(folder)))(),
  ]);
  return relief;
}
