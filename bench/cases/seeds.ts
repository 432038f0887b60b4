// A hundred seeds of a 1024² site, each with its heights and its lists, and the memory of ten beside that.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { report, scratchFolder, timeCommand } from '../measure.ts';

const region = { width: 1024, height: 1024, pixel_size: 0.25 };
const folder = scratchFolder();
const [config, out] = [join(folder, 'site.json'), join(folder, 'out')];
const layers = [
  { type: 'noise', stack: [{ wavelength: 20, amplitude: 0.3, octaves: 4 }] },
  {
    type: 'craters',
    density: { type: 'trask' },
    ages: { type: 'steady_state' },
    degradation: { type: 'diffusion' },
    min_diameter: 2.5,
    max_diameter: 40,
  },
  { type: 'roughness', rms_slope: 0.05, baseline: 1 },
  { type: 'boulders', sizes: { type: 'power_law', coefficient: 0.0015, exponent: 2.5 }, min_diameter: 0.5 },
];
const outputs = [
  { type: 'heightmap', path: 'heights.tif', region },
  { type: 'crater_list', path: 'craters.csv', region },
  { type: 'boulder_list', path: 'boulders.csv', region },
];
writeFileSync(config, JSON.stringify({ schema_version: 1, layers, outputs }));

for (const count of [10, 100]) {
  rmSync(out, { recursive: true, force: true });
  const { seconds, megabytes } = timeCommand([config, '--seeds', `0..${count - 1}`, '--output-dir', out], 1);
  report(`${count} seeds, wall time here`, seconds, 's', count === 100 ? { atMost: 20 } : undefined);
  report(`${count} seeds, peak memory`, megabytes, 'MB', { atMost: 1000 });
}
