/** Worker threads, whose every way of dying fails a task with its cause. */
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import type { Reply } from '../commands/worker.ts';
import { InputError } from '../core/input/errors.ts';
import { isOutOfMemory, WORKER_LIMITS } from './address-space.ts';

function explained(error: NodeJS.ErrnoException): Error {
  const isMemory = error?.code === 'ERR_WORKER_OUT_OF_MEMORY' || isOutOfMemory(error);
  return isMemory ? new InputError('a worker thread ran out of memory; use fewer --threads, or a smaller job') : error;
}

export class Threads {
  private readonly pool: Tinypool;
  private readonly watched = new WeakSet<object>();
  /** How to fail each task that has not ended. */
  private readonly unsettled = new Set<(error: Error) => void>();

  constructor(count: number) {
    // Workers beyond the cores start only when there is work for them.
    this.pool = new Tinypool({
      filename: pathToFileURL(createRequire(import.meta.url).resolve('#worker')).href,
      minThreads: Math.min(count, availableParallelism()),
      maxThreads: count,
      resourceLimits: WORKER_LIMITS,
      idleTimeout: 60_000,
    });
    // A thread died with no task of its own, as when it cannot start. Tasks that wait for it would wait for ever.
    this.pool.on('error', (error: Error) => {
      for (const fail of this.unsettled) fail(explained(error));
    });
  }

  run(task: object): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.unsettled.add(reject);
      this.pool
        .run(task)
        .then(resolve, (error) => reject(explained(error)))
        .finally(() => {
          this.unsettled.delete(reject);
          this.watch();
        });
      this.watch();
    });
  }

  /** Tinypool hears of a thread that throws, but not of one that just ends. */
  private watch(): void {
    for (const thread of this.pool.threads) {
      if (this.watched.has(thread)) continue;
      this.watched.add(thread);
      thread.on('exit', (code: number) => {
        if (!this.pool.threads.includes(thread)) return;
        thread.emit('error', new InputError(`a worker thread crashed, with exit code ${code}`));
      });
    }
  }

  /** A thread that dies meanwhile is no matter, but makes Tinypool call a method that its threads lack. */
  async destroy(): Promise<void> {
    const threads = this.pool.threads.map((thread) => Object.assign(thread, { removeListener() {} }));
    const exits = threads.map((thread) => new Promise((resolve) => thread.once('exit', resolve)));
    await Promise.allSettled([this.pool.destroy(), ...exits]);
  }
}
