import { findAdapter } from '../../src/commands/gpu/dawn.ts';
import { WebGpuDevice } from '../../src/core/kernels/device/webgpu.ts';
import { testWith } from './outside.ts';

export const gpuTest = testWith('chromium');

let opening = null;

/** One for all tests, since compiling shaders is most of their time. */
export function sharedDevice() {
  opening ??= findAdapter().then(WebGpuDevice.open);
  return opening;
}
