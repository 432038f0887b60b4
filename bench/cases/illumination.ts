// A year of hourly sun over 1000² cells of the landing site, and horizons on one thread beside GRASS's r.horizon.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openProject } from '../../src/commands/open.ts';
import { tileAt, tileCount } from '../../src/core/geometry/grid.ts';
import { Chart } from '../../src/outputs/chart.ts';
import { Horizons } from '../../src/outputs/illumination/horizons.ts';
import { gridCoverage } from '../../src/outputs/output.ts';
import { report, reportCommand, scratchFolder } from '../measure.ts';

const DEMS = resolve('../shared/data/dem');
const [NEAR, FAR] = ['moon_south_pole_lola_5m.tif', 'moon_global_lola.tif'].map((name) => join(DEMS, name));
const STEP_DEGREES = 10;
const folder = scratchFolder();

function year(): void {
  const { layers } = JSON.parse(readFileSync('bench/configs/landing-site.json', 'utf8'));
  const region = { width: 1000, height: 1000, pixel_size: 1.4 };
  const config = {
    schema_version: 1,
    site: { latitude: -84.8088826, longitude: 125.9605172 },
    base: { type: 'chain', sources: [NEAR, FAR].map((path) => ({ type: 'raster', path })) },
    layers,
    outputs: [{ type: 'illumination', path: 'light.tif', from: '2027-01-01', to: '2028-01-01', region }],
  };
  writeFileSync(join(folder, 'year.json'), JSON.stringify(config));
  reportCommand('a year over 1000² cells', [join(folder, 'year.json')], { seconds: 15, megabytes: 1000 }, 1);
}

/** With the reading of the DEM. */
async function horizonSeconds(): Promise<number> {
  const before = process.cpuUsage();
  const { project } = await openProject({ schema_version: 1, base: { type: 'raster', path: NEAR } });
  const coverage = await gridCoverage(null, project);
  const azimuths = Array.from({ length: 360 / STEP_DEGREES }, (_, step) => step * STEP_DEGREES);
  for (let block = 0; block < tileCount(coverage.grid, 256); block++) {
    const chart = new Chart(coverage, tileAt(coverage.grid, 256, block));
    project.body.scratch.scoped(() => new Horizons(coverage, chart, -4000).toward(azimuths, 0));
  }
  return process.cpuUsage(before).user / 1e6;
}

/** NaN where GRASS is not installed. */
function grassSeconds(): number {
  const horizon = `r.horizon --quiet elevation=dem step=${STEP_DEGREES} output=horizon`;
  const script = `r.in.gdal --quiet input="$0" output=dem && g.region raster=dem && TIMEFORMAT="took %U" && time ${horizon}`;
  const run = spawnSync('grass', ['--tmp-location', NEAR, '--exec', 'bash', '-c', script, NEAR], { encoding: 'utf8' });
  return run.status === 0 ? Number(/took ([\d.]+)/.exec(run.stderr)?.[1]) : Number.NaN;
}

if (existsSync(NEAR)) {
  const [ours, theirs] = [await horizonSeconds(), grassSeconds()];
  report('36 horizons of the LOLA DEM, CPU time', ours, 's');
  if (theirs > 0) report("against r.horizon's speed", theirs / ours, 'times', { atLeast: 5 });
  else console.log('  r.horizon skipped: it needs GRASS');
  year();
} else {
  console.log('  skipped: it needs the LOLA DEMs in ../shared/data');
}
