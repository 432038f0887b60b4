/** Sends a job's batches to workers, and writes its results as they arrive in the store. */
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import { InputError } from '../../core/input/errors.ts';
import { namesIn } from '../paths.ts';
import { untilAborted } from '../pool.ts';
import type { RunOptions } from '../progress.ts';
import { type Work, wantedBatches } from '../work.ts';
import { identityOf } from './identity.ts';
import { aliveKey, type Connection, connect, QUEUE_NAME, type QueueTask, refusalsKey, runRecordPath } from './queue.ts';
import { keptIn, partsFolderOf, shareOf } from './resume.ts';
import { PartStore, removeStore, writeRecord } from './store.ts';

/** The most tasks of one run that are in Redis at once. */
const WINDOW = 8192;
const LOOK_AT_STORE_MS = 25;
const LOOK_AT_QUEUE_MS = 500;
const PATIENCE_MS = 10_000;
const TASK_OPTIONS = {
  attempts: 4,
  backoff: { type: 'exponential', delay: 500 },
  removeOnComplete: true,
  removeOnFail: { age: 3600 },
};

export async function coordinate<Report>(work: Work<Report> & { recipe: object }, url: string, options: RunOptions) {
  const { signal, onWarning } = options;
  const connection = await connect(url, onWarning);
  let dispatcher: Dispatcher | undefined;
  try {
    const wanted = await wantedBatches(work);
    const store = new PartStore(partsFolderOf(work), await identityOf(work.sources, signal));
    const run = randomUUID();
    store.dropOthers();
    await writeRecord(runRecordPath(store.folder), { run, recipe: work.recipe, identity: store.identity });
    const missing = new Set(wanted.filter((batch) => !store.has(batch)));
    dispatcher = new Dispatcher(connection, store, run, [...missing], options);
    try {
      const report = await work.write(dispatcher.parts(wanted));
      removeStore(store.folder);
      return { ...report, resumed_share: shareOf(work, (batch) => !missing.has(batch)) };
    } catch (error) {
      // Without its record, workers drop what is left of the run.
      rmSync(runRecordPath(store.folder), { force: true });
      if (namesIn(store.folder).length === 0) removeStore(store.folder);
      else onWarning?.(keptIn(store.folder));
      throw error;
    }
  } finally {
    await dispatcher?.close();
    connection.redis.disconnect();
  }
}

/** Keeps a task in Redis for each batch that is not in the store, whatever becomes of Redis or of a worker. */
class Dispatcher {
  private readonly queue: Queue<QueueTask>;
  /** Batches that were sent and have not been seen in the store. */
  private readonly sent = new Set<number>();
  private readonly said = new Set<string>();
  private readonly startMs = performance.now();
  private lookedMs = -Infinity;

  constructor(
    private readonly connection: Connection,
    private readonly store: PartStore,
    private readonly run: string,
    private readonly unsent: number[],
    private readonly options: RunOptions,
  ) {
    this.queue = new connection.bullmq.Queue(QUEUE_NAME, { connection: connection.redis });
    this.queue.on('error', () => {});
  }

  async *parts(wanted: readonly number[]): AsyncGenerator<unknown> {
    const { signal } = this.options;
    for (let at = 0; at < wanted.length; ) {
      const batch = wanted[at];
      await setImmediate(undefined, { signal });
      const isThere = this.store.has(batch);
      const parts = isThere ? this.store.read(batch) : undefined;
      if (isThere && !parts) this.store.drop(batch);
      if (!parts && this.unsent[0] !== batch) this.sent.add(batch);
      if (performance.now() - this.lookedMs > LOOK_AT_QUEUE_MS) await untilAborted(this.look(), signal);
      if (parts) {
        this.sent.delete(batch);
        at++;
        yield* parts;
      } else await setTimeout(LOOK_AT_STORE_MS, undefined, { signal });
    }
  }

  private idOf(batch: number): string {
    return `${this.run}-${batch}`;
  }

  private async look(): Promise<void> {
    const { queue, store, sent, run } = this;
    await this.connection.redis.set(aliveKey(run), '', 'PX', PATIENCE_MS);
    const failed = (await queue.getRanges(['failed'], 0, -1)).find((id) => id.startsWith(run));
    const task = failed && (await queue.getJob(failed));
    if (task && !store.has(task.data.batch))
      throw new InputError(`a task failed each time: ${task.failedReason}`, {}, 'worker_failed');
    await this.checkWorkers();

    // The store is looked at after the queue, so that a task that ends between the two is not sent again.
    const queued = new Set(await queue.getRanges(['wait', 'active', 'delayed'], 0, -1));
    const lost: number[] = [];
    for (const batch of sent) {
      if (queued.has(this.idOf(batch))) continue;
      if (store.has(batch)) sent.delete(batch);
      else lost.push(batch);
    }
    const fresh = this.unsent.splice(0, Math.max(0, WINDOW - sent.size));
    for (const batch of fresh) sent.add(batch);
    const taskOf = (batch: number, lifo: boolean) => ({
      name: 'batch',
      data: { folder: resolve(store.folder), run, batch },
      opts: { ...TASK_OPTIONS, jobId: this.idOf(batch), lifo },
    });
    // Lost tasks go to the front, since writing waits for them.
    const tasks = [
      ...lost.reverse().map((batch) => taskOf(batch, true)),
      ...fresh.map((batch) => taskOf(batch, false)),
    ];
    if (tasks.length > 0) await queue.addBulk(tasks);
    this.lookedMs = performance.now();
  }

  private async checkWorkers(): Promise<void> {
    const { redis, address } = this.connection;
    const refusals = await redis.hgetall(refusalsKey(this.run));
    const reasons = Object.entries(refusals).map(([name, reason]) => `worker ${name} refuses the job: ${reason}`);
    if (reasons.length === 0 && (this.said.size > 0 || performance.now() - this.startMs < PATIENCE_MS)) return;
    const names = (await this.queue.getWorkers()).map(({ rawname }) => rawname?.split(':w:')[1]);
    if (names.length > 0 && names.every((name) => name && name in refusals))
      throw new InputError(`no worker will take the job; ${reasons[0]}`, {}, 'worker_failed');
    if (names.length === 0) reasons.push(`no worker has joined; start one with "terrane worker --queue ${address}"`);
    for (const reason of reasons.filter((each) => !this.said.has(each))) {
      this.said.add(reason);
      this.options.onWarning?.(reason);
    }
  }

  /** Takes back the tasks that no one has begun. With Redis away they stay, and workers drop them. */
  async close(): Promise<void> {
    const { redis } = this.connection;
    const tidy = async () => {
      await redis.del(aliveKey(this.run), refusalsKey(this.run));
      await Promise.all(Array.from(this.sent, (batch) => this.queue.remove(this.idOf(batch))));
    };
    if (redis.status === 'ready') await untilAborted(tidy(), AbortSignal.timeout(PATIENCE_MS)).catch(() => {});
  }
}
