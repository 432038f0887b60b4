import { findAdapter } from '../../src/commands/gpu/dawn.ts';
import { WebGpuDevice } from '../../src/core/kernels/device/webgpu.ts';
import { testWith } from './outside.ts';

/** A driver of the user's own needs no Chromium. */
export const gpuTest = testWith(...(process.env.VK_ICD_FILENAMES.includes('chromium') ? ['chromium'] : []));

let opening = null;

/** One for all tests, since compiling shaders is most of their time. */
export function sharedDevice() {
  opening ??= findAdapter().then(WebGpuDevice.open);
  return opening;
}
