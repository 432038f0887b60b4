import { type ProjectHandle, projectOf } from './open.ts';

export async function outputPart(input: { handle: ProjectHandle; outputs: number[]; part: number }): Promise<unknown> {
  const project = await projectOf(input.handle);
  const plan = await project.planTogether(input.outputs);
  return project.document.locating(() => plan.part(input.part));
}
