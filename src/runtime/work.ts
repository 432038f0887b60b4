import type { InputFile } from '../core/input/files.ts';
import type { TaskPool, TaskTable } from './pool.ts';

/** Consecutive parts that are made, kept and sent to a machine together. */
export interface Batch {
  readonly partCount: number;
  /** In any unit that follows time. */
  readonly cost: number;
}

/** All that decides what a job's parts hold, but for Terrane's own version. */
export interface Sources {
  readonly backend: string;
  /** Plain JSON, free of anything that differs from one machine to the next. */
  readonly settings: unknown;
  /** By names that are the same on every machine. */
  readonly inputs: ReadonlyMap<string, InputFile>;
}

/**
 * A job as parts that any thread of any machine can make, and that one writes in order. The batches follow from the
 * sources alone, so a local run, shards and a queue all cut a job alike.
 */
export interface Work<Report = unknown> {
  readonly batches: readonly Batch[];
  readonly sources: Sources;
  /** Folders of finished parts are named by adding to this path. */
  readonly storePath: string;
  readonly tasks: TaskTable;
  /** How many threads are worth starting. */
  readonly threads: number;
  /** As a pool's option. */
  readonly youngHeapMb?: number;
  /** Only for work whose `write` puts each batch in place for good: those that are not there yet. */
  lacking?(): Promise<number[]>;
  /** The parts of these batches, in order. They must survive structured cloning. What they spool goes in `folder`. */
  make(pool: TaskPool, batches: readonly number[], folder?: string): AsyncGenerator<unknown>;
  /** Writes the results from the parts of the wanted batches. `pool` is the one that makes them, if that is here. */
  write(parts: AsyncGenerator<unknown>, pool?: TaskPool): Promise<Report>;
}

export const wantedBatches = async (work: Work): Promise<number[]> => work.lacking?.() ?? [...work.batches.keys()];

/** Where a run and where shards keep their finished parts. */
export const storeFolders = (storePath: string) => [`${storePath}.parts`, `${storePath}.shards`] as const;

/** The next `count` parts, leaving the rest to be read. */
export async function* take(parts: AsyncIterator<unknown>, count: number): AsyncGenerator<unknown> {
  for (let index = 0; index < count; index++) yield (await parts.next()).value;
}

export async function makeBatch(work: Work, pool: TaskPool, batch: number, folder?: string): Promise<unknown[]> {
  const parts = [];
  for await (const part of work.make(pool, [batch], folder)) parts.push(part);
  return parts;
}
