/** The tasks that every output is made by. */
import type { Request } from '../outputs/export/request.ts';
import type { Parts } from '../outputs/output.ts';
import type { Project } from '../outputs/project.ts';
import type { TileSet } from '../outputs/tiles/layout.ts';
import { spoolIn } from '../runtime/spool.ts';
import { type ProjectHandle, projectOf } from './open.ts';

/** What another thread needs to make the same plan. */
export type PlanKey = { outputs: number[] } | { export: Request } | { tiles: TileSet };

interface Task {
  readonly handle: ProjectHandle;
  readonly key: PlanKey;
  /** For what it spools. */
  readonly folder: string;
}

const exports = new WeakMap<Project, { text: string; plan: Parts }>();

async function planOf(project: Project, key: PlanKey): Promise<Parts> {
  if ('outputs' in key) return project.planTogether(key.outputs);
  if ('tiles' in key) return (await import('../outputs/tiles/tile.ts')).planTiles(project, key.tiles);
  const [text, last] = [JSON.stringify(key), exports.get(project)];
  if (last?.text === text) return last.plan;
  const plan = await (await import('../outputs/export/plan.ts')).planExport(project, key.export);
  exports.set(project, { text, plan });
  return plan;
}

async function withPlan({ handle, key }: Task, work: (plan: Parts) => unknown): Promise<unknown> {
  const project = await projectOf(handle);
  const plan = await planOf(project, key);
  return project.document.locating(() => work(plan));
}

export const outputPart = (task: Task & { part: number }) =>
  withPlan(task, (plan) => plan.part(task.part, spoolIn(task.folder)));

export const outputStep = (task: Task & { input: unknown }) =>
  withPlan(task, (plan) => plan.step?.(task.input as never, spoolIn(task.folder)));
