// Large uncompressed heightmaps on the GPU, beside two CPU threads and beside all cores. It needs a real GPU.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { listBackends } from '../../src/commands/gpu/list.ts';
import { generating, HAS_LOLA, jsonAt, LANDING_SITE, refining, savedConfig, square } from '../jobs.ts';
import { compare, skip, timeCommand } from '../measure.ts';

const [device] = (await listBackends()).gpu.devices;
const heightmap = { type: 'heightmap', path: 'a.tif', compression: 'none' };

async function besideCpu(job: string, config: () => object): Promise<void> {
  if (!device || device.software) return skip(job, 'a real GPU');
  const run = (...args: string[]) => timeCommand([...generating(savedConfig(config())), ...args]);
  for (const threads of new Set([2, availableParallelism()])) {
    const onCpu = () => run(`--threads=${threads}`);
    await compare(`${job}, on ${device.name}`, () => run('--backend=gpu'), `${threads} CPU threads`, onCpu);
  }
}

const site = jsonAt(LANDING_SITE);
const base = { ...site.base, path: resolve('bench/configs', site.base.path), pixel_size: site.base.pixel_size / 4 };
if (HAS_LOLA) await besideCpu('`landing-site` at 16,000²', () => ({ ...site, base, outputs: [heightmap] }));
else skip('`landing-site` at 16,000²', '../shared/data');

await besideCpu('`refine` by water, 1024² to 16,384²', () => refining('water', 16_384));

await besideCpu('Barchanoid dunes at 8192²', () => ({
  layers: [{ type: 'dunes', shape: 'barchanoid' }],
  outputs: [{ ...heightmap, region: square(8192, 2) }],
}));
