import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { generate } from '../src/commands/generate.ts';
import { render } from '../src/commands/render.ts';
import { BOX_CORNERS, BOX_QUADS, objOf, yUp } from './support/meshes.ts';
import { shared, testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';

const hills = { type: 'noise', stack: [{ wavelength: 40, amplitude: 4, octaves: 3 }] };
const ball = { type: 'sphere', radius: 50_000 };
const sun = { sunAzimuth: 290, sunElevation: 30 };
const withHeightmap = (region, more) => ({
  schema_version: 1,
  layers: [hills],
  outputs: [{ type: 'heightmap', path: 'a.tif', region }],
  ...more,
});

async function readGreys(path) {
  const { data, info } = await sharp(path).extractChannel(0).raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

async function draw(config, options = {}) {
  const { path } = workspace({ 'a.json': config });
  await render(path('a.json'), path('a.png'), { ...sun, size: 2048, threads: 1, ...options });
  return { ...(await readGreys(path('a.png'))), path };
}

/** The largest difference from GDAL's hillshade of the config's heightmap, away from the edges. */
async function gapToGdal(config, assignCorners) {
  const { data, width, height, path } = await draw(config, { hillshade: true });
  await generate(path('a.json'), { threads: 1 });
  const corners = assignCorners ? ['-a_ullr', ...assignCorners.map(String)] : [];
  execFileSync('gdal_translate', ['-q', ...corners, path('a.tif'), path('b.tif')]);
  execFileSync('gdaldem', ['hillshade', '-q', '-az', '290', '-alt', '30', path('b.tif'), path('gdal.png')]);
  const theirs = await readGreys(path('gdal.png'));
  expect([width, height]).toEqual([theirs.width, theirs.height]);
  expect(new Set(data).size).toBeGreaterThan(50);
  return theirs.data.reduce((most, grey, pixel) => Math.max(most, grey ? Math.abs(grey - data[pixel]) : 0), 0);
}

testWith('gdaldem')('a map is GDAL’s hillshade, across the joins between tasks too', async () => {
  expect(await gapToGdal(withHeightmap({ width: 700, height: 300, pixel_size: 2 }))).toBeLessThanOrEqual(1);
});

testWith('gdaldem')('at latitude 60, across the date line, cells are half as wide as they are tall', async () => {
  const region = { width: 120, height: 60, pixel_size: 2, centre_x: 180, centre_y: 60 };
  expect(await gapToGdal(withHeightmap(region, { body: ball }), [0, 120, 120, 0])).toBeLessThanOrEqual(1);
});

testWith('shared')('a south-up DEM is drawn as a north-up region over the same cells is', async () => {
  const config = { schema_version: 1, base: { type: 'raster', path: shared('data/geotiff/planar_int8_south_up.tif') } };
  const region = { width: 10, height: 10, pixel_size: 10, centre_x: 418_130, centre_y: 4_423_730 };
  expect((await draw(config)).data).toEqual((await draw(withHeightmap(region, { ...config, layers: [] }))).data);
});

testWith('shared')('cells without data, and no others, are black', async () => {
  const { data } = await draw({
    schema_version: 1,
    base: { type: 'raster', path: shared('data/geotiff/nodata_minus_3p4e38.tif') },
  });
  expect(data.filter((grey) => grey === 0).length).toBe(58);
});

test('a grid beyond the size is drawn as a coarser grid would be', async () => {
  const large = await draw(withHeightmap({ width: 60_000, height: 30_000, pixel_size: 0.005 }), { size: 100 });
  const small = await draw(withHeightmap({ width: 100, height: 50, pixel_size: 3 }));
  expect([large.width, large.height, large.data]).toEqual([100, 50, small.data]);
});

test('a globe shows the outline of a lopsided body, the same on any number of threads', async () => {
  const { terrane, path } = workspace({
    'a.json': { schema_version: 1, body: { type: 'shape_model', path: 'box.obj', metres_per_unit: 1, q: 64 } },
    'box.obj': objOf(BOX_CORNERS.map(yUp), BOX_QUADS),
  });
  for (const threads of ['1', '2']) {
    const flags = ['--size', '100', '--view-longitude', '-90', '--threads', threads, '--json'];
    const { stdout } = terrane(['render', 'a.json', '--out', `${threads}.png`, ...flags]);
    expect(JSON.parse(stdout)).toMatchObject({ view: 'globe', width: 100, threads: Number(threads) });
  }
  expect(readFileSync(path('1.png'))).toEqual(readFileSync(path('2.png')));
  // From longitude -90, x runs right and z up. The picture spans the farthest corner, with a margin.
  const { data } = await readGreys(path('1.png'));
  const pixelM = (1.04 * Math.hypot(400, 500, 600)) / 50;
  const shown = [...data.keys()].filter((pixel) => data[pixel] > 0);
  const xs = shown.map((pixel) => ((pixel % 100) - 49.5) * pixelM);
  const zs = shown.map((pixel) => (49.5 - Math.floor(pixel / 100)) * pixelM);
  const edges = [xs, zs].flatMap((values) => [Math.min(...values), Math.max(...values)]);
  for (const [side, edgeM] of [-100, 400, -300, 600].entries())
    expect(Math.abs(edges[side] - edgeM)).toBeLessThan(1.5 * pixelM);
});

test('a grid over the whole body is a globe unless a map is asked for', async () => {
  const config = withHeightmap({ width: 64, height: 32, pixel_size: 4908.7 }, { body: ball });
  expect((await draw(config, { size: 64 })).height).toBe(64);
  expect((await draw(config, { size: 64, view: 'map' })).height).toBe(32);
});

test.each([
  [['bare.json', '--out', 'b.png'], 1, /bare.json: there is no grid to draw/],
  [['a.png', '--out', 'b.png', '--globe'], 1, /needs a whole body/],
  [['a.png', '--out', 'a.png'], 1, /would overwrite an input/],
  [['a.png', '--out', 'b.jpg'], 2, /must end in .png/],
  [['a.png', '--out', 'b.png', '--sun-elevation', '91'], 2, /from -90 to 90/],
])('refuses %j', (args, status, message) => {
  const { terrane, path } = workspace({ 'bare.json': { schema_version: 1 }, 'a.png': withHeightmap({}) });
  expect(terrane(['render', ...args])).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(existsSync(path('b.png'))).toBe(false);
});

const flat = (more) => withHeightmap({ width: 60, height: 40, pixel_size: 1 }, { layers: [], ...more });

test('albedo gives a picture its colour, as a display shows it', async () => {
  const source = { type: 'synthetic', rgb: true, hue: 30, saturation: 0.6, value: 0.4 };
  const { path } = await draw(flat({ albedo: { source } }));
  const [red, green, blue] = (await sharp(path('a.png')).raw().toBuffer()).map((level) => level - 1);
  expect(Math.abs((green / red) ** 2.2 - 0.7)).toBeLessThan(0.015);
  expect(Math.abs((blue / red) ** 2.2 - 0.4)).toBeLessThan(0.015);
});

test("with photometry, dust and soil differ as Hapke's law says", async () => {
  const materials = { dust_cover: 0.4, dust_patch: 20, photometry: { reference: 'mars_pancam' } };
  const { data } = await draw(flat({ materials }), { sunElevation: 60, ambient: 0 });
  // Such even ground gets the hardest curve.
  const ratio = ((Math.min(...data) - 1) / (Math.max(...data) - 1)) ** 0.85;
  expect(Math.abs(ratio - 0.1602 / 0.2396)).toBeLessThan(0.015);
});

test.each([
  ['map', { region: { width: 300, height: 270, pixel_size: 1 } }, {}],
  ['globe', { size: 100, view_latitude: 40 }, { body: { type: 'sphere', radius: 100 } }],
])('a preview %s is what render draws, on any number of threads, and flags come before it', (_, view, more) => {
  const preview = { type: 'preview', path: 'preview.png', sun_azimuth_degrees: 100, sun_elevation_degrees: 8, ...view };
  const albedo = { layers: [{ type: 'slopes', onset_degrees: 2, baseline: 2 }] };
  const { terrane, path } = workspace({
    'a.json': { schema_version: 1, layers: [hills], albedo, outputs: [preview], ...more },
  });
  expect(terrane(['a.json', '--threads', '2']).status).toBe(0);
  expect(terrane(['render', 'a.json', '--out', 'same.png', '--threads', '1']).status).toBe(0);
  expect(terrane(['render', 'a.json', '--out', 'other.png', '--threads', '1', '--sun-elevation', '40']).status).toBe(0);
  const isSame = (name) => readFileSync(path(name)).equals(readFileSync(path('preview.png')));
  expect([isSame('same.png'), isSame('other.png')]).toEqual([true, false]);
});

test('boulder models are in the picture, and in the heights if nothing else carries them', async () => {
  const region = { width: 48, height: 48, pixel_size: 0.1 };
  const rock = { type: 'boulders', coverage: 0.001, min_diameter: 3, manual: [{ x: 0, y: 0, diameter: 2 }] };
  const model = { ...rock, models: { min_diameter: 1 } };
  const heightsOf = async ({ path }) => readFileSync((await generate(path('a.json'))).files[0].path);
  const [bare, relief, modelled] = await Promise.all(
    [[hills], [hills, rock], [hills, model]].map((layers) => draw(withHeightmap(region, { layers }))),
  );
  expect(modelled.data).toEqual(relief.data);
  expect(modelled.data).not.toEqual(bare.data);
  expect(await heightsOf(modelled)).toEqual(await heightsOf(relief));
});
