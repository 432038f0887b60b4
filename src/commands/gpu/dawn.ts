/** WebGPU in Node, from the optional package `webgpu`. */
import { createRequire } from 'node:module';
import { InputError } from '../../core/input/errors.ts';

const PACKAGE = 'webgpu';
const DRIVERS: Partial<Record<NodeJS.Platform, string>> = {
  linux: "install the GPU's Vulkan driver, and the Vulkan loader (libvulkan1 on Debian and Ubuntu)",
  win32: 'install a graphics driver with Direct3D 12',
  darwin: 'it needs a Mac with Metal',
};

/** Dawn shuts down once nothing refers to this. */
let dawn: GPU | undefined;

async function loadDawn(): Promise<GPU> {
  try {
    // By a name that neither the bundler nor the type checker follows, since the package may be absent.
    const { create }: { create(options: string[]): GPU } = await import(PACKAGE);
    return create([]);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_MODULE_NOT_FOUND')
      throw new InputError(`"${PACKAGE}" cannot be loaded here: ${message.split('\n')[0]}`, {}, 'unavailable');
    const range = createRequire(import.meta.url)('#package').peerDependencies[PACKAGE];
    throw new InputError(
      `it needs one more package; run "npm install ${PACKAGE}@${range}" where Terrane is installed`,
      {},
      'unavailable',
    );
  }
}

/** The adapter that Dawn picks for a preference. Refuses with what to install if there is none. */
export async function findAdapter(powerPreference: GPUPowerPreference = 'high-performance'): Promise<GPUAdapter> {
  dawn ??= await loadDawn();
  const adapter = await dawn.requestAdapter({ powerPreference });
  if (adapter) return adapter;
  throw new InputError(
    `no GPU was found; ${DRIVERS[process.platform] ?? "install the GPU's driver"}`,
    {},
    'unavailable',
  );
}
