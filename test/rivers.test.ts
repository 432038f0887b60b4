import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { prepareJob } from '../src/commands/job.ts';
import { openProject, prepareForThreads, projectOf } from '../src/commands/open.ts';
import { flood, routeFlood } from '../src/processes/drainage/flood.ts';
import { accumulate, upstreamOrder } from '../src/processes/drainage/network.ts';
import { gdal, gdalInfo, gdalValues } from './support/gdal.ts';
import { gridLattice } from './support/lattice.ts';
import { shared, testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';

const region = { width: 600, height: 520, pixel_size: 20 };
const HILLS = {
  type: 'noise',
  stack: [{ wavelength: 9000, amplitude: 600, fade: { start_samples: 0, end_samples: 1e-9 } }],
};
const VALLEYS = { type: 'valleys', sea_level: -60, region, cell_size: 500, source_area: 0.2, channel_scale: 20 };
const CONFIG = {
  schema_version: 1,
  layers: [HILLS, VALLEYS],
  outputs: [
    { type: 'heightmap', path: 'ground.tif', region },
    { type: 'water', path: 'water.tif', region },
    { type: 'river_list', path: 'rivers.geojson', region },
  ],
};

testWith('gdalinfo')('water and river_list open in GDAL, and are the same on any number of threads', () => {
  const { terrane, path } = workspace({ 'rivers.json': CONFIG });
  for (const threads of ['1', '2']) {
    const run = terrane(['rivers.json', '--threads', threads, '--output-dir', threads]);
    expect(run.status, run.stderr).toBe(0);
  }
  for (const output of CONFIG.outputs)
    expect(readFileSync(path('1', output.path)).equals(readFileSync(path('2', output.path)))).toBe(true);

  const [ground, water] = ['ground.tif', 'water.tif'].map((name) => gdalValues(path('1', name)));
  expect(gdalInfo(path('1', 'water.tif')).bands[0].noDataValue).toBe('NaN');
  expect(water.some((levelM, i) => levelM < ground[i] || (ground[i] < -60 && !(levelM >= -60)))).toBe(false);
  expect(water.filter((levelM) => levelM > -60).length).toBeGreaterThan(2000);
  expect(water.filter(Number.isNaN).length).toBeGreaterThan(water.length / 3);

  const { features } = JSON.parse(readFileSync(path('1', 'rivers.geojson'), 'utf8'));
  expect(gdal('ogrinfo', '-so', '-al', path('1', 'rivers.geojson'))).toContain(`Feature Count: ${features.length}`);
  const cellAt = ([x, y]) => Math.floor((5200 - y) / 20) * 600 + Math.floor((x + 6000) / 20);
  const wide = features
    .filter(({ properties }) => properties.width_m > 70)
    .flatMap(({ geometry }) => geometry.coordinates);
  const inside = wide.filter(([x, y]) => Math.abs(x) < 6000 && Math.abs(y) < 5200);
  expect(inside.length).toBeGreaterThan(50);
  expect(inside.filter((point) => Number.isNaN(water[cellAt(point)]))).toEqual([]);
});

test('planning solves nothing, and threads get the one graph in shared memory', async () => {
  const job = await prepareJob(CONFIG, {});
  expect(job.handle.prepared.size).toBe(0);
  prepareForThreads(job, 2);
  const handle = structuredClone(job.handle);
  const [graph] = handle.prepared.values();
  expect(Object.values(graph).every(({ buffer }) => buffer instanceof SharedArrayBuffer)).toBe(true);
  // Another thread's project reads this very graph: with no areas in it, there is nothing to carve.
  const { ground } = await projectOf(handle);
  const bare = (await openProject({ schema_version: 1, layers: [HILLS] })).project.ground;
  for (const array of [graph.areaM2, graph.kinds]) array.fill(0);
  const places = { x: new Float64Array(99).map((_, i) => 40 * i), y: new Float64Array(99) };
  expect(ground.heightsAt(places, 10)).toEqual(bare.heightsAt(places, 10));
});

test('render draws water, also from within a region, and a dry world has none', async () => {
  const kept = { type: 'region', shape: { type: 'circle', radius: 3000 }, layer: VALLEYS };
  const stacks = { wet: VALLEYS, kept, dry: { ...VALLEYS, sea_level: null } };
  const { terrane, path, write } = workspace();
  const blues = {};
  for (const [name, layer] of Object.entries(stacks)) {
    write('map.json', { ...CONFIG, layers: [HILLS, layer] });
    expect(terrane(['render', 'map.json', '--out', `${name}.png`, '--size', '64']).status).toBe(0);
    const pixels = await sharp(path(`${name}.png`))
      .toColourspace('srgb')
      .raw()
      .toBuffer();
    blues[name] = pixels.filter((red, at) => at % 3 === 0 && pixels[at + 2] > 1.5 * red).length;
  }
  expect(blues.kept).toBeGreaterThan(20);
  expect(blues.wet).toBeGreaterThan(2 * blues.kept);
  expect(blues.dry).toBe(0);
  expect(terrane(['validate', 'map.json']).stderr).toContain('water.tif will be empty');
});

testWith('shared', 'gdalinfo')(
  'on the Big Tujunga DEM, trunk rivers lie where flow routed on the DEM itself does',
  () => {
    const dem = shared('data/dem/earth_big_tujunga_30m.tif');
    const outputs = [{ type: 'river_list', path: 'rivers.geojson' }];
    const config = { schema_version: 1, base: { type: 'raster', path: dem }, layers: [{ type: 'valleys' }], outputs };
    const { terrane, path } = workspace({ 'dem.json': config });
    expect(terrane(['dem.json', '--threads', '1']).status).toBe(0);
    expect(gdal('ogrinfo', '-so', '-al', path('rivers.geojson'))).toContain('UTM zone 11N');

    const { size, geoTransform } = gdalInfo(dem);
    const [width, height] = size;
    const lattice = gridLattice({ width, height, cellM: 30, wrapsX: false });
    const isEdge = (cell) => cell < width || cell >= width * (height - 1) || (cell + 1) % width < 2;
    const receivers = routeFlood(lattice, flood(lattice, gdalValues(dem), isEdge));
    const areasKm2 = accumulate(new Float64Array(width * height).fill(9e-4), receivers, upstreamOrder(receivers));

    const trunks = JSON.parse(readFileSync(path('rivers.geojson'), 'utf8')).features.filter(
      ({ properties }) => properties.area_km2 > 20,
    );
    const isOnFlow = ([x, y], areaKm2) => {
      const cell = Math.floor((geoTransform[3] - y) / 30) * width + Math.floor((x - geoTransform[0]) / 30);
      const steps = [-2, -1, 0, 1, 2];
      return steps.some((row) => steps.some((column) => areasKm2[cell + row * width + column] > areaKm2 / 2));
    };
    const hits = trunks.flatMap(({ geometry, properties }) =>
      geometry.coordinates.map((point) => isOnFlow(point, properties.area_km2)),
    );
    const largestKm2 = Math.max(...trunks.map(({ properties }) => properties.area_km2));
    expect(hits.filter(Boolean).length / hits.length).toBeGreaterThan(0.95);
    expect(largestKm2 / areasKm2.reduce((most, areaKm2) => Math.max(most, areaKm2))).toBeCloseTo(1, 1);
  },
);
