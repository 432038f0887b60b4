/** A job's heightmaps on the GPU. */
import { setImmediate } from 'node:timers/promises';
import { formatPath, within } from '../../core/input/errors.ts';
import { type AdapterSummary, summarise, WebGpuDevice } from '../../core/kernels/device/webgpu.ts';
import type { RasterPlan } from '../../outputs/raster.ts';
import { DeviceGround, PROGRAM_SAMPLES } from '../../terrain/device/ground.ts';
import type { Job, JobOptions } from '../job.ts';
import type { Pool } from '../tasks.ts';
import { findAdapter } from './dawn.ts';
import { relayTo, serveDevice } from './relay.ts';

type Gpu = AdapterSummary & { readonly device: WebGpuDevice };

/** One for the process, since its compiled shaders serve every job. */
let held: Promise<Gpu> | undefined;

async function openGpu(): Promise<Gpu> {
  // Opening blocks this thread, so the others are first given their tasks.
  await setImmediate();
  const adapter = await findAdapter();
  return { ...summarise(adapter), device: await WebGpuDevice.open(adapter) };
}

function currentGpu(): Promise<Gpu> {
  held = held?.then((gpu) => (gpu.device.isLost ? openGpu() : gpu), openGpu) ?? openGpu();
  return held;
}

const relay = serveDevice(async () => (await (held ?? currentGpu())).device);

type Step = Job['steps'][number];

export const runsOnGpu = ({ plan }: Step): boolean => (plan as Partial<RasterPlan>).readsOnlyHeights === true;

/** Opens the device, and says what will run where. */
export async function startGpu({ steps }: Job, { onInfo, onWarning }: JobOptions): Promise<void> {
  const { name, software } = await within('backend gpu', currentGpu);
  onInfo?.(`GPU: ${name}`);
  if (software) onWarning?.('this GPU is imitated in software, and is slower than the cpu back end');
  for (const step of steps) {
    const label = step.plan.paths.join(', ');
    if (!runsOnGpu(step)) {
      onInfo?.(`${label}: on the CPU, since the GPU makes heights alone`);
      continue;
    }
    const { ground, spacingM } = step.plan.coverage;
    const { reasons } = await DeviceGround.open(ground, spacingM, relayTo(relay));
    const names = ground.layers
      .map((_, index) => ground.originOf(index))
      .map(({ path, type }) => `${formatPath(path)} ${type}`);
    const onGpu = [...(ground.base ? ['base'] : []), ...names.filter((_, index) => !reasons[index])];
    if (onGpu.length > 0) onInfo?.(`${label}: on the GPU: ${onGpu.join(', ')}`);
    for (const [index, reason] of reasons.entries())
      if (reason) onInfo?.(`${label}: on the CPU: ${names[index]} (${reason})`);
  }
}

/** These parts of a step, in order. Threads start on them while the device opens. */
export async function* partsOnGpu({ handle }: Job, step: Step, parts: number[], pool: Pool, started?: Promise<void>) {
  const { outputs, plan } = step;
  const { width, height } = (plan as RasterPlan).files[0].layout.grid;
  const perProgram = Math.round((PROGRAM_SAMPLES * plan.partCount) / (width * height));
  const size = Math.max(1, Math.min(perProgram, Math.ceil(parts.length / pool.threads)));
  const taskAt = (index: number) => ({ handle, outputs, relay, parts: parts.slice(index * size, (index + 1) * size) });
  try {
    for await (const made of pool.inOrder('gpuParts', Math.ceil(parts.length / size), taskAt)) yield* made;
  } finally {
    await started;
  }
}
