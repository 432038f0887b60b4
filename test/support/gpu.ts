import { WebGpuDevice } from '../../src/kernels/device/webgpu.ts';
import { findAdapter } from '../../src/run/gpu/dawn.ts';
import { testWith } from './outside.ts';

export const gpuTest = testWith('chromium');

export const openDevice = async () => WebGpuDevice.open(await findAdapter());
