// The landing site at 16,000², uncompressed, on the GPU against two CPU threads. It needs a real GPU.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listBackends } from '../../src/commands/gpu/list.ts';
import { compare, scratchFolder, timeCommand } from '../measure.ts';

const site = JSON.parse(readFileSync('bench/configs/landing-site.json', 'utf8'));
site.base = { ...site.base, path: resolve('bench/configs', site.base.path), pixel_size: site.base.pixel_size / 4 };
site.outputs = [{ type: 'heightmap', path: 'site.tif', compression: 'none' }];
const [device] = (await listBackends()).gpu.devices;

if (!device || device.software) {
  console.log('  skipped: it needs a real GPU');
} else if (!existsSync(site.base.path)) {
  console.log('  skipped: it needs the LOLA DEM in ../shared/data');
} else {
  const config = join(scratchFolder(), 'site.json');
  writeFileSync(config, JSON.stringify(site));
  const run = (...args: string[]) => timeCommand([config, '--checkpoint', 'never', ...args]);
  await compare(
    `\`landing-site\` at 16,000² on ${device.name}`,
    () => run('--backend', 'gpu'),
    'Two CPU threads',
    () => run('--threads', '2'),
  );
}
