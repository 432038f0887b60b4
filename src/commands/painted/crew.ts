/** A bake's parts, on a pool's threads. */
import * as parts from '../../painting/bake/parts.ts';
import type { Crew } from '../../processes/process.ts';

const PARTS = { ...parts };

export type PartName = keyof typeof PARTS;

interface PartsTask {
  readonly name: PartName;
  readonly job: unknown;
  readonly items: readonly unknown[];
}

export const bakeParts = ({ name, job, items }: PartsTask): unknown[] =>
  items.map((item) => (PARTS[name] as (job: unknown, item: unknown) => unknown)(job, item));

/** What a bake asks of its pool. */
export const BAKE_POOL = { longTasks: true, youngHeapMb: 12 };

/** Enough that threads finish together, and few enough that sending out the job costs little. */
const TASKS_A_THREAD = 16;

interface Threads {
  readonly threads: number;
  run(task: 'bakeParts', input: PartsTask): Promise<unknown[]>;
}

/** `onDone` is told how many items of which part have just finished. */
export function crewOn(pool: Threads, onDone?: (name: PartName, items: number) => void): Crew {
  return {
    async each<Job, Item, Result>(part: (job: Job, item: Item) => Result, job: Job, items: readonly Item[]) {
      const name = (Object.keys(PARTS) as PartName[]).find((key) => (PARTS[key] as unknown) === part);
      if (!name) throw new Error(`${part.name} is not listed in parts.ts`);
      const size = Math.ceil(items.length / (TASKS_A_THREAD * pool.threads));
      const tasks = Array.from({ length: size && Math.ceil(items.length / size) }, async (_, task) => {
        const results = await pool.run('bakeParts', { name, job, items: items.slice(task * size, (task + 1) * size) });
        onDone?.(name, results.length);
        return results as Result[];
      });
      return (await Promise.all(tasks)).flat(1) as Result[];
    },
  };
}
