import { drawRadiance } from '../outputs/camera/frame.ts';
import { openRig, type Rig } from '../outputs/camera/rig.ts';
import type { ViewConfig } from '../outputs/camera/schema.ts';
import type { Project } from '../outputs/project.ts';
import { type ProjectHandle, projectOf } from './open.ts';

export const ROWS = 128;

const rigs = new WeakMap<Project, { text: string; rig: Rig }>();

export async function rigOf(project: Project, view: ViewConfig): Promise<Rig> {
  const [text, last] = [JSON.stringify(view), rigs.get(project)];
  const rig = last?.text === text ? last.rig : await openRig(view, project);
  rigs.set(project, { text, rig });
  return rig;
}

export async function obliqueRows({ handle, view, row }: { handle: ProjectHandle; view: ViewConfig; row: number }) {
  const project = await projectOf(handle);
  const rig = await rigOf(project, view);
  const part = { column: 0, row, width: view.width, height: Math.min(ROWS, view.height - row) };
  return project.document.locating(() => drawRadiance(rig, 0, 0, part));
}
