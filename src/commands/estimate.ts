import { availableParallelism } from 'node:os';
import { CACHE_BUDGET_BYTES } from '../core/cache.ts';
import type { Window } from '../core/geometry/grid.ts';
import { expectedFeatures } from '../outputs/project.ts';
import { THREAD_BYTES } from '../runtime/pool.ts';
import { type JobOptions, prepareJob } from './job.ts';

export interface Estimate {
  outputs: {
    type: string;
    path: string;
    width?: number;
    height?: number;
    spacing_m: number;
    window: Window;
    expected_features: Record<string, number>;
  }[];
  threads: number;
  estimated_seconds: number;
  estimated_bytes: number;
}

const START_SECONDS = 0.2;
/** A thread's code runs slowly until it has been optimised. */
const WARMING_SECONDS = 0.8;
const PROCESS_BYTES = 70e6;
/** While a catalogue is read, its text and rows take about this many times the memory of its index. */
const READING_FACTOR = 3;
const READING_NS_A_BYTE = 25;
/** Caches fill at about this rate, up to their budget. */
const CACHED_BYTES_A_SECOND = 40e6;

/** Checks a config and its files as `generate` would, and says what the job would take. */
export async function estimate(config: string, options: JobOptions): Promise<Estimate> {
  const { project, plans, steps, threads, destination } = await prepareJob(config, options);
  const outputs = plans.map((plan, index) => {
    const { grid, spacingM, window } = plan.coverage;
    const counts = Object.entries(expectedFeatures(plan)).map(([kind, count]) => [kind, Math.round(count)]);
    return {
      type: project.config.outputs[index].type,
      path: destination(plan.paths[0]),
      width: grid?.width,
      height: grid?.height,
      spacing_m: spacingM,
      window,
      expected_features: Object.fromEntries(counts),
    };
  });
  const workSeconds = steps.reduce((sum, { plan }) => sum + plan.costNs, 0) / 1e9;
  const partBytes = Math.max(0, ...steps.map(({ plan }) => plan.bytesPerPart));
  const cacheBytes = Math.round(Math.min(CACHE_BUDGET_BYTES, (CACHED_BYTES_A_SECOND * workSeconds) / threads));
  return {
    outputs,
    threads,
    estimated_seconds:
      START_SECONDS +
      Math.min(WARMING_SECONDS, 2 * workSeconds) +
      (project.prepared.costNs + READING_NS_A_BYTE * project.prepared.bytes) / 1e9 +
      workSeconds / Math.min(threads, availableParallelism()),
    estimated_bytes:
      PROCESS_BYTES + READING_FACTOR * project.prepared.bytes + threads * (THREAD_BYTES + cacheBytes + partBytes),
  };
}
