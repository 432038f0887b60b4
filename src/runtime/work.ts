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
  /** Batches whose results are already in place. No one need make them, and `write` gets no parts for them. */
  readonly done?: ReadonlySet<number>;
  readonly sources: Sources;
  /** Folders of finished parts are named by adding to this path. */
  readonly storePath: string;
  readonly tasks: TaskTable;
  /** How many threads are worth starting. */
  readonly threads: number;
  /** The parts of these batches, in order. They must survive structured cloning. */
  make(pool: TaskPool, batches: readonly number[]): AsyncGenerator<unknown>;
  /** Writes the results from the parts of all batches. */
  write(parts: AsyncIterator<unknown>): Promise<Report>;
}

/** The batches that `write` wants, in order. */
export const wantedBatches = ({ batches, done }: Work): number[] =>
  [...batches.keys()].filter((batch) => !done?.has(batch));

/** The next `count` parts, leaving the rest to be read. */
export async function* take(parts: AsyncIterator<unknown>, count: number): AsyncGenerator<unknown> {
  for (let index = 0; index < count; index++) yield (await parts.next()).value;
}

export async function makeBatch(work: Work, pool: TaskPool, batch: number): Promise<unknown[]> {
  const parts = [];
  for await (const part of work.make(pool, [batch])) parts.push(part);
  return parts;
}
