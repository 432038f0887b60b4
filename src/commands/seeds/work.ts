/** Many seeds of one config as work. A batch is a whole seed, which writes its own folder. */
import { isAbsolute, join, relative, sep } from 'node:path';
import { InputError, refuse } from '../../core/input/errors.ts';
import { Destinations } from '../../runtime/destinations.ts';
import { digestOf, identityOf } from '../../runtime/farm/identity.ts';
import { runHere } from '../../runtime/farm/resume.ts';
import { namesIn } from '../../runtime/paths.ts';
import { type TaskPool, threadsFor } from '../../runtime/pool.ts';
import type { Work } from '../../runtime/work.ts';
import type { GenerateOptions } from '../generate.ts';
import { type Job, prepareJob } from '../job.ts';
import { MAX_SEEDS, type SeedRange } from './range.ts';
import { TASKS_AND_SEEDS } from './tasks.ts';
import {
  FORMAT_VERSION,
  makeSeed,
  RECORD_FILE,
  recordIn,
  type SeedOutcome,
  type SeedRecord,
  writeJson,
} from './world.ts';

const INDEX_FILE = 'index.json';

export interface SeedsReport {
  /** The path of index.json. */
  index: string;
  /** Those that were asked for, each with its folder, and its files by their paths within that. */
  seeds: ({ folder: string } & Pick<SeedRecord, 'seed' | 'files'>)[];
  /** How many of them an earlier run had made. */
  resumed_seeds: number;
}

const nameOf = (seed: number): string => `seed_${seed}`;

function checkRange({ first, last }: SeedRange, { seed }: GenerateOptions): void {
  if (!(Number.isSafeInteger(first) && Number.isSafeInteger(last) && first >= 0 && first <= last))
    refuse('seeds', 'must run between two whole numbers from 0 up, with the first no larger than the last');
  if (last - first >= MAX_SEEDS) refuse('seeds', `must be at most ${MAX_SEEDS} in one run`);
  if (seed !== undefined) refuse('seed', 'cannot be given with a range of seeds');
}

/** Refuses outputs that every seed would write to one place. */
function checkPaths({ project, plans, destination }: Job): void {
  const folder = destination('.');
  project.document.locating(() => {
    if (plans.length === 0) refuse('outputs', 'there are none, so each seed would have an empty folder');
    for (const [index, { paths }] of plans.entries()) {
      const ways = paths.map((path) => relative(folder, destination(path)));
      if (paths.some(isAbsolute) || ways.some((way) => way.split(sep)[0] === '..' || way === RECORD_FILE))
        refuse(['outputs', index, 'path'], `must stay within each seed's folder, and not be named ${RECORD_FILE}`);
    }
  });
}

/** @internal */
export async function seedsWork(
  source: string | object,
  range: SeedRange,
  options: GenerateOptions,
): Promise<Work<SeedsReport>> {
  checkRange(range, options);
  const { signal, onProgress, onWarning, overwrite, checkpoint } = options;
  const said = new Set<string>();
  const warn = (message: string) => said.size < said.add(message).size && onWarning?.(message);
  const first = await prepareJob(source, {
    ...options,
    onWarning: warn,
    seed: range.first,
    subfolder: nameOf(range.first),
  });
  checkPaths(first);
  const { project, handle, backend, named: inputs } = first;
  const root = options.outputDir ?? handle.folder;
  const index = join(root, INDEX_FILE);
  await new Destinations({ overwrite, inputs: first.inputs }).claim(index).check();

  // The config as it is now, so that an edit during the run cannot change the later seeds.
  const config = { ...(project.document.value as object), seed: undefined };
  const job = digestOf(await identityOf({ backend, settings: config, inputs }, signal));
  const count = range.last - range.first + 1;
  const costNs = first.steps.reduce((sum, { plan }) => sum + plan.costNs, project.prepared.costNs);
  const threads = threadsFor(count * costNs, options.threads);
  const isShared = count >= threads && backend === 'cpu' && !project.hasRegisteredLayers;
  const taskOf = (seed: number, threads: number | undefined) => ({
    ...{ config, seed, job, resumes: !project.hasRegisteredLayers && checkpoint !== 'never' },
    options: { folder: handle.folder, outputDir: join(root, nameOf(seed)), threads, backend, overwrite, checkpoint },
  });
  const makeHere = (seed: number) => {
    const task = taskOf(seed, options.threads);
    return makeSeed({ ...task, options: { ...task.options, signal } });
  };

  async function* make(pool: TaskPool<typeof TASKS_AND_SEEDS>, batches: readonly number[]) {
    if (pool.hasWorkers) yield* pool.inOrder('makeSeed', batches.length, (at) => taskOf(range.first + batches[at], 1));
    else for (const batch of batches) yield await makeHere(range.first + batch);
  }

  function entryOf(name: string) {
    const record = recordIn(join(root, name), job);
    return record && nameOf(record.seed) === name ? [{ seed: record.seed, folder: name, files: record.files }] : [];
  }

  async function write(outcomes: AsyncIterator<unknown>): Promise<SeedsReport> {
    let resumed = 0;
    for (let done = 1; done <= count; done++) {
      const { wasThere, warnings } = (await outcomes.next()).value as SeedOutcome;
      for (const warning of warnings) warn(warning);
      if (wasThere) resumed++;
      onProgress?.({ label: nameOf(range.first + done - 1), done, total: count });
    }
    // Seeds of the same job from other runs stay in the index.
    const names = namesIn(root).filter((name) => /^seed_\d+$/.test(name));
    const all = names.flatMap(entryOf).sort((one, other) => one.seed - other.seed);
    const asked = all.filter(({ seed }) => seed >= range.first && seed <= range.last);
    if (asked.length < count) {
      const reason = `only ${asked.length} of the ${count} seeds are here; gather the rest, or make them without --shard`;
      throw new InputError(reason, { file: root });
    }
    await writeJson(index, { format_version: FORMAT_VERSION, config, seeds: all }, overwrite);
    const seeds = asked.map((entry) => ({ ...entry, folder: join(root, entry.folder) }));
    return { index, seeds, resumed_seeds: resumed };
  }

  return {
    batches: Array.from({ length: count }, () => ({ partCount: 1, cost: 1 })),
    sources: { backend, settings: { config, range }, inputs },
    storePath: index,
    tasks: TASKS_AND_SEEDS,
    threads: isShared ? threads : 1,
    make,
    write,
  };
}

/** Writes a config's outputs once for each seed, into seed_N under the output folder. Run again, it makes only the rest. */
export async function generateSeeds(
  source: string | object,
  seeds: SeedRange,
  options: GenerateOptions = {},
): Promise<SeedsReport & { seconds: number }> {
  const startMs = performance.now();
  const work = await seedsWork(source, seeds, options);
  const { resumed_share: _, ...report } = await runHere(work, { ...options, checkpoint: 'never' });
  return { ...report, seconds: (performance.now() - startMs) / 1000 };
}
