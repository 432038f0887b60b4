/** Albedo and materials keep the promise that heights do. "$x" and "$y" in a `cases.json` are the middle of the site. */
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filesAt, SITES } from '../../../test/support/sites.ts';
import { surfaceOf } from '../../../test/support/surfaces.ts';
import { workspace } from '../../../test/support/workspace.ts';
import { ALBEDO_LAYERS } from './index.ts';

const SIDE = 40;
const HILLS = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 4 }] };
const noise = (amplitude) => [{ wavelength: 20, amplitude, octaves: 2 }];
const COLOURED = {
  type: 'synthetic',
  rgb: true,
  saturation: 0.2,
  value: 0.2,
  hue_noise: noise(90),
  value_noise: noise(0.3),
};
const MATERIALS = { dust_cover: 0.4, dust_patch: 15, photometry: { reference: 'mars_pancam' } };

function layerCases({ x, y }) {
  return ALBEDO_LAYERS.flatMap(({ type }) => {
    const text = readFileSync(new URL(`${type.replaceAll('_', '-')}/cases.json`, import.meta.url), 'utf8');
    const cases = Object.entries(JSON.parse(text.replaceAll('"$x"', x).replaceAll('"$y"', y)));
    return cases.map(([name, { layers, albedo }]) => [`${type}, ${name}`, { layers, albedo: { layers: [albedo] } }]);
  });
}

const casesAt = (site) => [
  ...layerCases(site),
  ['a synthetic source', { layers: [], albedo: { source: COLOURED } }],
  [
    'a raster source',
    {
      layers: [],
      albedo: {
        source: {
          type: 'raster',
          path: 'dem.tif',
          scale: 0.1,
          detail: { fade: { start_samples: 0.5, end_samples: 1 } },
        },
      },
    },
  ],
  ['materials', { layers: [], materials: MATERIALS }],
];

const span = fc.tuple(fc.nat(SIDE - 1), fc.nat(SIDE - 1)).map(([a, b]) => [Math.min(a, b), Math.abs(a - b) + 1]);
const windows = fc.tuple(span, span).map(([[column, width], [row, height]]) => ({ column, row, width, height }));
const runs = Object.entries(SITES).flatMap(([place, site]) =>
  casesAt(site).map(([name, config]) => [name, place, site, config]),
);

test.each(runs)('%s: windows, points and the whole grid agree on %s', async (_name, _place, site, config) => {
  const files = await filesAt(site);
  const open = () => surfaceOf({ ...config, body: site.body, layers: [HILLS, ...config.layers] }, files);
  const [whole, parts, points] = await Promise.all([open(), open(), open()]);
  const region = { width: SIDE, height: SIDE, centre_x: site.x, centre_y: site.y };
  const { bands, placeOf } = whole.over(region);
  expect(bands.every((band) => band.every(Number.isFinite))).toBe(true);
  expect(new Set(bands[0]).size).toBeGreaterThan(5);

  const expectSame = (cells, found) => {
    const gaps = bands.flatMap((band, index) => cells.map((cell, i) => Math.abs(found[index][i] - band[cell])));
    expect(Math.max(...gaps)).toBeLessThan(2e-6);
  };
  const property = fc.property(windows, fc.array(fc.nat(SIDE * SIDE - 1), { minLength: 6 }), (tile, cells) => {
    const inTile = (_, i) => (tile.row + Math.floor(i / tile.width)) * SIDE + tile.column + (i % tile.width);
    expectSame(Array.from({ length: tile.width * tile.height }, inTile), parts.over(region, tile).bands);
    for (const cell of cells) expectSame([cell], points.at([placeOf(cell)]));
    expectSame(cells, points.at(cells.map(placeOf)));
  });
  fc.assert(property, { numRuns: 3 });
});

test('each file has the same bytes on one thread and on three, and alone or sharing a grid', () => {
  const site = Object.values(SITES)[0];
  const cases = layerCases(site).map(([, config]) => config);
  const region = { width: 1100, height: 70, pixel_size: 1, centre_x: site.x, centre_y: site.y };
  const types = ['heightmap', 'albedo', 'materials', 'photometry'];
  const config = {
    schema_version: 1,
    layers: [HILLS, ...cases.flatMap(({ layers }) => layers)],
    albedo: { source: COLOURED, layers: cases.flatMap(({ albedo }) => albedo.layers) },
    materials: MATERIALS,
    outputs: types.map((type) => ({ type, path: `${type}.tif`, region, tile_size: 512 })),
  };
  config.albedo.layers[1].crater_layer = 1;
  const { terrane, path } = workspace({
    'all.json': config,
    'one.json': { ...config, outputs: config.outputs.slice(0, 1) },
  });
  for (const [name, threads, folder] of [
    ['all.json', 1, 'a'],
    ['all.json', 3, 'b'],
    ['one.json', 1, 'c'],
  ]) {
    const run = terrane([name, '--threads', `${threads}`, '--output-dir', folder, '--json']);
    expect(run.status, run.stderr).toBe(0);
    expect(JSON.parse(run.stdout).threads).toBe(threads);
  }
  const isSame = (folder, name) => readFileSync(path('a', name)).equals(readFileSync(path(folder, name)));
  expect([isSame('c', 'heightmap.tif'), ...types.map((type) => isSame('b', `${type}.tif`))]).not.toContain(false);
});
