import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { runTask, type TaskInput, type TaskName, type TaskResult } from '../commands/tasks.ts';
import { InputError } from '../core/input/errors.ts';
import { fittingWorkers } from './address-space.ts';
import type { Threads } from './threads.ts';

export const MAX_THREADS = 4096;
/** Work shorter than this is over before workers would have started. */
export const WORTH_THREADS_NS = 3e8;

/** As many as were asked for or, for 0, as many as are worth starting, if there is room for them. */
export const threadsFor = (costNs: number, asked = 0): number =>
  Math.max(1, Math.min(asked || (costNs < WORTH_THREADS_NS ? 1 : availableParallelism()), fittingWorkers()));

/** Worker threads that run the tasks of `tasks.ts`. With one thread, tasks run on the caller's own. */
export class Pool {
  private constructor(
    readonly threads: number,
    private readonly workers: Threads | undefined,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /**
   * Runs `work` with a pool of so many threads, 0 for one a core, and stops them all when it ends or is cancelled.
   * With `longTasks` even a single thread is a worker, so that a task can be cancelled part way.
   */
  static async with<Result>(
    { threads = 0, signal, longTasks }: { threads?: number; signal?: AbortSignal; longTasks?: boolean },
    work: (pool: Pool) => Promise<Result>,
  ): Promise<Result> {
    const fitting = fittingWorkers();
    const count = Math.max(1, Math.min(threads || availableParallelism(), fitting));
    const needsWorkers = count > 1 || (longTasks && signal && fitting > 0);
    const workers = needsWorkers ? new (await import('./threads.ts')).Threads(count) : undefined;
    try {
      return await work(new Pool(count, workers, signal));
    } finally {
      await workers?.destroy();
    }
  }

  async run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskResult<Name>> {
    const { workers, signal } = this;
    // Without a turn of the event loop, a signal to stop would never be heard.
    if (!workers) await setImmediate();
    signal?.throwIfAborted();
    if (!workers) return runTask(name, input);
    const reply = await untilAborted(workers.run({ name, input }), signal);
    if ('refusal' in reply) throw new InputError(reply.refusal.reason, reply.refusal.place);
    return reply.result as TaskResult<Name>;
  }

  /** The results of `count` tasks, in order. Only a few run ahead, so memory follows the task and not the job. */
  async *inOrder<Name extends TaskName>(
    name: Name,
    count: number,
    inputAt: (index: number) => TaskInput<Name>,
  ): AsyncGenerator<TaskResult<Name>> {
    const lead = this.workers ? 4 * this.threads : 1;
    const pending: Promise<TaskResult<Name>>[] = [];
    for (let next = 0; next < count || pending.length > 0; ) {
      for (; next < count && pending.length < lead; next++) {
        const task = this.run(name, inputAt(next));
        // A failure is reported when its turn comes; those after it are of no interest.
        task.catch(() => {});
        pending.push(task);
      }
      yield await (pending.shift() as Promise<TaskResult<Name>>);
    }
  }
}

export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  // A signal of its own, since one signal warns of a leak past ten listeners.
  const own = AbortSignal.any([signal]);
  return new Promise((resolve, reject) => {
    const stop = () => reject(own.reason);
    own.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => own.removeEventListener('abort', stop));
  });
}
