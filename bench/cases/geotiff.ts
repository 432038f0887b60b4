// Writing and reading 4096² float32 terrain, tiled with predictor 3, in CPU time on one thread, beside GDAL.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import FastNoiseLite from 'fastnoise-lite';
import { type Grid, tileAt, tileCount } from '../../src/core/geometry/grid.ts';
import { openGeoTiff } from '../../src/formats/geotiff/read.ts';
import { GeoTiffWriter, type TiffLayout, tileEncoder } from '../../src/formats/geotiff/write.ts';
import { diskFile } from '../../src/runtime/disk.ts';
import { staging } from '../../src/runtime/staging.ts';
import { report, scratchFolder } from '../measure.ts';

const TILE_SIZE = 256;
const grid: Grid = { width: 4096, height: 4096, transform: [0, 1, 0, 0, 0, -1] };
const tiles = Array.from({ length: tileCount(grid, TILE_SIZE) }, (_, index) => tileAt(grid, TILE_SIZE, index));
const folder = scratchFolder();

const noise = new FastNoiseLite();
noise.SetNoiseType(FastNoiseLite.NoiseType.Perlin);
noise.SetFractalType(FastNoiseLite.FractalType.FBm);
noise.SetFractalOctaves(8);
noise.SetFrequency(0.001);
const heights = tiles.map(({ column, row }) =>
  new Float64Array(TILE_SIZE ** 2).map(
    (_, i) => 1000 + 300 * noise.GetNoise(column + (i % TILE_SIZE), row + Math.floor(i / TILE_SIZE)),
  ),
);

async function write(path: string, compression: TiffLayout['compression']): Promise<void> {
  const layout = { grid, bands: 1, tileSize: TILE_SIZE, compression };
  const encode = await tileEncoder(layout);
  await staging(async (create) => {
    const writer = new GeoTiffWriter(create(path), layout);
    for (const [index, tile] of tiles.entries()) writer.add(index, 0, encode(heights[index], tile));
    writer.finish();
  });
}

async function read(path: string): Promise<void> {
  const tiff = await openGeoTiff(diskFile(path));
  for (const tile of tiles) tiff.read(0, tile);
}

async function cpuSeconds(work: () => Promise<void>): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < 3; run++) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    best = Math.min(best, (user + system) / 1e6);
  }
  return best;
}

/** The CPU time of `gdal_translate`, as the shell counts it; NaN where it cannot be run. */
function gdalSeconds(...args: string[]): number {
  const timed = () => {
    const script = 'TIMEFORMAT="%U %S"; time gdal_translate -q "$@"';
    const run = spawnSync('bash', ['-c', script, 'bash', ...args], { encoding: 'utf8' });
    const [user, system] = run.status === 0 ? run.stderr.trim().split(/\s/).slice(-2).map(Number) : [];
    return user + system;
  };
  return Math.min(timed(), timed(), timed());
}

const plain = join(folder, 'none.tif');
const theirs = join(folder, 'gdal.tif');
report('write uncompressed', await cpuSeconds(() => write(plain, 'none')), 's');
report('read uncompressed', await cpuSeconds(() => read(plain)), 's');
// GDAL's start-up is not charged to it.
const startSeconds = gdalSeconds('-srcwin', '0', '0', '1', '1', plain, theirs);
if (Number.isNaN(startSeconds)) console.log('  GDAL is not installed, so there are no ratios.');

for (const compression of ['lzw', 'deflate'] as const) {
  const ours = join(folder, `${compression}.tif`);
  const writeSeconds = await cpuSeconds(() => write(ours, compression));
  const readSeconds = await cpuSeconds(() => read(ours));
  report(`write ${compression}`, writeSeconds, 's');
  report(`read ${compression}`, readSeconds, 's');
  if (Number.isNaN(startSeconds)) continue;
  const options = ['TILED=YES', 'PREDICTOR=3', `COMPRESS=${compression}`].flatMap((option) => ['-co', option]);
  const peerSeconds = gdalSeconds(...options, plain, theirs) - startSeconds;
  report(`write ${compression}, GDAL`, peerSeconds, 's');
  report(`write ${compression}, over GDAL's time`, writeSeconds / peerSeconds, 'times', { atMost: 1.5 });
  report(`${compression} file, over GDAL's size`, statSync(ours).size / statSync(theirs).size, 'times');
}
