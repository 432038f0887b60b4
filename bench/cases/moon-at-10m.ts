// One core's rate on patches of whole-moon.json at 10 m, and from it an estimate for the whole Moon.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { paceFactor, report, scratchFolder, timeCommand } from '../measure.ts';
import { MOON_CELL_M, MOON_RADIUS_M, moonPatches } from '../moon.ts';

const SIDE = 2048;
/** Even steps of latitude, since every row of the grid has as many cells. */
const CENTRES = [-75, -45, -15, 15, 45, 75].map((latitude, index) => [60 * index - 150, latitude]);

const folder = scratchFolder();
const secondsAt = (side: number) => timeCommand([moonPatches(folder, side, CENTRES), '--threads', '1'], 1).seconds;
const startSeconds = secondsAt(2);
const samples = CENTRES.length * SIDE ** 2;
const sampleNs = (1e9 * (secondsAt(SIDE) - startSeconds)) / samples;
const pace = paceFactor();
const rasters = readdirSync(folder).filter((name) => name.endsWith('.tif'));
const sampleBytes = rasters.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / samples;
const moonSamples = 2 * ((Math.PI * MOON_RADIUS_M) / MOON_CELL_M) ** 2;

report('a sample on one core, here', sampleNs, 'ns');
report('a sample on one core, at the reference pace', sampleNs * pace, 'ns');
report('a sample on disk, with LZW', sampleBytes, 'bytes');
report('the whole Moon', moonSamples / 1e9, 'billion samples');
report('estimate for the whole Moon, at the reference pace', (moonSamples * sampleNs * pace) / 3600e9, 'core-hours');
report('estimate for the whole Moon, on disk', (moonSamples * sampleBytes) / 1e12, 'TB');
