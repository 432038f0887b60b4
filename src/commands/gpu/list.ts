import { availableParallelism } from 'node:os';
import { InputError } from '../../core/input/errors.ts';
import { type AdapterSummary, summarise } from '../../core/kernels/device/webgpu.ts';
import { findAdapter } from './dawn.ts';

export interface Backends {
  cpu: { threads: number };
  /** Jobs use the first device. With none, `reason` says why, and what to install. */
  gpu: { devices: AdapterSummary[]; reason: string | null };
}

/** WebGPU has no list of adapters, only a choice for speed and another for power. */
export async function listBackends(): Promise<Backends> {
  const cpu = { threads: availableParallelism() };
  try {
    const [fast, frugal] = [summarise(await findAdapter()), summarise(await findAdapter('low-power'))];
    return { cpu, gpu: { devices: fast.name === frugal.name ? [fast] : [fast, frugal], reason: null } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { cpu, gpu: { devices: [], reason: error.reason } };
  }
}
