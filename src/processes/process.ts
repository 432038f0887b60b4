/** What a whole-map process is, and how it shares out its work. */
import { type Tile, tileAt, tileCount } from '../core/geometry/grid.ts';
import type { FieldName, Land, LandGrid } from './land.ts';

/**
 * Runs one function over many items, on whatever threads there are. A part must be listed in `painting/bake/parts.ts`. It may write
 * only its own item's cells, and may not read what another item writes, so no result depends on the threads.
 */
export interface Crew {
  each<Job, Item, Result>(part: (job: Job, item: Item) => Result, job: Job, items: readonly Item[]): Promise<Result[]>;
}

/** Does everything on the caller's thread. */
export const alone: Crew = { each: async (part, job, items) => items.map((item) => part(job, item)) };

/** Work that shares out some of its parts, and that can also be done on one thread without waiting. */
export type Steps<Result> = Generator<
  { part: (job: never, item: never) => unknown; job: unknown; items: readonly unknown[] },
  Result,
  unknown[]
>;

/** `Crew.each`, as a step. */
export function* shareOut<Job, Item, Result>(
  part: (job: Job, item: Item) => Result,
  job: Job,
  items: readonly Item[],
): Steps<Result[]> {
  return (yield { part, job, items }) as Result[];
}

export function doAlone<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; ) {
    if (step.done) return step.value;
    const { part, job, items } = step.value;
    step = steps.next(items.map((item) => part(job as never, item as never)));
  }
}

export async function doWith<Result>(crew: Crew, steps: Steps<Result>): Promise<Result> {
  for (let step = steps.next(); ; ) {
    if (step.done) return step.value;
    const { part, job, items } = step.value;
    step = steps.next(await crew.each(part, job as never, items as never[]));
  }
}

export const TILE_CELLS = 256;

export const tilesOf = (grid: Pick<LandGrid, 'width' | 'height'>): Tile[] =>
  Array.from({ length: tileCount(grid, TILE_CELLS) }, (_, index) => tileAt(grid, TILE_CELLS, index));

/** The part of the land that a process may touch. */
export type Fields<Name extends FieldName> = Pick<Land, 'grid' | Name>;

/** Where a process works: the tiles that hold land, and the threads to do them on. */
export interface Site {
  readonly tiles: readonly Tile[];
  readonly crew: Crew;
}

export interface Process<Name extends FieldName, Settings, Result> {
  readonly reads: readonly Name[];
  readonly writes: readonly Name[];
  run(land: Land, settings: Settings, site: Site): Promise<Result>;
}

/** Declares a process. It is handed only the fields that it names. */
export function defineProcess<const Name extends FieldName, Settings, Result>(
  { reads, writes }: { reads: readonly Name[]; writes: readonly Name[] },
  run: (fields: Fields<Name>, settings: Settings, site: Site) => Promise<Result>,
): Process<Name, Settings, Result> {
  const fieldsOf = (land: Land) =>
    Object.fromEntries(['grid' as const, ...reads, ...writes].map((name) => [name, land[name]])) as Fields<Name>;
  return { reads, writes, run: (land, settings, site) => run(fieldsOf(land), settings, site) };
}
