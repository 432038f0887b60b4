/** `tiles` on this machine's threads. A run makes only the tiles that its folder lacks. */
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Pool } from '../../commands/tasks.ts';
import { formatNumber } from '../../core/input/errors.ts';
import { usableBytes } from '../../runtime/address-space.ts';
import type { WriteRules } from '../../runtime/destinations.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import { type PreparedTiles, prepareTiles, type TilePlace, type TilesJob, type TilesRequest, tileName } from './job.ts';
import { isTouched, madeTile, readStored, writeTile } from './store.ts';
import type { MadeTile, TileTask } from './tile.ts';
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
  const report = await completeTiles(await prepareTiles(request, options.onWarning), options);
  return { ...report, seconds: (performance.now() - startMs) / 1000 };
}

export const rulesOf = ({ inputs, worldFiles }: PreparedTiles, { overwrite, onWarning }: RunOptions): WriteRules => ({
  inputs: [...inputs, ...worldFiles],
  overwrite,
  onWarning,
});

/** Refuses a folder in which something would be lost. With `overwrite`, gives the tiles that someone has touched. */
export async function touchedTiles(prepared: PreparedTiles, options: RunOptions): Promise<Set<TilePlace>> {
  const { job, tiles } = prepared;
  readStored(join(job.out, INDEX_FILE));
  const touched = new Set<TilePlace>();
  const rules = rulesOf(prepared, options);
  for (const place of existsSync(job.out) ? tiles : []) {
    if (await isTouched(job, place, rules)) touched.add(place);
    await setImmediate(undefined, { signal: options.signal });
  }
  return touched;
}

/** Makes what the folder lacks, and writes its index. */
export async function completeTiles(prepared: PreparedTiles, options: RunOptions) {
  const { job, tiles, marks } = prepared;
  const touched = await touchedTiles(prepared, options);
  const tasks = tiles.flatMap((place): TileTask | [] => {
    const made = touched.has(place) ? undefined : madeTile(job, place);
    return made?.isWhole ? [] : { job, ...place, marks, ground: made?.record.ground };
  });
  if (tasks.length > 0) await keepingIndex(prepared, options, () => runTasks(prepared, tasks, options));
  const index = await finishTiles(prepared, options);
  return { folder: job.out, bake: job.bake, made: tasks.length, kept: tiles.length - tasks.length, ...index };
}

/** Runs work that writes tiles, so that not even a killed run leaves an index that misdescribes them. */
export async function keepingIndex(prepared: PreparedTiles, options: RunOptions, work: () => Promise<void>) {
  const rules = rulesOf(prepared, options);
  await writeTileIndex(prepared, rules);
  try {
    await work();
  } catch (error) {
    // On a full disk this fails too. The index above is then short of some tiles, but true.
    await writeTileIndex(prepared, rules).catch(() => {});
    throw error;
  }
}

/** As many as were asked for, have a tile to make, and fit in memory. */
export function threadsFor(job: TilesJob, tileCount: number, asked: number | undefined): number {
  const cells = Math.min(job.tileCells, job.grid.width) * Math.min(job.tileCells, job.grid.height);
  const fitting = Math.floor(usableBytes() / (THREAD_BYTES + CELL_BYTES * cells));
  return Math.max(1, Math.min(asked || availableParallelism(), tileCount, fitting));
}

function runTasks(prepared: PreparedTiles, tasks: TileTask[], options: RunOptions): Promise<void> {
  const { job } = prepared;
  const { threads, signal, onProgress } = options;
  const count = threadsFor(job, tasks.length, threads);
  return Pool.with({ threads: count, signal }, async (pool) => {
    let [next, done] = [0, 0];
    const write = async (tile: MadeTile) => {
      await writeTile(job, tile, rulesOf(prepared, options));
      onProgress?.({ label: tileName(tile), done: ++done, total: tasks.length });
    };
    // Each tile goes to the disk while the next is made.
    const work = async () => {
      let writing = Promise.resolve();
      try {
        while (next < tasks.length) {
          const [tile] = await Promise.all([pool.run('detailTile', tasks[next++]), writing]);
          writing = write(tile);
        }
      } finally {
        await writing;
      }
    };
    onProgress?.({ label: 'tiles', done, total: tasks.length });
    await Promise.all(Array.from({ length: count }, work));
  });
}

/** Writes tiles.json, and warns of what the folder holds that a user would not expect. */
async function finishTiles(prepared: PreparedTiles, options: RunOptions): Promise<TileIndex> {
  const { onWarning } = options;
  const { index, others } = await writeTileIndex(prepared, rulesOf(prepared, options));
  if (others > 0) {
    onWarning?.(
      `${formatNumber(others)} other tiles in ${prepared.job.out} are of other settings, and ${INDEX_FILE} leaves them out`,
    );
  }
  return index;
}
