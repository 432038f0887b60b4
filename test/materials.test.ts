import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generate } from '../src/commands/generate.ts';
import { registerLayer } from '../src/scene/custom-layer.ts';
import { gdalBands, gdalInfo } from './support/gdal.ts';
import { testWith } from './support/outside.ts';
import { demOf } from './support/sites.ts';
import { meanOf, surfaceOf } from './support/surfaces.ts';
import { workspace } from './support/workspace.ts';

const region = { width: 300, height: 100, pixel_size: 1 };
const outputs = (...types) => types.map((type) => ({ type, path: `${type}.tif`, region }));
const ramp = (heightAt) => demOf({ left: -200, top: 200, cell: 2, width: 200, height: 200 }, heightAt);
const base = { type: 'raster', path: 'dem.tif' };

test.each([
  [0.1, 0.06],
  [0.3, 0.2],
  [0.5, 0.43],
])('a dust_cover of %f covers %f', async (dust_cover, share) => {
  const { over } = await surfaceOf({ materials: { dust_cover, dust_patch: 5, exposure: null } });
  expect(Math.abs(meanOf(over({ width: 400, height: 400 }).bands[2]) - share)).toBeLessThan(0.015);
});

test('a gradient of 0.3 is half bedrock, and dust lies over it', async () => {
  const files = { 'dem.tif': await ramp((x) => 0.3 * x) };
  const { over } = await surfaceOf({ base, materials: { dust_cover: 0.5, dust_patch: 9 } }, files);
  const [soil, , dust, bedrock] = over({ width: 30, height: 30 }).bands;
  expect(Math.max(...dust)).toBe(1);
  for (const band of [soil, bedrock])
    expect(Math.max(...band.map((share, i) => Math.abs(share - (1 - dust[i]) / 2)))).toBeLessThan(1e-4);
});

test('a rounded summit is about as bare on a grid much coarser than the reach', async () => {
  // Within 12 m of the top of z = -k r², the mean is 144 k lower: a rise of 12 k, which is halfway to bedrock.
  const files = { 'dem.tif': await ramp((x, y) => (-0.0225 / 12) * (x * x + y * y)) };
  const { at } = await surfaceOf({ base, materials: {} }, files);
  expect(at([[0, 0]], 1)[3][0]).toBeCloseTo(0.5, 1);
  expect(Math.abs(at([[0, 0]], 50)[3][0] - 0.5)).toBeLessThan(0.3);
});

testWith('gdalinfo')('GDAL reads named bands whose shares sum to 1 and mix the parameters', async () => {
  const config = {
    schema_version: 1,
    base,
    layers: [
      { type: 'noise', stack: [{ wavelength: 80, amplitude: 9, octaves: 3 }] },
      { type: 'boulders', coverage: 0.2, min_diameter: 2, max_diameter: 9, qa: 0.2, qb: 0.02 },
    ],
    albedo: { source: { type: 'synthetic', rgb: true } },
    materials: { dust_cover: 0.3, photometry: { reference: 'mars_pancam', dust: { albedo: 0.1, roughness: 30 } } },
    outputs: outputs('materials', 'albedo', 'photometry'),
  };
  const { path } = workspace({ 'a.json': config, 'dem.tif': await ramp((x) => (x > 100 ? Number.NaN : 0)) });
  const { files } = await generate(path('a.json'), { threads: 1 });
  expect(
    files.map(({ path }) =>
      gdalInfo(path)
        .bands.map(({ description }) => description)
        .join(),
    ),
  ).toEqual(['soil,sand,dust,bedrock,rock', 'red,green,blue', 'albedo,b,c,roughness']);
  const shares = gdalBands(path('materials.tif'), [0, 1, 2, 3, 4]);
  const [albedo, roughness] = gdalBands(path('photometry.tif'), [0, 3]);
  const mixed = (values, cell) => values.reduce((sum, value, material) => sum + value * shares[material][cell], 0);
  const gaps = albedo.map((_, cell) =>
    Math.max(
      Math.abs(mixed([1, 1, 1, 1, 1], cell) - 1),
      Math.abs(mixed([0.76, 0.52, 0.1, 0.9, 0.83], cell) - albedo[cell]),
      Math.abs(mixed([15, 9, 30, 17, 7], cell) - roughness[cell]) / 30,
    ),
  );
  expect(gaps.filter((gap, cell) => (cell % 300 < 250 ? !(gap < 1e-6) : !Number.isNaN(gap))).length).toBe(0);
  expect([0, 2, 3].map((material) => shares[material].includes(1))).toEqual([true, true, true]);
});

test('outputs over one grid share one evaluation of the heights', async () => {
  let evaluated = 0;
  const apply = ({ count }) => {
    evaluated += count;
  };
  registerLayer({ type: 'counts_samples', fields: {}, create: () => ({ apply }) });
  const config = {
    schema_version: 1,
    layers: [{ type: 'counts_samples' }],
    albedo: {},
    materials: { exposure: null, photometry: { reference: 'mars_pancam' } },
    outputs: outputs('heightmap', 'albedo', 'materials', 'photometry'),
  };
  await generate(config, { outputDir: workspace().folder });
  expect(evaluated).toBe(300 * 100);
});

test.each([
  [{ outputs: outputs('albedo') }, /outputs\[0\]: needs "albedo"/],
  [{ outputs: outputs('materials') }, /outputs\[0\]: needs "materials"/],
  [{ materials: {}, outputs: outputs('photometry') }, /outputs\[0\]: needs materials.photometry/],
  [
    { materials: { dust_cover: 0.5, photometry: { soil: {} } }, outputs: outputs('heightmap', 'photometry') },
    /a.json:\d+: materials.photometry.dust: missing, but there is dust here/,
  ],
])('refuses %j, and writes nothing', async (config, message) => {
  const { path } = workspace({ 'a.json': { schema_version: 1, ...config } });
  await expect(generate(path('a.json'), { threads: 1 })).rejects.toThrow(message);
  expect(existsSync(path('heightmap.tif'))).toBe(false);
});
