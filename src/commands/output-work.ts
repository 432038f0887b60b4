/** A config's outputs as work. */
import type { OutputFile } from '../core/input/files.ts';
import type { OutputPlan } from '../outputs/output.ts';
import { checkWritable } from '../runtime/paths.ts';
import type { RunOptions } from '../runtime/progress.ts';
import { take, type Work } from '../runtime/work.ts';
import type { Job, JobOptions, WrittenFiles } from './job.ts';
import { prepareForThreads } from './open.ts';
import { type Pool, TASKS } from './tasks.ts';

/** An output is cut into at least so many batches, if it has the parts, so that machines finish together. */
const LEAST_BATCHES = 64;
const MOST_PARTS = 8;
const MOST_WORKING_BYTES = 2e8;

function batchesOf({ partCount, costNs, bytesPerPart }: OutputPlan, step: number) {
  const size = Math.floor(Math.min(partCount / LEAST_BATCHES, MOST_PARTS, MOST_WORKING_BYTES / bytesPerPart)) || 1;
  return Array.from({ length: Math.ceil(partCount / size) }, (_, index) => {
    const count = Math.min(size, partCount - index * size);
    return { step, first: index * size, partCount: count, cost: ((costNs + 1) * count) / partCount };
  });
}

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
    if (!isPrepared) await gpu?.startGpu(job, options);
    if (!isPrepared) prepareForThreads(job, pool.threads);
    isPrepared = true;
    for (const [step, { outputs, plan }] of steps.entries()) {
      const parts = wanted
        .map((index) => batches[index])
        .filter((batch) => batch.step === step)
        .flatMap(({ first, partCount }) => Array.from({ length: partCount }, (_, index) => first + index));
      if (plan.picture && parts.length > 0) {
        const { drawPicture } = await import('./picture.ts');
        let drawn = 0;
        yield await drawPicture(job, plan.picture, pool, (costNs) => {
          drawn = Math.min(plan.costNs, drawn + costNs);
          show(plan, written + drawn);
        });
      } else if (gpu?.runsOnGpu(steps[step])) yield* gpu.partsOnGpu(job, steps[step], parts, pool);
      else yield* pool.inOrder('outputPart', parts.length, (index) => ({ handle, outputs, part: parts[index] }));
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
    const created: { output: number; path: string; file: OutputFile }[] = [];
    await job.destinations.check();
    written = 0;
    await job.destinations.write(async (create) => {
      for (const { plan } of steps) {
        await plan.write(partsOf(plan, parts), (typed) => {
          const path = destination(typed);
          const file = create(path);
          created.push({ output: plans.findIndex(({ paths }) => paths.includes(typed)), path, file });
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
