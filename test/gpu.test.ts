import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { findAdapter } from '../src/commands/gpu/dawn.ts';
import { BINDINGS } from '../src/core/kernels/device/program.ts';
import { WebGpuDevice } from '../src/core/kernels/device/webgpu.ts';
import { gpuTest } from './support/gpu.ts';
import { openBytes, wholeBand } from './support/tiff.ts';
import { workspace } from './support/workspace.ts';

const CONFIG = {
  schema_version: 1,
  layers: [
    { type: 'noise', stack: [{ wavelength: 90, amplitude: 9, octaves: 3 }] },
    { type: 'clamp', max: 2 },
  ],
  outputs: [{ type: 'heightmap', path: 'out.tif', region: { width: 600, height: 300, pixel_size: 1 } }],
};

gpuTest("generate --backend gpu writes the CPU's heights, and says what ran where", async () => {
  const { terrane, path } = workspace({ 'site.json': CONFIG });
  const run = terrane(['site.json', '--backend', 'gpu', '--threads', '2', '--output-dir', 'gpu']);
  expect(run.stderr).toMatch(/on the GPU: layers\[0\] noise\n.*on the CPU: layers\[1\] clamp \(it has no kernel\)/);
  terrane(['site.json', '--output-dir', 'cpu']);
  const read = async (folder) => wholeBand(await openBytes(readFileSync(path(folder, 'out.tif'))));
  const [found, expected] = [await read('gpu'), await read('cpu')];
  expect(found.reduce((worst, height, i) => Math.max(worst, Math.abs(height - expected[i])), 0)).toBeLessThan(1e-3);
});

gpuTest('backends lists the device, or what to install; with none, a job writes nothing', async () => {
  const { terrane, folder, path } = workspace({ 'site.json': CONFIG });
  expect(JSON.parse(terrane(['backends', '--json']).stdout).gpu.devices.length).toBeGreaterThan(0);
  if (process.platform !== 'linux') return;
  vi.stubEnv('VK_ICD_FILENAMES', path('no-driver.json'));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(terrane(['backends']).stdout).toMatch(/gpu {2}none: no GPU was found; install the GPU's Vulkan driver/);
  const run = terrane(['site.json', '--backend', 'gpu']);
  expect([run.status, readdirSync(folder)]).toEqual([1, ['site.json']]);
  expect(run.stderr).toMatch(/backend gpu: no GPU was found/);
});

const copyOf = (value, workWords = 1) => ({
  words: Uint32Array.of(1, new Uint32Array(Float32Array.of(value).buffer)[0]),
  workWords,
  resultWords: 1,
  passes: [
    {
      source: `${BINDINGS} @compute @workgroup_size(1) fn main() { work[0] = words[jobs]; }`,
      jobs: 1,
      workgroups: [1, 1, 1],
    },
  ],
});

gpuTest('an exhausted buffer, a bad dispatch and a lost device each give an error, and never a result', async () => {
  const gpu = await WebGpuDevice.open(await findAdapter());
  await expect(gpu.run(copyOf(2.5, 2 ** 40))).rejects.toThrow(/needs a buffer of 4194304 MiB.*use the cpu back end/);
  const tooWide = copyOf(2.5);
  tooWide.passes[0].workgroups = [2 ** 31, 1, 1];
  await expect(gpu.run(tooWide)).rejects.toThrow(/the GPU failed \(.*workgroup/i);
  expect([...(await gpu.run(copyOf(2.5)))]).toEqual([2.5]);

  const inFlight = gpu.run(copyOf(3.5));
  gpu.device.destroy();
  await expect(inFlight).rejects.toThrow(/the GPU was lost/);
  await expect(gpu.run(copyOf(4.5))).rejects.toThrow(/the GPU was lost/);
});
