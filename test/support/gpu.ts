import { WebGpuDevice } from '../../src/kernels/device/webgpu.ts';
import { findAdapter } from '../../src/run/gpu/dawn.ts';
import { testWith } from './outside.ts';

export const gpuTest = testWith('chromium');

let opening = null;

/** One for all tests, since compiling shaders is most of their time. */
export function sharedDevice() {
  opening ??= findAdapter().then(WebGpuDevice.open);
  return opening;
}
