// A 40,000² heightmap against one of 4000². It needs GDAL.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTerrain } from '../../src/index.ts';
import { report, scratchFolder, timeCommand } from '../measure.ts';

const [SMALL, LARGE] = [4000, 40_000];
const folder = scratchFolder();
const [config, raster] = [join(folder, 'noise.json'), join(folder, 'noise.tif')];
const noise = JSON.parse(readFileSync('bench/configs/noise.json', 'utf8'));

function timeSide(side: number, runs: number) {
  noise.outputs[0].region = { width: side, height: side, pixel_size: 1 };
  writeFileSync(config, JSON.stringify(noise));
  const { seconds, megabytes } = timeCommand([config, '--threads', '2'], runs);
  return { seconds, megabytes, sampleNs: (1e9 * seconds) / side ** 2 };
}

const { bavail, bsize } = statfsSync(folder);
if (bavail * bsize < 9 * LARGE ** 2) {
  console.log('  skipped: it needs 15 GB of free disk');
} else {
  const start = timeSide(600, 3);
  const small = timeSide(SMALL, 3);
  const large = timeSide(LARGE, 1);
  report('4000², for each sample', small.sampleNs, 'ns');
  report('40,000², for each sample', large.sampleNs, 'ns');
  report('40,000² against 4000², for each sample', large.sampleNs / small.sampleNs, 'times', { atMost: 1.15 });
  const net = ({ seconds }: typeof start, side: number) => (seconds - start.seconds) / (side ** 2 - 600 ** 2);
  report('the same, with start-up taken from both', net(large, LARGE) / net(small, SMALL), 'times');
  report('40,000², wall time here', large.seconds, 's');
  report('40,000², peak memory', large.megabytes, 'MB', { atMost: 1000 });
  report('40,000², file', statSync(raster).size / 1e9, 'GB', { atLeast: 4.3 });

  // Cells on the diagonal, so that the last lie past 4 GB into the file.
  const cells = Array.from({ length: 101 }, (_, step) => Math.round((step * (LARGE - 1)) / 100));
  const input = cells.map((cell) => `${cell} ${cell}\n`).join('');
  const read = execFileSync('gdallocationinfo', ['-valonly', raster], { input, encoding: 'utf8' }).split('\n');
  const terrain = await loadTerrain(config);
  const errorsM = cells.map((cell, step) => {
    const x = cell + 0.5 - LARGE / 2;
    return Math.abs(Number.parseFloat(read[step]) - terrain.heightAt(x, -x, 1));
  });
  report("GDAL's worst cell of 101, against the library's", 1000 * Math.max(...errorsM), 'mm', { atMost: 1 });
  rmSync(raster);
}
