/** `tiles` on this machine's threads. A run makes only the tiles that its folder lacks. */
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { formatNumber } from '../../input/errors.ts';
import { Pool } from '../pool.ts';
import type { RunOptions } from '../progress.ts';
import { type PreparedTiles, prepareTiles, type TilesRequest, tileName } from './job.ts';
import { madeTile, readStored, writeTile } from './store.ts';
import type { TileTask } from './tile.ts';
import { INDEX_FILE, type TileIndex, writeTileIndex } from './tile-index.ts';

export interface TilesReport extends TileIndex {
  readonly folder: string;
  readonly bake: string;
  /** Of the tiles asked for: those made now, and those that were there already. */
  readonly made: number;
  readonly kept: number;
  readonly seconds: number;
}

/** What a thread takes: its working memory, and so much for each cell of a tile. */
const THREAD_BYTES = 450e6;
const CELL_BYTES = 24;

export async function makeTiles(request: TilesRequest, options: RunOptions = {}): Promise<TilesReport> {
  const startMs = performance.now();
  const prepared = await prepareTiles(request, options.onWarning);
  const { job, tiles, marks } = prepared;
  readStored(join(job.out, INDEX_FILE));
  const tasks = tiles.flatMap((place): TileTask | [] => {
    const made = madeTile(job, place);
    return made?.isWhole ? [] : { job, ...place, marks, ground: made?.record.ground };
  });
  // Written first too, so that not even a killed run leaves an index that misdescribes its tiles.
  if (tasks.length > 0) await writeTileIndex(prepared);
  await runTasks(prepared, tasks, options).catch(async (error) => {
    await writeTileIndex(prepared);
    throw error;
  });
  const index = await finishTiles(prepared, options);
  const seconds = (performance.now() - startMs) / 1000;
  return { folder: job.out, bake: job.bake, made: tasks.length, kept: tiles.length - tasks.length, seconds, ...index };
}

function runTasks(
  { job }: PreparedTiles,
  tasks: TileTask[],
  { threads, signal, onProgress }: RunOptions,
): Promise<void> {
  const cells = Math.min(job.tileCells, job.grid.width) * Math.min(job.tileCells, job.grid.height);
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const fitting = Math.floor(memoryBytes / (THREAD_BYTES + CELL_BYTES * cells));
  const count = Math.max(1, Math.min(threads || availableParallelism(), tasks.length, fitting));
  return Pool.with({ threads: count, signal }, async (pool) => {
    let [next, done] = [0, 0];
    const work = async () => {
      while (next < tasks.length) {
        const tile = await pool.run('detailTile', tasks[next++]);
        await writeTile(job, tile);
        onProgress?.({ label: tileName(tile), done: ++done, total: tasks.length });
      }
    };
    onProgress?.({ label: 'tiles', done, total: tasks.length });
    await Promise.all(Array.from({ length: count }, work));
  });
}

/** Writes tiles.json, and warns of what the folder holds that a user would not expect. */
export async function finishTiles(prepared: PreparedTiles, { onWarning }: RunOptions): Promise<TileIndex> {
  const { index, others } = await writeTileIndex(prepared);
  if (others > 0) {
    onWarning?.(
      `${formatNumber(others)} other tiles in ${prepared.job.out} are of other settings, and ${INDEX_FILE} leaves them out`,
    );
  }
  const clipped = index.tiles.filter(({ clipped_cells }) => clipped_cells > 0);
  if (clipped.length > 0) {
    const lowM = Math.floor(clipped.reduce((low, tile) => Math.min(low, tile.lowest_m), index.elevation_range_m[0]));
    const highM = Math.ceil(clipped.reduce((high, tile) => Math.max(high, tile.highest_m), index.elevation_range_m[1]));
    const cells = formatNumber(clipped.reduce((sum, tile) => sum + tile.clipped_cells, 0));
    onWarning?.(
      `${cells} cells are clipped by planet.elevation_range_m; [${lowM}, ${highM}] would hold them, and needs no new bake`,
    );
  }
  return index;
}
