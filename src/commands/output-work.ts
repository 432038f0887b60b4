/** Outputs as work for the runner. */
import type { OutputFile } from '../core/input/files.ts';
import type { OutputPlan, Parts, Spread } from '../outputs/output.ts';
import { checkWritable } from '../runtime/paths.ts';
import type { RunOptions } from '../runtime/progress.ts';
import { take, type Work } from '../runtime/work.ts';
import type { Job, JobOptions, WrittenFiles } from './job.ts';
import { type OpenProject, prepareForThreads } from './open.ts';
import type { PlanKey } from './output-part.ts';
import { Pool, TASKS } from './tasks.ts';

/** An output is cut into at least so many batches, if it has the parts, so that machines finish together. */
const LEAST_BATCHES = 64;
const MOST_PARTS = 8;
const MOST_WORKING_BYTES = 2e8;

function batchesOf({ partCount, costNs, bytesPerPart }: Parts, step = 0) {
  const size = Math.floor(Math.min(partCount / LEAST_BATCHES, MOST_PARTS, MOST_WORKING_BYTES / bytesPerPart)) || 1;
  return Array.from({ length: Math.ceil(partCount / size) }, (_, index) => {
    const count = Math.min(size, partCount - index * size);
    return { step, first: index * size, partCount: count, cost: ((costNs + 1) * count) / partCount };
  });
}

const partsIn = (batches: { first: number; partCount: number }[]): number[] =>
  batches.flatMap(({ first, partCount }) => Array.from({ length: partCount }, (_, index) => first + index));

/** What is the same in the work of any one plan. `ownFolder` is where it spools when the runner names no other. */
export function planWork(
  open: OpenProject,
  key: PlanKey,
  plan: Parts,
  options: RunOptions & { threads: number },
  ownFolder = () => '',
) {
  const { handle } = open;
  const batches = batchesOf(plan);
  return {
    batches,
    tasks: TASKS,
    threads: options.threads,
    make(pool: Pool, wanted: readonly number[], folder = ownFolder()) {
      prepareForThreads(open, pool.threads);
      const parts = partsIn(wanted.map((batch) => batches[batch]));
      return pool.inOrder('outputPart', parts.length, (index) => ({ handle, key, folder, part: parts[index] }));
    },
    /** Runs the writing with a way to spread steps: over the pool that makes the parts, or else over one of its own. */
    spreading<Result>(given: Pool | undefined, write: (spread: Spread) => Promise<Result>): Promise<Result> {
      const over = (pool: Pool) =>
        write((inputs) =>
          pool.inOrder('outputStep', inputs.length, (index) => ({
            handle,
            key,
            folder: ownFolder(),
            input: inputs[index],
          })),
        );
      return given ? over(given) : Pool.with(options, over);
    },
  };
}

/** A config's outputs. */
export function outputWork(job: Job, options: RunOptions & JobOptions): Work<WrittenFiles> {
  const { signal, onProgress } = options;
  const { project, handle, plans, steps, threads, backend, destination } = job;
  const batches = steps.flatMap(({ plan }, step) => batchesOf(plan, step));
  const total = steps.reduce((sum, { plan }) => sum + plan.costNs + 1, 0);
  let written = 0;
  let isPrepared = false;
  const show = ({ paths }: OutputPlan, done: number) =>
    onProgress?.({ label: paths[0], done: Math.min(total, done), total });

  async function* make(pool: Pool, wanted: readonly number[]) {
    const gpu = backend === 'gpu' ? await import('./gpu/backend.ts') : undefined;
    const started = isPrepared ? undefined : gpu?.startGpu(job, options);
    started?.catch(() => {});
    if (!isPrepared) prepareForThreads(job, pool.threads);
    isPrepared = true;
    for (const [step, { outputs, plan }] of steps.entries()) {
      const parts = partsIn(wanted.map((index) => batches[index]).filter((batch) => batch.step === step));
      if (parts.length === 0 || !gpu?.runsOnGpu(steps[step])) await started;
      if (plan.picture && parts.length > 0) {
        const { drawPicture } = await import('./picture.ts');
        let drawn = 0;
        yield await drawPicture(job, plan.picture, pool, (costNs) => {
          drawn = Math.min(plan.costNs, drawn + costNs);
          show(plan, written + drawn);
        });
      } else if (gpu?.runsOnGpu(steps[step])) yield* gpu.partsOnGpu(job, steps[step], parts, pool, started);
      else
        yield* pool.inOrder('outputPart', parts.length, (index) => ({
          handle,
          key: { outputs },
          folder: '',
          part: parts[index],
        }));
    }
  }

  async function* partsOf(plan: OutputPlan, parts: AsyncIterator<unknown>) {
    for await (const part of take(parts, plan.partCount)) {
      yield part;
      written += (plan.costNs + 1) / plan.partCount;
      show(plan, written);
    }
  }

  async function write(parts: AsyncIterator<unknown>) {
    for (const path of plans.flatMap(({ paths }) => paths)) checkWritable(destination(path));
    const owners = new Map(plans.flatMap(({ paths }, output) => paths.map((path) => [path, output])));
    const created: { output: number; path: string; file: OutputFile }[] = [];
    await job.destinations.check();
    written = 0;
    await job.destinations.write(async (create) => {
      for (const { plan } of steps) {
        await plan.write(partsOf(plan, parts), (typed) => {
          const path = destination(typed);
          const file = create(path);
          created.push({ output: owners.get(typed) as number, path, file });
          return file;
        });
      }
      signal?.throwIfAborted();
    });
    const files = created
      .sort((a, b) => a.output - b.output)
      .map(({ output, path, file }) => ({
        type: project.config.outputs[output].type,
        path,
        bytes: file.size,
        left_out: plans[output].leftOut?.(),
      }));
    return { files };
  }

  const sources = { backend, settings: project.config, inputs: job.named };
  return {
    batches,
    sources,
    storePath: destination(plans[0]?.paths[0] ?? 'terrane'),
    tasks: TASKS,
    threads,
    make,
    write,
  };
}
