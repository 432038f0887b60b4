import { type ProjectHandle, projectOf } from './open.ts';

export async function outputPart({
  handle,
  output,
  part,
}: {
  handle: ProjectHandle;
  output: number;
  part: number;
}): Promise<unknown> {
  const project = await projectOf(handle);
  return (await project.plan(output)).part(part);
}
