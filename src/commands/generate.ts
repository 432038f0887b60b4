import { refuse } from '../core/input/errors.ts';
import { runHere } from '../runtime/farm/resume.ts';
import type { Checkpoint, RunOptions } from '../runtime/progress.ts';
import { type JobOptions, prepareJob, type WrittenFiles } from './job.ts';
import { outputWork } from './output-work.ts';

export interface GenerateOptions extends JobOptions, RunOptions {
  /** Whether finished parts are kept on disk, so that a stopped run can resume. The default is only in long runs. */
  checkpoint?: Checkpoint;
  /** @internal As a pool's option. */
  mayBlock?: boolean;
}

export interface GenerateReport extends WrittenFiles {
  threads: number;
  seconds: number;
  /** The share of the work that an earlier run had done. */
  resumed_share: number;
}

/** Writes the outputs of a config: a file's path, or an object. Either all are written or, on any failure, none. */
export async function generate(config: string | object, options: GenerateOptions = {}): Promise<GenerateReport> {
  const startMs = performance.now();
  const job = await prepareJob(config, options);
  const { project, threads } = job;
  if (job.plans.length === 0) project.warn('the config has no outputs, so nothing is written');
  // Nothing tells whether a registered layer's code has changed since its parts were kept.
  if (project.hasRegisteredLayers && options.checkpoint === 'always')
    refuse('checkpoint', 'a config with registered layers cannot resume; leave this out');
  const checkpoint = project.hasRegisteredLayers ? 'never' : options.checkpoint;
  const report = await runHere(outputWork(job, options), { ...options, checkpoint });
  return { ...report, threads, seconds: (performance.now() - startMs) / 1000 };
}
