// Refining a DEM eight times, beside GDAL merely enlarging it. Then lone points, and points along a track.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTerrain } from '../../src/commands/open.ts';
import { bestSeconds, report, scratchFolder, timeCommand } from '../measure.ts';

const folder = scratchFolder();
const [dem, CELL_M] = [join(folder, 'dem.tif'), 64];

function saved(name: string, config: object): string {
  writeFileSync(join(folder, name), JSON.stringify({ schema_version: 1, ...config }));
  return join(folder, name);
}

const mountains = { type: 'noise', stack: [{ wavelength: 6000, amplitude: 700, octaves: 7, fractal: 'ridged' }] };
const region = { width: 1024, height: 1024, pixel_size: CELL_M };
timeCommand([saved('dem.json', { layers: [mountains], outputs: [{ type: 'heightmap', path: dem, region }] })], 1);

const configOf = (process: string) =>
  saved(`${process}.json`, {
    base: { type: 'raster', path: dem, pixel_size: CELL_M / 8 },
    layers: [{ type: 'refine', process }],
    outputs: [{ type: 'heightmap', path: `${process}.tif`, compression: 'none' }],
  });
const enlarging = ['-q', '-overwrite', '-r', 'cubicspline', '-ts', '8192', '8192', dem, join(folder, 'warped.tif')];

for (const process of ['water', 'impacts']) {
  const config = configOf(process);
  const gdalSeconds = bestSeconds(() => execFileSync('gdalwarp', enlarging), 1);
  const { seconds, megabytes } = timeCommand([config, '--overwrite'], 1);
  report(`${process}, 1024² to 8192², wall time here`, seconds, 's');
  report('against gdalwarp -r cubicspline', seconds / gdalSeconds, 'times', { atMost: 1 });
  report('peak memory', megabytes, 'MB', { atMost: 600 });

  const terrain = await loadTerrain(config);
  const firstSeconds = bestSeconds(() => terrain.heightAt(1234, -5678, 0.01), 1);
  report('a first point at 1 cm', firstSeconds, 's', { atMost: 0.3 });
  // A wheel's place every centimetre, on ground of 5 cm.
  const count = 300_000;
  const trackSeconds = bestSeconds(() => {
    for (let i = 0; i < count; i++) terrain.heightAt(0.008 * i, 0.006 * i + 20 * Math.sin(i / 9000), 0.05);
  }, 1);
  report('points along a track', count / trackSeconds, 'a second', { atLeast: 200_000 });
}
