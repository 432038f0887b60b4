import type { RasterPlan } from '../../outputs/raster.ts';
import { DeviceGround } from '../../terrain/device/ground.ts';
import { type ProjectHandle, projectOf } from '../open.ts';
import { relayTo } from './relay.ts';

/** Several parts of a heightmap at once. This thread gathers their features and packs their tiles. */
export async function gpuParts(input: { handle: ProjectHandle; outputs: number[]; parts: number[]; relay: string }) {
  const project = await projectOf(input.handle);
  const plan = (await project.planTogether(input.outputs)) as RasterPlan;
  const { ground, spacingM } = plan.coverage;
  const onDevice = await DeviceGround.open(ground, spacingM, relayTo(input.relay));
  return project.document.locating(() => plan.partsFrom(input.parts, (patches) => onDevice.sourcesOf(patches)));
}
