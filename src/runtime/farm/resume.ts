/** A run on this machine, which takes up what a stopped one finished. */
import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { InputError, refuse } from '../../core/input/errors.ts';
import { isDiskFull } from '../disk.ts';
import { type PoolOptions, TaskPool } from '../pool.ts';
import type { Checkpoint, RunOptions } from '../progress.ts';
import { expendables } from '../staging.ts';
import { makeBatch, storeFolders, take, type Work, wantedBatches } from '../work.ts';
import type { PartStore } from './store.ts';

type Options = RunOptions & Pick<PoolOptions, 'mayBlock'> & { checkpoint?: Checkpoint };

/** Parts are kept once a run's pace, judged after the first of these times, says that it will outlast the second. */
const JUDGED_AFTER_MS = 1000;
const LONG_RUN_MS = 10_000;

export const partsFolderOf = (work: Work): string => storeFolders(work.storePath)[0];

export const keptIn = (folder: string): string =>
  `finished parts are kept in ${folder}; run the same command again to resume, or delete it`;

export function shareOf({ batches }: Work, isCounted: (batch: number) => boolean): number {
  const total = batches.reduce((sum, { cost }) => sum + cost, 0);
  return total && batches.reduce((sum, { cost }, batch) => sum + (isCounted(batch) ? cost : 0), 0) / total;
}

export async function runHere<Report>(
  work: Work<Report>,
  options: Options,
): Promise<Report & { resumed_share: number }> {
  const { checkpoint = 'auto', signal, onWarning, mayBlock } = options;
  if (!['auto', 'always', 'never'].includes(checkpoint))
    refuse('checkpoint', `must be auto, always or never, not ${checkpoint}`);
  const folder = partsFolderOf(work);
  const wanted = await wantedBatches(work);
  const keeper = new Keeper(work, { ...options, checkpoint: work.lacking ? 'never' : checkpoint });
  const earlier = checkpoint !== 'never' && existsSync(folder) ? await keeper.open() : undefined;
  const missing = new Set(wanted.filter((batch) => !earlier?.has(batch)));

  async function* partsOf(pool: TaskPool) {
    const made = work.make(pool, [...missing]);
    for (const batch of wanted) {
      if (!missing.has(batch)) {
        await setImmediate(undefined, { signal });
        yield* earlier?.read(batch) ?? (await makeBatch(work, pool, batch));
        continue;
      }
      const parts = [];
      for await (const part of take(made, work.batches[batch].partCount)) {
        parts.push(part);
        yield part;
      }
      // Only now has the writer put their bytes where the store can point to them.
      await keeper.offer(batch, parts);
    }
  }

  try {
    const report = await TaskPool.with(
      work.tasks,
      {
        threads: Math.min(work.threads, work.lacking ? wanted.length || 1 : Infinity),
        signal,
        mayBlock,
        youngHeapMb: work.youngHeapMb,
      },
      (pool) => work.write(partsOf(pool), pool),
    );
    if (existsSync(folder)) (await import('./store.ts')).removeStore(folder);
    return { ...report, resumed_share: shareOf(work, (batch) => !missing.has(batch)) };
  } catch (error) {
    // A file server may tell of a full disk only at the end, when it is too late to make room.
    if (isDiskFull(error) && checkpoint === 'auto' && keeper.isKeeping) {
      keeper.giveUp(error.message);
      return await runHere(work, { ...options, checkpoint: 'never' });
    }
    if (keeper.isKeeping && existsSync(folder)) onWarning?.(keptIn(folder));
    throw error;
  } finally {
    expendables.delete(keeper.makeRoom);
  }
}

/** Decides whether a run is long enough to keep its parts. A short one neither hashes its inputs nor writes a part. */
class Keeper {
  private store: PartStore | undefined;
  private isOff: boolean;
  private readonly startMs = performance.now();
  private readonly totalCost: number;
  private madeCost = 0;
  readonly makeRoom = () => this.giveUp('the disk has no room for both its parts and its outputs');

  constructor(
    private readonly work: Work,
    private readonly options: Options,
  ) {
    this.isOff = options.checkpoint === 'never';
    this.totalCost = work.batches.reduce((sum, { cost }) => sum + cost, 0);
  }

  get isKeeping(): boolean {
    return this.store !== undefined;
  }

  async open(): Promise<PartStore> {
    const [{ identityOf }, { PartStore }] = await Promise.all([import('./identity.ts'), import('./store.ts')]);
    this.store = new PartStore(partsFolderOf(this.work), await identityOf(this.work.sources, this.options.signal));
    this.store.dropOthers();
    if (this.options.checkpoint === 'auto') expendables.add(this.makeRoom);
    return this.store;
  }

  async offer(batch: number, parts: unknown[]): Promise<void> {
    this.madeCost += this.work.batches[batch].cost;
    const elapsedMs = performance.now() - this.startMs;
    const isLong = elapsedMs > JUDGED_AFTER_MS && (elapsedMs * this.totalCost) / this.madeCost > LONG_RUN_MS;
    if (this.isOff || !(this.store || isLong || this.options.checkpoint === 'always')) return;
    try {
      await (this.store ?? (await this.open())).write(batch, parts);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.giveUp(error.message);
    }
  }

  /** The results matter more than the means to resume, and may fit in the room that this frees. */
  giveUp(reason: string): void {
    this.options.onWarning?.(`this run will not be able to resume: ${reason}`);
    this.store?.remove();
    this.store = undefined;
    this.isOff = true;
    expendables.delete(this.makeRoom);
  }
}
