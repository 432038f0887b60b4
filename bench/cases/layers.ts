import { readFileSync } from 'node:fs';
import { BUILT_IN_LAYERS } from '../../src/layers/index.ts';
import { forEachBatch, GroundBatch } from '../../src/surface/surface.ts';
import { gridOf } from '../../src/terrain/region.ts';
import { filesAt, MOON, projectOf } from '../../test/support/sites.ts';
import { bestSeconds, paceFactor, report } from '../measure.ts';

const PLANE = { body: { type: 'plane' }, x: 0, y: 0, metresPerUnit: 1 };
const SITES = { plane: PLANE, Moon: { body: MOON, x: 23, y: 10, metresPerUnit: 30_323 } };
const HILLS = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 4 }] };
/** Set LAYERS to a pattern to time only the cases whose names match it. */
const WANTED = new RegExp(process.env.LAYERS ?? '');
const RUNS = 4;

/** Nanoseconds a sample on one thread. Each run opens the config afresh, with empty caches. */
async function nanosecondsOf(config, site, side, spacingM) {
  const files = await filesAt(site);
  const region = { width: side, height: side, pixel_size: spacingM, centre_x: site.x, centre_y: site.y };
  const outputs = [{ type: 'heightmap', path: 'unwritten.tif', region }];
  const seconds = [];
  for (let run = 0; run < RUNS; run++) {
    const project = await projectOf({ body: site.body, ...config, outputs }, files);
    const { ground, materials } = await project.surfaceOf(project.ground);
    const grid = gridOf(region, ground.body);
    const evaluate = (samples) => new GroundBatch(samples, ground, materials).heights;
    seconds.push(bestSeconds(() => forEachBatch(ground, grid, { column: 0, row: 0, ...grid }, spacingM, evaluate), 1));
  }
  return (Math.min(...seconds) * 1e9) / side ** 2;
}

console.log("  Each layer's cases.json, 384 m square at 1 m, less the ground beneath; at the reference pace");
for (const { type } of BUILT_IN_LAYERS) {
  const text = readFileSync(`src/layers/${type.replaceAll('_', '-')}/cases.json`, 'utf8');
  for (const [place, site] of Object.entries(SITES)) {
    const cases = JSON.parse(text.replaceAll('"$x"', site.x).replaceAll('"$y"', site.y));
    for (const [name, layers] of Object.entries(cases).filter(([name]) => WANTED.test(`${type} ${name}`))) {
      const beneath = await nanosecondsOf({ layers: [HILLS, ...layers.slice(0, -1)] }, site, 384, 1);
      const whole = await nanosecondsOf({ layers: [HILLS, ...layers] }, site, 384, 1);
      report(`${type}, ${place}: ${name}`.slice(0, 55), (whole - beneath) * paceFactor(), 'ns a sample');
    }
  }
}

const BOULDERS = { type: 'boulders', coverage: 0.05, exposure: {} };
const STACK = [
  { type: 'strata' },
  { type: 'pavement', exposure: {} },
  BOULDERS,
  { type: 'sand_fill' },
  { type: 'sand_shadow' },
];
const ALL_SOIL = { exposure: null };
const BUTTES = { type: 'noise', stack: [{ wavelength: 120, amplitude: 25, octaves: 8 }] };

for (const spacingM of WANTED.test('stack') ? [0.1, 1] : []) {
  const over = (layers, materials) => nanosecondsOf({ layers: [BUTTES, ...layers], materials }, PLANE, 1024, spacingM);
  // Alone as in the stack, each layer lays its material.
  const hills = await over([], ALL_SOIL);
  const alone = { 'noise and soil': hills, materials: (await over([], {})) - hills };
  for (const layer of STACK) {
    // Tails cannot be had without their boulders.
    const isTail = layer.type === 'sand_shadow';
    alone[layer.type] =
      (await over(isTail ? [BOULDERS, layer] : [layer], ALL_SOIL)) - hills - (isTail ? alone.boulders : 0);
  }
  const together = await over(STACK, {});
  const pace = paceFactor();
  for (const [name, cost] of Object.entries(alone))
    report(`at ${spacingM} m, ${name} alone`, cost * pace, 'ns a sample');
  const sum = Object.values(alone).reduce((total, cost) => total + cost);
  report(`at ${spacingM} m, the stack`, together * pace, 'ns a sample');
  report(`at ${spacingM} m, the stack against the sum of its layers`, together / sum, 'times', { atMost: 1.5 });
}
