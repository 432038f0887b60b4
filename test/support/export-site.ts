/** A small site to export, whose true heights and boulders are known. */
import { readFileSync } from 'node:fs';
import { exportTerrain } from '../../src/commands/export.ts';
import { only } from './boulders.ts';
import { demOf } from './sites.ts';
import { workspace } from './workspace.ts';

export const SITE = [500_000, 4_000_000];
/** No turn or mirroring leaves it the same, and cubic interpolation gives it back exactly. */
export const lopsided = (x, y) => -40 + 0.11 * x - 0.07 * y + 4e-4 * x * y + 6e-4 * x * x - 2e-4 * y * y;
/** What float32 loses. */
export const FLOAT_M = 2e-5;
/** One boulder is in the heights and the masks, and two that are too small for them are models. */
export const OUTCROP = { x: -14, y: 9, diameter: 6 };
export const MODELS = [
  { x: 11.3, y: 5.2, diameter: 1.5 },
  { x: -3.4, y: -12.6, diameter: 1 },
];
export const ROCK = 4;
export const fromOutcrop = ({ x, y }) => Math.hypot(x - OUTCROP.x, y - OUTCROP.y);

export const DEM = await demOf({ left: SITE[0] - 200, top: SITE[1] + 160, cell: 4, width: 100, height: 80 }, (x, y) =>
  lopsided(x - SITE[0], y - SITE[1]),
);
export const CONFIG = {
  base: { type: 'raster', path: 'dem.tif', resampling: 'cubic' },
  materials: { exposure: null },
  layers: [
    {
      type: 'boulders',
      ...only(...[OUTCROP, ...MODELS].map((rock) => ({ ...rock, x: rock.x + SITE[0], y: rock.y + SITE[1] }))),
      models: { min_diameter: 0.5, max_diameter: 3 },
      shapes: { subdivisions: 1 },
    },
  ],
};

export async function exported(target, options = {}, config = CONFIG, dem = DEM) {
  const { path } = workspace({ 'site.json': { schema_version: 1, ...config }, 'dem.tif': dem });
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const region = { centre: SITE, extentM: [64, 40], spacingM: 1 };
  const all = { target, out: path('out'), threads: 1, onWarning, ...region, ...options };
  const report = await exportTerrain(path('site.json'), all);
  return { ...report, warnings, folder: path('out'), read: (name) => readFileSync(path('out', name)) };
}
