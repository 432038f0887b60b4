/** A worker on a queue: it makes the batches that it is sent, into the store that each names. */

import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { InputError } from '../../core/input/errors.ts';
import { isAllowed, keepTo, Outside } from '../confinement.ts';
import { TaskPool, type TaskTable, untilAborted } from '../pool.ts';
import type { RunOptions } from '../progress.ts';
import { makeBatch, type Work } from '../work.ts';
import { differenceOf, identityOf, VERSION } from './identity.ts';
import { aliveKey, connect, QUEUE_NAME, type QueueTask, type RunRecord, refusalsKey, runRecordPath } from './queue.ts';
import { PartStore, readRecord } from './store.ts';

export interface ServeOptions extends RunOptions {
  /** The worker serves until this stops it. */
  signal: AbortSignal;
  /** How long a task waits for a worker that has gone silent. */
  leaseSeconds: number;
  /** Stop after so long without a task. */
  idleSeconds?: number;
  /** It reads and writes nothing outside these. */
  folders: readonly string[];
  tasks: TaskTable;
  open(recipe: object): Promise<Work>;
  onReady?: (name: string, address: string) => void;
  onBatch?: (path: string) => void;
}

/** A task whose workers keep dying is given up after this many. */
const MOST_DEATHS = 8;
/** After a refusal, so that workers who can take the job get nearly all of its tasks. */
const REFUSAL_PAUSE_MS = 1000;
const REFUSAL_KEPT_SECONDS = 24 * 3600;
const MOST_OPEN_RUNS = 4;

type Verdict = { work: Work; store: PartStore } | { refusal: string };

/** Opens a run from this machine's own files, and compares them with the coordinator's. */
export async function judge(record: RunRecord, folder: string, { open, signal }: ServeOptions): Promise<Verdict> {
  try {
    // Another version may not even open the job.
    const early = differenceOf(record.identity, { ...record.identity, version: VERSION });
    if (early) return { refusal: `it is from ${early}` };
    const work = await open(record.recipe);
    const identity = await identityOf(work.sources, signal);
    const difference = differenceOf(record.identity, identity);
    return difference ? { refusal: `it is from ${difference}` } : { work, store: new PartStore(folder, identity) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}

export async function serve(url: string, options: ServeOptions): Promise<{ batches: number }> {
  const { threads, signal, leaseSeconds, idleSeconds = Infinity, onWarning } = options;
  keepTo(options.folders);
  const { bullmq, redis, address } = await connect(url, onWarning);
  const name = `${hostname().replace(/[^\w.-]/g, '')}-${process.pid}`;
  const verdicts = new Map<string, Promise<Verdict>>();
  const refused = new Set<string>();
  const state = { batches: 0, busy: 0, activeMs: performance.now() };

  async function refuse(run: string, reason: string): Promise<void> {
    if (!refused.has(run)) onWarning?.(`refusing a job: ${reason}`);
    refused.add(run);
    await redis.multi().hset(refusalsKey(run), name, reason).expire(refusalsKey(run), REFUSAL_KEPT_SECONDS).exec();
    await setTimeout(REFUSAL_PAUSE_MS, undefined, { signal });
  }

  /** A task that ends without its batch is not lost: a coordinator that still wants it sends it again. */
  async function perform(pool: TaskPool, { folder, run, batch }: QueueTask): Promise<void> {
    const path = runRecordPath(folder);
    if (!isAllowed(folder)) return await unseen(run, new Outside(folder).message);
    const record = readRecord<RunRecord>(path);
    if (!record) return await unseen(run, `it cannot see ${path}, which must have that path on every machine`);
    // A task left by an earlier coordinator: the present one has sent its own.
    if (record.run !== run) return;
    const judged = verdicts.get(record.run) ?? judge(record, folder, options);
    verdicts.delete(record.run);
    verdicts.set(record.run, judged);
    if (verdicts.size > MOST_OPEN_RUNS) verdicts.delete(verdicts.keys().next().value as string);
    const verdict = await judged;
    if ('refusal' in verdict) return await refuse(run, verdict.refusal);
    if (verdict.store.has(batch)) return;
    const parts = await makeBatch(verdict.work, pool, batch, folder);
    if (!existsSync(path)) return;
    await verdict.store.write(batch, parts);
    state.batches++;
    options.onBatch?.(verdict.store.pathOf(batch));
  }

  /** Either the run is over, which is no fault, or its folder is not shared, which its coordinator must hear. */
  async function unseen(run: string, reason: string): Promise<void> {
    if (await redis.exists(aliveKey(run))) await refuse(run, reason);
  }

  // Batches are made on other threads even if there is only one, so that this one is free to renew their leases.
  await TaskPool.with(options.tasks, { threads, signal, longTasks: true }, async (pool) => {
    const take = async ({ data }: { data: QueueTask }) => {
      state.busy++;
      try {
        await untilAborted(perform(pool, data), signal);
      } catch (error) {
        if (signal.aborted) return;
        onWarning?.(`a task failed: ${(error as Error).message}`);
        throw new Error(`${(error as Error).message} (on worker ${name})`);
      } finally {
        state.busy--;
        state.activeMs = performance.now();
      }
    };
    const worker = new bullmq.Worker<QueueTask>(QUEUE_NAME, take, {
      connection: redis,
      name,
      concurrency: pool.threads,
      lockDuration: Math.ceil(1000 * leaseSeconds),
      stalledInterval: Math.ceil(250 * leaseSeconds),
      maxStalledCount: MOST_DEATHS,
      runRetryDelay: 1000,
    });
    // Lost connections and leases are mended by waiting, or by the coordinator.
    worker.on('error', () => {});
    worker.once('ready', () => options.onReady?.(name, address));
    while (!signal.aborted && (state.busy > 0 || performance.now() - state.activeMs < 1000 * idleSeconds))
      await setTimeout(250, undefined, { signal }).catch(() => {});
    await worker.close(redis.status !== 'ready');
  }).finally(() => redis.disconnect());
  return { batches: state.batches };
}
