import { availableParallelism, totalmem } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { CACHE_BUDGET_BYTES } from '../core/cache.ts';
import { InputError } from '../core/input/errors.ts';
import { fittingWorkers } from './address-space.ts';
import { Sharing } from './sharing.ts';
import type { Threads } from './threads.ts';

export const MAX_THREADS = 4096;
/** Work shorter than this is over before workers would have started. */
export const WORTH_THREADS_NS = 3e8;

/** With more threads than this, the caller's is better spent on feeding them and on writing. */
const MOST_WITH_CALLER = 4;

/** A thread's own heap and code. */
export const THREAD_BYTES = 70e6;

/** macOS counts its file cache as in use. */
export const freeBytes = (): number => (process.platform === 'darwin' ? totalmem() / 2 : process.availableMemory());

/** One for each core, or as many as free memory holds once their caches are full. */
export function defaultThreads(): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(freeBytes() / (THREAD_BYTES + CACHE_BUDGET_BYTES))));
}

/** As many as were asked for or, for 0, as many as are worth starting, if there is room for them. */
export const threadsFor = (costNs: number, asked = 0): number =>
  Math.max(1, Math.min(asked || (costNs < WORTH_THREADS_NS ? 1 : defaultThreads()), fittingWorkers()));

/** What threads can be asked to do, by name. Each is loaded when first needed. */
export type TaskTable = Record<string, () => Promise<(input: never) => unknown>>;
export type InputOf<Tasks extends TaskTable, Name extends keyof Tasks> = Parameters<
  Awaited<ReturnType<Tasks[Name]>>
>[0];
export type ResultOf<Tasks extends TaskTable, Name extends keyof Tasks> = Awaited<
  ReturnType<Awaited<ReturnType<Tasks[Name]>>>
>;

/** An error loses its class on the way between threads, so a user's mistake travels as a value. */
type Reply = { result: unknown } | { refusal: Pick<InputError, 'reason' | 'place' | 'code'> };

const loaded = new Map<TaskTable[string], ReturnType<TaskTable[string]>>();

async function runTask(load: TaskTable[string], input: unknown): Promise<unknown> {
  const task = loaded.get(load) ?? load();
  loaded.set(load, task);
  return (await task)(input as never);
}

/** What a worker's file exports. */
export function serving(tasks: TaskTable) {
  async function reply(name: string, input: unknown): Promise<Reply> {
    try {
      return { result: await runTask(tasks[name], input) };
    } catch (error) {
      if (error instanceof InputError)
        return { refusal: { reason: error.reason, place: error.place, code: error.code } };
      throw error;
    }
  }
  // A worker that holds several tasks does them one at a time, and sends each reply before it starts the next.
  let last: Promise<unknown> = Promise.resolve();
  return ({ name, input }: { name: string; input: unknown }): Promise<Reply> => {
    const replied = last.then(() => reply(name, input));
    last = replied.catch(() => {}).then(() => setImmediate());
    return replied;
  };
}

export interface PoolOptions {
  /** 0 is one for each core. */
  threads?: number;
  signal?: AbortSignal;
  /** Makes even a single thread a worker, so that a task can be cancelled part way. */
  longTasks?: boolean;
  /** The caller's thread has nothing else to answer, so it may be one of the threads. That saves starting a worker. */
  mayBlock?: boolean;
  /** The room for each worker's new objects. Tasks that make few need far less than V8 would take. */
  youngHeapMb?: number;
}

/** Worker threads. With one thread, tasks run on the caller's own. */
export class TaskPool<Tasks extends TaskTable = TaskTable> {
  private constructor(
    private readonly tasks: TaskTable,
    readonly threads: number,
    private readonly workers: Threads | undefined,
    private readonly signal: AbortSignal | undefined,
    private readonly sharing: Sharing | undefined,
  ) {}

  /** Runs `work` with a pool, and stops its threads when it ends or is cancelled. Workers must serve the same tasks. */
  static async with<Tasks extends TaskTable, Result>(
    tasks: Tasks,
    { threads = 0, signal, longTasks, mayBlock, youngHeapMb }: PoolOptions,
    work: (pool: TaskPool<Tasks>) => Promise<Result>,
  ): Promise<Result> {
    const fitting = fittingWorkers();
    const count = Math.max(1, Math.min(threads || defaultThreads(), fitting));
    const needsWorkers = count > 1 || (longTasks && signal && fitting > 0);
    const isShared = mayBlock && !longTasks && count > 1 && count <= MOST_WITH_CALLER;
    const sharing = isShared ? new Sharing(count - 1) : undefined;
    const workers = needsWorkers
      ? new (await import('./threads.ts')).Threads(isShared ? count - 1 : count, sharing?.mostHeld, youngHeapMb)
      : undefined;
    try {
      return await work(new TaskPool(tasks, count, workers, signal, sharing));
    } finally {
      sharing?.stop();
      await workers?.destroy();
    }
  }

  get hasWorkers(): boolean {
    return this.workers !== undefined;
  }

  async run<Name extends keyof Tasks & string>(
    name: Name,
    input: InputOf<Tasks, Name>,
  ): Promise<ResultOf<Tasks, Name>> {
    const { workers, signal } = this;
    // Without a turn of the event loop, a signal to stop would never be heard.
    if (!workers) await setImmediate();
    signal?.throwIfAborted();
    const here = async () => {
      signal?.throwIfAborted();
      return runTask(this.tasks[name], input);
    };
    if (!workers) return (await here()) as ResultOf<Tasks, Name>;
    const there = async () => {
      const reply = (await workers.run({ name, input })) as Reply;
      if ('refusal' in reply) throw new InputError(reply.refusal.reason, reply.refusal.place, reply.refusal.code);
      return reply.result;
    };
    return (await untilAborted(this.sharing?.run(here, there) ?? there(), signal)) as ResultOf<Tasks, Name>;
  }

  /** Ends all tasks now. */
  async stop(): Promise<void> {
    this.sharing?.stop();
    await this.workers?.destroy();
  }

  /** The results of `count` tasks, in order. Only a few run ahead, so memory follows the task and not the job. */
  async *inOrder<Name extends keyof Tasks & string>(
    name: Name,
    count: number,
    inputAt: (index: number) => InputOf<Tasks, Name>,
  ): AsyncGenerator<ResultOf<Tasks, Name>> {
    // A caller that shares the work gets well ahead while its workers start.
    const lead = this.workers ? (this.sharing ? 8 : 4) * this.threads : 1;
    const pending: Promise<ResultOf<Tasks, Name>>[] = [];
    for (let next = 0; next < count || pending.length > 0; ) {
      for (; next < count && pending.length < lead; next++) {
        const task = this.run(name, inputAt(next));
        // A failure is reported when its turn comes; those after it are of no interest.
        task.catch(() => {});
        pending.push(task);
      }
      yield await (pending.shift() as Promise<ResultOf<Tasks, Name>>);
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
