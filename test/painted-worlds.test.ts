import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gdal, gdalInfo, gdalValues } from './support/gdal.ts';
import { shared, testWith } from './support/outside.ts';
import { COMMAND, workspace } from './support/workspace.ts';
import { differences, disc, GREEN, LOWLAND, OCEAN, paint, SEA, worldFiles } from './support/worlds.ts';

const ISLANDS = paint(250, 120, (x, y) => (disc(250, 0, 60, 45)(x, y) || disc(250, 125, 60, 20)(x, y) ? GREEN : SEA));
const islands = async (planet = {}) => workspace(await worldFiles(ISLANDS, { planet: { margin_km: 0.1, ...planet } }));
const PLAN_MAPS = ['map_class.png', 'map_erodibility.png', 'map_regions.png', 'map_uplift.png'];

test('plan prints its tables and writes its maps, and takes overrides', async () => {
  const { terrane, path } = await islands();
  const { status, stdout } = terrane(['plan']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/lowland +25\.\d% +[\d,]+ +4 +12 +0\.080 +1\.00 +- +9\.1° +2\.7° +rolling/);
  expect(readdirSync(path('Plan'))).toEqual(['.terrane', ...PLAN_MAPS, 'plan.json']);
  const report = JSON.parse(
    terrane(['plan', '--json', '--seed', '9', '--margin-km', '0.5', '--massif-km', '2']).stdout,
  );
  expect(report).toEqual(JSON.parse(readFileSync(path('Plan/plan.json'), 'utf8')));
  expect([report.seed, report.regions.length, report.manifest.planet.massif_wavelength_km]).toEqual([9, 1, 2]);
});

test('a world as Windows saves it gives the same plan', async () => {
  const files = await worldFiles(ISLANDS);
  const [marks, palette] = [{ marks: [{ name: 'forêt', rgb: [0, 99, 0] }] }, { sun_azimuth_deg: 100 }];
  const saved = (value) =>
    `\ufeff// à moi\n${JSON.stringify(value, null, '\t').replace(/\n}$/, ',\n}')}`.replaceAll('\n', '\r\n');
  const manifestIn = (folder) => {
    const names = {
      template: 'painting.png',
      legend: 'legend.json',
      overlay_legend: 'marks.json',
      palette: 'palette.json',
    };
    const paths = Object.entries(names).map(([key, name]) => [key, folder + name]);
    return { planet: { circumference_km: 2, ...Object.fromEntries(paths) } };
  };
  const { terrane, path } = workspace({
    ...files,
    'Planet.json': manifestIn(''),
    'marks.json': marks,
    'palette.json': palette,
    'mes îles/Planet.json': saved(manifestIn('.\\Été 1\\')),
    'mes îles/Été 1/painting.png': files['painting.png'],
    'mes îles/Été 1/legend.json': saved(files['legend.json']),
    'mes îles/Été 1/marks.json': saved(marks),
    'mes îles/Été 1/palette.json': saved(palette),
  });
  const [clean, typed] = [terrane(['plan']), terrane(['plan', '--planet', 'mes îles/Planet.json'])];
  expect([typed.status, typed.stdout]).toEqual([0, clean.stdout]);
  expect(readFileSync(path('mes îles/Plan/map_uplift.png'))).toEqual(readFileSync(path('Plan/map_uplift.png')));
});

test('a fault is reported with its file, line and field, before anything is written', async () => {
  const { terrane, write, folder } = await islands();
  write('legend.json', `{ "classes": [\n${JSON.stringify(OCEAN)},\n${JSON.stringify({ ...LOWLAND, k_mul: 2 })}\n] }`);
  expect(terrane(['bake'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: legend\.json:3: classes\[1\]\.k_mul: unknown key/),
  });
  write('legend.json', {
    classes: [OCEAN, { ...LOWLAND, faults: { per_1000km2: 1, throw_m: [1, 2], length_km: [1, 2] } }],
  });
  write(
    'Planet.json',
    '{ "planet": { "template": "painting.png", "legend": "legend.json",\n"circumference_km": 2,\n"cell_m": 0.01 } }',
  );
  expect(terrane(['bake']).stderr).toMatch(/^error: \.\/Planet\.json:3: planet\.cell_m: .*too large for memory/);
  expect(readdirSync(folder)).toEqual(['Planet.json', 'legend.json', 'painting.png']);
});

testWith('gdalinfo')(
  'bakes take new folders, have the same bytes for any thread count, and serve as a base',
  async () => {
    const { terrane, path, write } = await islands();
    const { stdout } = terrane(['bake', '--threads', '1']);
    expect(stdout).toMatch(/tops out at .*hypsometric integral.*concavity.*drainage density.*by class/s);
    expect(terrane(['bake', '--threads', '3']).status).toBe(0);
    const files = readdirSync(path('Bake_001'));
    const others = ['coast', 'exposure', 'flow', 'slope', 'satellite', 'temperature', 'rain', 'koppen'].map(
      (name) => `map_${name}.png`,
    );
    const heights = ['.png', '.tif', '_quarter.png', '_tenth.png'].map((end) => `planet_height${end}`);
    expect(files).toEqual(
      [
        ...PLAN_MAPS,
        ...others,
        ...heights,
        ...['classes', 'sediment', 'water'].map((name) => `planet_${name}.tif`),
        'meta.json',
        'preview.png',
        'rivers.geojson',
      ].sort(),
    );
    for (const file of files)
      expect(readFileSync(path('Bake_001', file)).equals(readFileSync(path('Bake_002', file))), file).toBe(true);

    expect(terrane(['bake', '--out', 'Bake_001']).stderr).toMatch(/Bake_001: is not empty/);
    expect(terrane(['plan', '--out', 'Bake_001']).stderr).toMatch(/map_class\.png: already exists/);
    expect(readdirSync(path('Bake_001'))).toEqual(files);

    const tiff = path('Bake_001/planet_height.tif');
    expect(gdalInfo(tiff)).toMatchObject({ size: [250, 120], geoTransform: [0, 8, 0, 0, 0, -8] });
    expect(gdal('ogrinfo', '-so', '-al', path('Bake_001/rivers.geojson'))).toMatch(
      /Geometry: Line String.*width_m: Real/s,
    );
    write('config.json', {
      schema_version: 1,
      base: { type: 'raster', path: tiff },
      outputs: [{ type: 'heightmap', path: 'again.tif' }],
    });
    expect(terrane(['generate', 'config.json'])).toMatchObject({ status: 0 });
    expect(differences(gdalValues(path('again.tif')), gdalValues(tiff))).toBe(0);
  },
);

test('clipping fails the run and names a range that holds the world', async () => {
  const { terrane, path } = await islands({ elevation_range_m: [-50, 4] });
  const { status, stdout, stderr } = terrane(['bake', '--draft', '--only', '0', '--out', 'try']);
  const { field } = JSON.parse(readFileSync(path('try/meta.json'), 'utf8'));
  const [low, high] = JSON.parse(/Planet\.json:\d+: planet\.elevation_range_m: .*(\[.*\]) would hold/.exec(stderr)[1]);
  expect([status, low <= field.lowest_m, high >= field.highest_m]).toEqual([1, true, true]);
  expect(stdout).toMatch(/PARTIAL .* 1 of 2 regions/);
});

test('Ctrl-C is heard in the middle of a region, on one thread', async () => {
  const { folder, path } = await islands();
  const args = ['bake', '--threads', '1', '--solver', 'stepwise', '--steps', '1000000'];
  const child = spawn(process.execPath, [COMMAND, ...args], { cwd: folder });
  // The progress bar shows once the solve has run for a while. Left alone, it would take minutes.
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect((await once(child, 'close'))[0]).toBe(1);
  expect(readdirSync(folder)).toEqual(['Partial_001', 'Planet.json', 'legend.json', 'painting.png']);
  expect(JSON.parse(readFileSync(path('Partial_001/meta.json'), 'utf8')).status).toBe('cancelled');
});

test('init world makes a world that plans without a warning, and replaces nothing', () => {
  const { terrane, write } = workspace();
  expect(terrane(['init', 'world', 'new world']).status).toBe(0);
  const plan = terrane(['plan', '--planet', 'new world/Planet.json', '--log-level', 'warning', '--map-px', '100']);
  expect(plan).toMatchObject({ status: 0, stderr: '' });
  write('new world/Planet.json', 'edited');
  expect(terrane(['init', 'world', 'new world']).stderr).toMatch(/already exists/);
  expect(terrane(['palette', 'new world/Planet.json']).stderr).toMatch(/already exists/);
});

testWith('shared')('a climate map of the Earth bakes with a drafted legend, Antarctica and all', () => {
  const { terrane, path, write } = workspace();
  const { stdout } = terrane(['init', 'world', '--json', '--from', shared('data/maps/koppen_colour.png')]);
  expect(JSON.parse(stdout)).toMatchObject({ classes: 32, sea_colours: [[255, 255, 255]] });
  write('Planet.json', readFileSync(path('Planet.json'), 'utf8').replace('"cell_m": 8', '"cell_m": 64'));
  const meta = JSON.parse(terrane(['bake', '--json']).stdout);
  expect([meta.status, meta.regions.some((region) => region.rings_planet)]).toEqual(['complete', true]);
  expect(meta.field.land_share).toBeCloseTo(0.344, 1.7);
});
