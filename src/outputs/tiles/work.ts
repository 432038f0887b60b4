/** Tiles as work for shards or a queue, with a batch for each. */
import { join, relative } from 'node:path';
import { type Pool, TASKS } from '../../commands/tasks.ts';
import { diskFile } from '../../runtime/disk.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import type { Work } from '../../runtime/work.ts';
import { cellsOf, type PreparedTiles, tileName } from './job.ts';
import { completeTiles, keepingIndex, rulesOf, type TilesReport, threadsFor, touchedTiles } from './run.ts';
import { madeTile, writeTile } from './store.ts';
import type { MadeTile } from './tile.ts';

export function tilesWork(prepared: PreparedTiles, options: RunOptions): Work<Omit<TilesReport, 'seconds'>> {
  const { job, tiles, inputs, marks } = prepared;
  // A tile that lacks only its overlay is too little work to send away.
  const done = new Set([...tiles.keys()].filter((batch) => madeTile(job, tiles[batch])));
  const total = tiles.length - done.size;

  async function write(parts: AsyncIterator<unknown>) {
    await touchedTiles(prepared, options);
    await keepingIndex(prepared, options, async () => {
      for (let count = 1; count <= total; count++) {
        const tile = (await parts.next()).value as MadeTile;
        await writeTile(job, tile, rulesOf(prepared, options));
        options.onProgress?.({ label: tileName(tile), done: count, total });
      }
    });
    const report = await completeTiles(prepared, options);
    return { ...report, made: report.made + total, kept: report.kept - total };
  }

  const { planet, bake, out, fingerprints, ...settings } = job;
  return {
    batches: tiles
      .map((place) => cellsOf(job, place))
      .map(({ width, height }) => ({ partCount: 1, cost: width * height })),
    done,
    sources: {
      backend: 'cpu',
      settings: [settings, fingerprints.overlay, tiles[0], tiles.at(-1)],
      inputs: new Map(inputs.map((path) => [relative(bake, path).replaceAll('\\', '/'), diskFile(path)])),
    },
    storePath: join(out, 'tiles'),
    tasks: TASKS,
    threads: threadsFor(job, tiles.length, options.threads),
    make: (pool: Pool, wanted) =>
      pool.inOrder('detailTile', wanted.length, (at) => ({ job, marks, ...tiles[wanted[at]] })),
    write,
  };
}
