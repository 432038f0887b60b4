import type { OutputFile } from '../input/files.ts';
import { type Job, type JobOptions, prepareJob } from './job.ts';
import { prepareForThreads } from './open.ts';
import { Pool } from './pool.ts';
import type { RunOptions } from './progress.ts';
import { staging } from './staging.ts';

export type GenerateOptions = JobOptions & RunOptions;

export interface GenerateReport {
  files: { type: string; path: string; bytes: number }[];
  threads: number;
  seconds: number;
}

/** Writes the outputs of a config: a file's path, or an object. Either all are written or, on any failure, none. */
export async function generate(config: string | object, options: GenerateOptions = {}): Promise<GenerateReport> {
  const startMs = performance.now();
  const { signal, onProgress } = options;
  const job = await prepareJob(config, options);
  const { project, handle, plans, steps, threads, destination } = job;
  if (plans.length === 0) project.warn('the config has no outputs, so nothing is written');
  const total = steps.reduce((sum, { plan }) => sum + plan.costNs + 1, 0);
  let done = 0;

  async function* partsOf(pool: Pool, { outputs, plan }: Job['steps'][number]) {
    const { partCount, costNs, paths, picture } = plan;
    const advance = (doneNs: number) => {
      done = Math.min(total, done + doneNs);
      onProgress?.({ label: paths[0], done, total });
    };
    if (picture) {
      const { drawPicture } = await import('./picture.ts');
      yield await drawPicture(job, picture, pool, advance);
      advance(1);
      return;
    }
    for await (const part of pool.inOrder('outputPart', partCount, (part) => ({ handle, outputs, part }))) {
      yield part;
      advance((costNs + 1) / partCount);
    }
  }

  const written: { output: number; path: string; file: OutputFile }[] = [];
  await staging(async (create) => {
    prepareForThreads(job, threads);
    await Pool.with({ threads, signal }, async (pool) => {
      for (const step of steps) {
        await step.plan.write(partsOf(pool, step), (typed) => {
          const path = destination(typed);
          const file = create(path);
          written.push({ output: plans.findIndex(({ paths }) => paths.includes(typed)), path, file });
          return file;
        });
      }
    });
    signal?.throwIfAborted();
  });
  const files = written
    .sort((a, b) => a.output - b.output)
    .map(({ output, path, file }) => ({ type: project.config.outputs[output].type, path, bytes: file.size }));
  return { files, threads, seconds: (performance.now() - startMs) / 1000 };
}
