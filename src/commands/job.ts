import { join } from 'node:path';
import { refuse, within } from '../core/input/errors.ts';
import type { LeftOut, OutputPlan } from '../outputs/output.ts';
import { BRIEF_NS, Destinations, type WriteRules } from '../runtime/destinations.ts';
import { pathFrom } from '../runtime/disk.ts';
import { MAX_THREADS, threadsFor } from '../runtime/pool.ts';
import { type LoadOptions, type OpenProject, openProject } from './open.ts';

export type Backend = 'cpu' | 'gpu';

export interface JobOptions extends LoadOptions, Pick<WriteRules, 'overwrite'> {
  /** Where relative output paths start, if not in the config's folder. */
  outputDir?: string;
  /** @internal A folder under that one. */
  subfolder?: string;
  /** Worker threads; 0, the default, is one for each core. */
  threads?: number;
  /** Where heightmaps are worked out. The default, and the reference, is the CPU. */
  backend?: Backend;
  /** Told which device the GPU back end uses, and what runs there. */
  onInfo?: (message: string) => void;
}

export interface WrittenFiles {
  files: { type: string; path: string; bytes: number; left_out?: LeftOut }[];
}

/** All of a config's outputs, checked and ready to make. */
export interface Job extends OpenProject {
  readonly plans: OutputPlan[];
  /** The same work in the order it is done, with outputs that share an evaluation of the ground as one step. */
  readonly steps: { outputs: number[]; plan: OutputPlan }[];
  readonly threads: number;
  readonly backend: Backend;
  readonly destinations: Destinations;
  /** Where an output's path, as typed, is on disk. */
  destination(typed: string): string;
}

export async function prepareJob(config: string | object, options: JobOptions): Promise<Job> {
  const { threads: asked = 0, backend = 'cpu' } = options;
  if (backend !== 'cpu' && backend !== 'gpu') refuse('backend', `must be cpu or gpu, not ${backend}`);
  if (!Number.isInteger(asked) || asked < 0 || asked > MAX_THREADS) {
    refuse('threads', `must be a whole number from 0 to ${MAX_THREADS}, not ${asked}`);
  }
  const open = await openProject(config, options);
  const { project, handle } = open;
  const destination = (typed: string) =>
    pathFrom(join(options.outputDir ?? handle.folder, options.subfolder ?? ''), typed);
  const plans: OutputPlan[] = [];
  for (const index of project.config.outputs.keys()) plans.push(await project.plan(index));

  const { overwrite, onWarning } = options;
  const isBrief = plans.reduce((sum, plan) => sum + plan.costNs, project.prepared.costNs) < BRIEF_NS;
  const destinations = new Destinations({ inputs: open.inputs, overwrite, onWarning, isBrief });
  project.document.locating(() => {
    for (const [index, { paths }] of plans.entries()) {
      for (const path of paths) within(['outputs', index, 'path'], () => destinations.claim(destination(path)));
    }
  });

  const groups = new Map<string | number, number[]>();
  for (const [index, { shareKey = index }] of plans.entries())
    groups.set(shareKey, [...(groups.get(shareKey) ?? []), index]);
  const steps: Job['steps'] = [];
  for (const outputs of groups.values()) steps.push({ outputs, plan: await project.planTogether(outputs) });

  const costNs = steps.reduce((sum, { plan }) => sum + plan.costNs, 0);
  const parts = Math.max(1, ...plans.map((plan) => (plan.picture ? MAX_THREADS : plan.partCount)));
  return {
    ...open,
    plans,
    steps,
    destination,
    destinations,
    backend,
    threads: project.hasRegisteredLayers ? 1 : Math.min(threadsFor(costNs, asked), parts),
  };
}
