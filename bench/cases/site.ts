// What a site costs: over the LOLA DEM against none, and in memory over a DEM of 20,000² cells. The second needs GDAL.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { report, scratchFolder, timeCommand } from '../measure.ts';

const folder = scratchFolder();

function saved(name: string, config: object): string {
  writeFileSync(join(folder, name), JSON.stringify(config));
  return join(folder, name);
}

const landing = JSON.parse(readFileSync('bench/configs/landing-site.json', 'utf8'));
landing.base.path = resolve('bench/configs', landing.base.path);
if (existsSync(landing.base.path)) {
  const site = { latitude: -84.8088826, longitude: 125.9605172 };
  const configs = [saved('plain.json', landing), saved('site.json', { ...landing, site })];
  const rounds = Array.from({ length: 4 }, () => configs.map((config) => timeCommand([config], 1).seconds));
  const [without, withSite] = [0, 1].map((which) => Math.min(...rounds.map((round) => round[which])));
  report('landing-site.json with a site, wall time here', withSite, 's');
  report('against its time without', withSite / without, 'times', { atMost: 1.15 });
} else {
  console.log('  skipped: it needs the LOLA DEM in ../shared/data');
}

// Ten degrees of the Moon at 15 m.
const dem = join(folder, 'wide.tif');
const shape =
  '-outsize 20000 20000 -ot Float32 -burn 5 -a_ullr 20 15 30 5 -co TILED=YES -co COMPRESS=DEFLATE -co ZLEVEL=1';
execFileSync('gdal_create', [...shape.split(' '), '-a_srs', '+proj=longlat +R=1737400', dem]);
const { seconds, megabytes } = timeCommand([
  saved('degree.json', {
    schema_version: 1,
    site: { latitude: 10, longitude: 25 },
    base: { type: 'raster', path: dem },
    outputs: [{ type: 'heightmap', path: 'degree.tif', region: { width: 2022, height: 2022, pixel_size: 15 } }],
  }),
]);
report('a site of 1° from 20,000² cells, wall time here', seconds, 's');
report('a site of 1° from 20,000² cells, peak memory', megabytes, 'MB', { atMost: 500 });
