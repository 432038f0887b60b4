/** What is pinned: every example, and every layer's cases on each kind of body, at fixed points. */
import { readdirSync, readFileSync } from 'node:fs';
import { createTerrain } from '../../dist/index.js';
import { JsonDocument } from '../../src/core/input/document.ts';
import { casesOf, filesAt, SITES } from '../support/sites.ts';

/** The same at every spacing, so that a layer's heights do not depend on how noise fades. */
const HILLS = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 4, fade: { start_samples: 0, end_samples: 1e-9 } }] };
const CASE_SIDE = 48;

/** Points that spread evenly over the square from -0.5 to 0.5, by the plastic number. */
const spread = (count) =>
  Array.from({ length: count }, (_, i) => [((i * 0.7548776662) % 1) - 0.5, ((i * 0.569840291) % 1) - 0.5]);

function heightsOver(
  terrain,
  shares,
  { width, height, pixel_size, centre_x = 0, centre_y = 0 },
  metresPerUnit,
  spacingM,
) {
  const cell = pixel_size / metresPerUnit;
  const xs = shares.map(([east]) => centre_x + east * width * cell);
  const ys = shares.map(([, north]) => centre_y + north * height * cell);
  return [...terrain.heightsAt(xs, ys, spacingM)];
}

/** A short line from each of a few places, since each new place costs more than a point beside the last. */
const TRACKS = spread(8).flatMap(([east, north]) =>
  Array.from({ length: 20 }, (_, step) => [0.9 * east + step / 800, 0.9 * north + step / 1300]),
);

async function exampleHeights(name) {
  const { value } = new JsonDocument(name, readFileSync(`examples/${name}.json`, 'utf8'));
  const terrain = await createTerrain(value);
  const region = { width: 513, height: 513, pixel_size: 2, ...value.outputs.find((output) => output.region)?.region };
  const radiusM = value.body?.radius ?? Math.max(...(value.body?.radii ?? []));
  const metresPerUnit = radiusM > 0 ? (radiusM * Math.PI) / 180 : 1;
  const at = (cells) => heightsOver(terrain, TRACKS, region, metresPerUnit, cells * region.pixel_size);
  return { 'at its own spacing': at(1), 'eight times coarser': at(8) };
}

async function layerHeights(folder) {
  const heights = {};
  for (const [place, site] of Object.entries(SITES)) {
    const files = await filesAt(site);
    const region = { width: CASE_SIDE, height: CASE_SIDE, pixel_size: 1, centre_x: site.x, centre_y: site.y };
    for (const [name, layers] of Object.entries(casesOf(folder, site))) {
      const outputs = [{ type: 'heightmap', path: 'out.tif', region }];
      const config = { schema_version: 1, body: site.body, layers: [HILLS, ...layers], outputs };
      const terrain = await createTerrain(config, { files });
      heights[`${name}, on ${place}`] = heightsOver(terrain, spread(48), region, site.metresPerUnit, 1);
    }
  }
  return heights;
}

const examples = readdirSync('examples').flatMap((file) => (file.endsWith('.json') ? [file.slice(0, -5)] : []));
const layers = readdirSync('src/layers', { recursive: true }).flatMap(
  (path) => /^([^/\\]+).cases\.json$/.exec(path)?.[1] ?? [],
);

/** By the name of the file that holds them: functions that give lists of heights in metres, each under a label. */
export const SUBJECTS = Object.fromEntries([
  ...examples.map((name) => [`examples/${name}`, () => exampleHeights(name)]),
  ...layers.map((name) => [`layers/${name}`, () => layerHeights(name)]),
]);
