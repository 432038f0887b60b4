/** Worker threads, whose every way of dying fails a task with its cause. */
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { InputError } from '../core/input/errors.ts';
import { isOutOfMemory, WORKER_LIMITS } from './address-space.ts';

function explained(error: NodeJS.ErrnoException): Error {
  if (error?.code === 'ERR_WORKER_OUT_OF_MEMORY' || isOutOfMemory(error))
    return new InputError(
      'a worker thread ran out of memory; use fewer --threads, or a smaller job',
      {},
      'out_of_memory',
    );
  const [, code] = /^worker exited with code: (.*)/.exec(error?.message) ?? [];
  return code ? new InputError(`a worker thread crashed, with exit code ${code}`, {}, 'worker_failed') : error;
}

export class Threads {
  private readonly pool: Piscina;
  /** How to fail each task that has not ended. */
  private readonly unsettled = new Set<(error: Error) => void>();

  constructor(count: number, tasksHeld = 1, youngHeapMb?: number) {
    // Workers beyond the cores start only when there is work for them.
    this.pool = new Piscina({
      filename: createRequire(import.meta.url).resolve('#worker'),
      minThreads: Math.min(count, availableParallelism()),
      maxThreads: count,
      concurrentTasksPerWorker: tasksHeld,
      resourceLimits: { ...WORKER_LIMITS, ...(youngHeapMb && { maxYoungGenerationSizeMb: youngHeapMb }) },
      idleTimeout: 60_000,
      recordTiming: false,
    });
    // A thread died with no task of its own, as when it cannot start. Tasks that wait for it would wait for ever.
    this.pool.on('error', (error: Error) => {
      for (const fail of this.unsettled) fail(explained(error));
    });
  }

  run(task: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.unsettled.add(reject);
      this.pool
        .run(task)
        .then(resolve, (error) => reject(explained(error)))
        .finally(() => this.unsettled.delete(reject));
    });
  }

  destroy(): Promise<void> {
    return this.pool.destroy();
  }
}
