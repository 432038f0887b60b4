/** Metres are the ground's in any projection, and a site is where GDAL says it is. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { middleOf, xAt, yAt } from '../src/core/geometry/grid.ts';
import { sphereCrs } from '../src/formats/geotiff/crs.ts';
import { SiteFrame } from '../src/outputs/site-frame.ts';
import { configScene } from '../src/outputs/view/config-scene.ts';
import { coordinatesOf } from '../src/outputs/view/layout.ts';
import { viewTile } from '../src/outputs/view/tile.ts';
import { Terrain } from '../src/scene/terrain.ts';
import { curvatureRadiusM, trueNorthDegrees } from '../src/terrain/bodies/geography.ts';
import { metresAt } from '../src/terrain/bodies/plane.ts';
import { DeviceGround } from '../src/terrain/device/ground.ts';
import { placesOf } from '../src/terrain/ground.ts';
import { gpuTest, sharedDevice } from './support/gpu.ts';
import { shared, testWith } from './support/outside.ts';
import { casesOf, demOf, MOON, projectOf } from './support/sites.ts';
import { handMadeTiff, openBytes, tiffOf } from './support/tiff.ts';
import { workspace } from './support/workspace.ts';

const RADIANS = Math.PI / 180;
const [EARTH_M, MOON_M, MARS_M] = [6_378_137, MOON.radius, 3_396_190];
const BASE = { type: 'raster', path: 'dem.tif' };

/** From GeoTIFF keys by number: codes, and then those that are kept as doubles. */
function projected(codes, numbers = {}, metresPerUnit = undefined) {
  const keys = [
    ...Object.entries({ 1024: 1, ...codes }).map(([key, code]) => [Number(key), 0, 1, code]),
    ...Object.keys(numbers).map((key, index) => [Number(key), 34736, 1, index]),
  ].sort(([one], [other]) => one - other);
  const directory = [1, 1, 0, keys.length, ...keys.flat()];
  return { kind: 'projected', metresPerUnit, directory, doubles: Object.values(numbers), ascii: [] };
}

const onSphere = (method, radiusM, numbers = {}) =>
  projected({ 2048: 32767, 3072: 32767, 3075: method, 3076: 9001 }, { 2057: radiusM, 2058: radiusM, ...numbers });
const MERCATOR = projected({ 3072: 3857 });
const SOUTH_POLAR = onSphere(15, MOON_M, { 3081: -90, 3092: 1, 3095: 0 });
const mercatorY = (latitude) => EARTH_M * Math.asinh(Math.tan(latitude * RADIANS));
const polarY = (latitude) => 2 * MOON_M * Math.tan(((90 + latitude) * RADIANS) / 2);

const around = (x, y, cell, crs, side = 40) => ({
  ...{ left: x - (side * cell) / 2, top: y + (side * cell) / 2 },
  ...{ cell, width: side, height: side, crs },
});

/** A DEM, a place on it, and the metres of ground for a unit of x and of y there. */
const MAPS = {
  'Web Mercator at 60° N': [around(9e5, mercatorY(60), 20, MERCATOR), 9e5, mercatorY(60), 0.50126, 0.50042],
  'equirectangular at 70° S': [
    around(-4e6, -70 * RADIANS * MARS_M, 20, onSphere(17, MARS_M)),
    ...[-4e6, -70 * RADIANS * MARS_M, Math.cos(70 * RADIANS), 1],
  ],
  'polar stereographic at 85° S': [around(0, polarY(-85), 10, SOUTH_POLAR), 0, polarY(-85), 0.9981, 0.9981],
  'State Plane feet': [
    around(65e5, 19e5, 30, projected({ 3072: 2229, 3076: 9003, 4099: 9001 })),
    65e5,
    19e5,
    0.3048,
    0.3048,
  ],
  'the edge of a Web Mercator map from 52° to 66° N': [
    around(0, mercatorY(60), 8e4, MERCATOR),
    ...[1e6, mercatorY(65), 0.42379, 0.42328],
  ],
};

const flatAt = async (dem, config) => projectOf({ base: BASE, ...config }, { 'dem.tif': await demOf(dem, () => 0) });
const craterAt = (x, y) => [{ type: 'craters', generate: false, manual: [{ x, y, diameter: 100 }] }];

/** From crest to crest along x and along y, in those units. */
function rimToRim(project, x, y, reach) {
  const terrain = new Terrain(project);
  return [0, 1].map((axis) => {
    const crests = [-1, 1].map((side) => {
      const offsets = Array.from({ length: 2000 }, (_, step) => (side * step * reach) / 2000);
      const along = (start, isAlong) => offsets.map((offset) => start + (isAlong ? offset : 0));
      const heights = terrain.heightsAt(along(x, axis === 0), along(y, axis === 1), 0.1);
      return offsets[heights.indexOf(Math.max(...heights))];
    });
    return crests[1] - crests[0];
  });
}

describe.each(Object.entries(MAPS))('on %s', (_name, [dem, x, y, perX, perY]) => {
  test('a crater of 100 m is that wide both ways', async () => {
    const [across, up] = rimToRim(await flatAt(dem, { layers: craterAt(x, y) }), x, y, 200);
    expect([across * perX, up * perY]).toEqual([expect.closeTo(100, 0), expect.closeTo(100, 0)]);
  });

  test('regions, meshes and the view are in metres of ground', async () => {
    const project = await flatAt(dem, { outputs: [{ type: 'heightmap', path: 'a.tif', region: regionAt(x, y) }] });
    const { body } = project;
    const frame = new SiteFrame(body, project.mainGrid(), null);
    const corners = { x: Float64Array.of(x, x + 100 / perX, x), y: Float64Array.of(y, y, y + 100 / perY) };
    const placed = frame.place(corners, new Float64Array(3));
    for (const at of [3, 6]) expect(Math.hypot(placed[at] - placed[0], placed[at + 1] - placed[1])).toBeCloseTo(100, 0);
    const scene = await configScene(project);
    const { centre } = viewTile(scene, { root: 0, level: 0, i: 0, j: 0 }, 8);
    expect(coordinatesOf(scene.outline.layout, centre)).toEqual([expect.closeTo(x, 1), expect.closeTo(y, 1)]);
    expect(project.mainGrid().transform[1] * perX).toBeCloseTo(1, 2);
  });
});

const regionAt = (x, y) => ({ width: 24, height: 24, pixel_size: 1, centre_x: x, centre_y: y });
const LAYERS = ['craters', 'dunes', 'boulders', 'sand_shadow'];

test.each(['equirectangular at 70° S', 'the edge of a Web Mercator map from 52° to 66° N'])(
  'layers on %s are those of a plane in metres',
  async (name) => {
    const [dem, x, y] = MAPS[name];
    const hills = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 4 }] };
    // A feature with no id is named by its coordinates.
    const stacksAt = (type, place) =>
      Object.values(casesOf(type, place)).map((layers) =>
        JSON.parse(JSON.stringify([hills, ...layers]).replaceAll('"diameter":', '"id":7,"diameter":')),
      );
    const [eastM, northM] = metresAt((await flatAt(dem, {})).body, x, y);
    for (const type of LAYERS) {
      const plainStacks = stacksAt(type, { x: eastM, y: northM });
      for (const [index, layers] of stacksAt(type, { x, y }).slice(0, 1).entries()) {
        const outputs = (region) => [{ type: 'heightmap', path: 'a.tif', region }];
        const onMap = await flatAt(dem, { layers, outputs: outputs(regionAt(x, y)) });
        const plain = await projectOf({ layers: plainStacks[index], outputs: outputs(regionAt(eastM, northM)) });
        const grid = onMap.mainGrid();
        const heights = onMap.ground.heightsOn(grid, { column: 0, row: 0, ...grid }, 1);
        const places = Array.from(heights, (_, i) =>
          metresAt(onMap.body, xAt(grid, (i % 24) + 0.5, 0), yAt(grid, 0, Math.floor(i / 24) + 0.5)),
        );
        const expected = new Terrain(plain).heightsAt(...[0, 1].map((axis) => places.map((place) => place[axis])), 1);
        expect(
          Math.max(...heights.map((height, i) => Math.abs(height - expected[i]))),
          `${type} ${index}`,
        ).toBeLessThan(2e-3);
      }
    }
  },
);

for (const name of ['equirectangular at 70° S', 'the edge of a Web Mercator map from 52° to 66° N']) {
  gpuTest(`a GPU draws the same ground on ${name}`, async () => {
    const [dem, x, y] = MAPS[name];
    const layers = [{ type: 'noise', stack: [{ wavelength: 9, amplitude: 2 }] }, ...craterAt(x + 70, y)];
    const project = await flatAt(dem, {
      layers,
      outputs: [{ type: 'heightmap', path: 'a.tif', region: regionAt(x, y) }],
    });
    const [grid, tile] = [project.mainGrid(), { column: 0, row: 0, width: 24, height: 24 }];
    const onDevice = await DeviceGround.open(project.ground, 1, await sharedDevice());
    const [found] = await onDevice.heightsOf([{ places: placesOf(grid, tile), width: 24 }]);
    const expected = project.ground.heightsOn(grid, tile, 1);
    expect(Math.max(...expected.map((height, i) => Math.abs(height - found[i])))).toBeLessThan(2e-3);
  });
}

test('a DEM in UTM, or with no CRS, keeps its metres', async () => {
  for (const crs of [projected({ 3072: 32611 }), undefined]) {
    const { body } = await flatAt(around(4e5, 38e5, 30, crs), {});
    expect([body.metresPerX, body.metresPerUnit]).toEqual([1, 1]);
  }
});

test('true north and the curve of the ground are known on a map', async () => {
  const { body } = await flatAt(around(127_500, -92_500, 5, SOUTH_POLAR), {});
  expect(trueNorthDegrees(body, 127_500, -92_500)).toBeCloseTo(125.96052, 4);
  expect(curvatureRadiusM(body, 127_500, -92_500)).toBe(MOON_M);
});

describe('a site', () => {
  /** Smooth all over the body, in metres. */
  const heightAt = (longitude, latitude) =>
    1000 * Math.cos(latitude * RADIANS) * Math.sin((longitude + 30) * RADIANS) + 300 * Math.sin(latitude * RADIANS);
  const globe = () => demOf({ left: 0, top: 90, cell: 1, width: 360, height: 180, crs: sphereCrs(MOON_M) }, heightAt);

  test.each([
    [-85, 126],
    [-90, 0],
    [90, 45],
    [10, 180],
    [-20, 0],
  ])('at latitude %d, longitude %d has true craters on the right ground', async (latitude, longitude) => {
    const site = { latitude, longitude };
    const crater = await projectOf({ body: MOON, site, layers: craterAt(0, 0) });
    expect(rimToRim(crater, 0, 0, 80)).toEqual([expect.closeTo(100, 0), expect.closeTo(100, 0)]);

    const terrain = new Terrain(await projectOf({ site, base: BASE }, { 'dem.tif': await globe() }));
    const { heights, width, transform } = await terrain.grid({ width: 21, height: 21, pixel_size: 9000 });
    const [sin, cos] = [Math.sin(latitude * RADIANS), Math.cos(latitude * RADIANS)];
    for (const [cell, height] of heights.entries()) {
      const [x, y] = [
        transform[0] + ((cell % width) + 0.5) * 9000,
        transform[3] - (Math.floor(cell / width) + 0.5) * 9000,
      ];
      // Along the great circle, in axes whose x is under the site's meridian.
      const angle = Math.hypot(x, y) / MOON_M;
      const [stay, go] = [Math.cos(angle), angle ? Math.sin(angle) / angle / MOON_M : 0];
      const [out, east, up] = [stay * cos - go * y * sin, go * x, stay * sin + go * y * cos];
      const expected = heightAt(
        longitude + Math.atan2(east, out) / RADIANS,
        Math.atan2(up, Math.hypot(out, east)) / RADIANS,
      );
      expect(height).toBeCloseTo(expected, 0);
      expect(terrain.heightAt(x, y, 9000)).toBeCloseTo(height, 4);
    }
  });

  test('takes the size and cells of a small DEM, and only the ground round it from a global one', async () => {
    const site = { latitude: 60, longitude: 9e5 / EARTH_M / RADIANS };
    const small = await flatAt(MAPS['Web Mercator at 60° N'][0], { site });
    expect(small.baseGrid).toEqual({ width: 40, height: 40, transform: [-200, 10, 0, 200, 0, -10] });
    const { baseGrid } = await projectOf({ site, base: { ...BASE, pixel_size: 1000 } }, { 'dem.tif': await globe() });
    expect([baseGrid.width, ...middleOf(baseGrid).map((metres) => Math.abs(metres) <= 500)]).toEqual([347, true, true]);
  });

  test('reads a map of densities in degrees', async () => {
    const map = await demOf({ left: 0, top: 90, cell: 1, width: 360, height: 180, crs: sphereCrs(MOON_M) }, (x) =>
      Number(x > 200),
    );
    const layers = [
      {
        type: 'craters',
        min_diameter: 100,
        max_diameter: 200,
        density_map: { field: { path: 'map.tif', method: 'nearest' } },
      },
    ];
    const project = await projectOf(
      { body: MOON, site: { latitude: 40, longitude: -160 }, layers },
      { 'map.tif': map },
    );
    const craters = new Terrain(project).features('craters', { minX: -9e3, minY: -9e3, maxX: 9e3, maxY: 9e3 }, 10);
    expect(craters.length).toBeGreaterThan(10);
    expect(craters.every(({ x }) => x > 0)).toBe(true);
  });

  const DEMS = [
    'earth_big_tujunga_30m',
    'earth_grand_canyon_mercator',
    'mars_gale_1m',
    'moon_south_pole_lola_5m',
    'moon_global_lola',
  ];
  for (const name of DEMS) {
    testWith('shared', 'gdaltransform')(`puts the cells of ${name} where GDAL does`, async () => {
      const path = shared('data/dem', `${name}.tif`);
      const { grid, crs } = await openBytes(readFileSync(path));
      const own = (
        await projectOf(
          { base: BASE, ...(crs.kind === 'geographic' && { body: MOON }) },
          { 'dem.tif': readFileSync(path) },
        )
      ).body.projection;
      const [longitude, latitude] = own.toLonLat(xAt(grid, 0.4 * grid.width, 0), yAt(grid, 0, 0.3 * grid.height));
      // Heights that are their own column and row tell where each sample was read.
      const ramps = await tiffOf(
        { grid, crs, bands: 2, tileSize: 256, compression: 'none' },
        (...cell) => cell[cell[2]] + 0.5,
      );
      const projects = await Promise.all(
        [0, 1].map((band) =>
          projectOf({ site: { latitude, longitude }, base: { ...BASE, band } }, { 'dem.tif': ramps }),
        ),
      );
      const [columns, rows] = await Promise.all(projects.map((project) => new Terrain(project).grid()));
      const layout = {
        grid: { ...columns, width: 1, height: 1 },
        crs: projects[0].crs,
        bands: 1,
        tileSize: 16,
        compression: 'none',
      };
      const written = workspace().write('site.tif', await tiffOf(layout, () => 0));
      const cells = Array.from({ length: 200 }, (_, i) => (i * 7919) % columns.heights.length).filter(
        (i) => columns.heights[i] > 0,
      );
      const input = cells.map((i) => `${(i % columns.width) + 0.5} ${Math.floor(i / columns.width) + 0.5}`).join('\n');
      const lines = execFileSync('gdaltransform', ['-output_xy', written, path], { input, encoding: 'utf8' }).split(
        '\n',
      );
      expect(cells.length).toBeGreaterThan(100);
      for (const [line, i] of cells.entries()) {
        const [column, row] = lines[line].split(' ').map(Number);
        expect(Math.hypot(columns.heights[i] - column, rows.heights[i] - row)).toBeLessThan(0.002);
      }
    });
  }
});

test('a sphere reads equirectangular and polar maps, and joins them', async () => {
  const perDegreeM = MOON_M * RADIANS;
  const whole = { left: -180 * perDegreeM, top: 90 * perDegreeM, cell: 5 * perDegreeM, width: 72, height: 36 };
  const files = {
    'dem.tif': await demOf({ ...whole, crs: onSphere(17, MOON_M, { 3088: 180 }) }, (x) =>
      Math.sin((x / perDegreeM) * RADIANS),
    ),
    'pole.tif': await demOf(around(0, 0, 1e4, SOUTH_POLAR), (x, y) => x + 2 * y),
  };
  const base = { type: 'chain', sources: [{ type: 'raster', path: 'pole.tif' }, BASE] };
  const project = await projectOf({ body: MOON, base }, files);
  const heights = new Terrain(project).heightsAt([-90, 0, 90, 180, 33], [10, 10, -88, -88, -90], 1);
  expect([...heights]).toEqual([1, 0, polarY(-88), -2 * polarY(-88), 0].map((height) => expect.closeTo(height, 1)));
  expect(project.crs.kind).toBe('geographic');
  expect(project.baseGrid.transform[1] * project.baseGrid.width).toBeCloseTo(360);
});

const IN_DEGREES = around(20, 3, 0.01, sphereCrs(MOON_M));
const SITE = { latitude: 3, longitude: 20 };
const WIDE = { type: 'heightmap', path: 'a.tif', region: { pixel_size: 5000 } };

test.each([
  [IN_DEGREES, { body: { type: 'sphere', radius: 1737.4 } }, 'is mapped on a radius of 1,737,400 m'],
  [
    IN_DEGREES,
    { body: { type: 'ellipsoid', radii: [MARS_M, MARS_M, 3_376_200] }, site: SITE },
    'a radius of 1,737,400 m',
  ],
  [IN_DEGREES, { site: { latitude: 20, longitude: 3 } }, 'site: is far from dem.tif, whose middle is at latitude 3'],
  [IN_DEGREES, { site: SITE, outputs: [WIDE] }, 'too far to lie flat'],
  [{ ...IN_DEGREES, crs: undefined }, { body: MOON, site: SITE }, 'site: dem.tif has no coordinate system'],
  [IN_DEGREES, { base: null, site: SITE }, 'site: needs a body'],
  [around(0, 0, 1e5, SOUTH_POLAR), {}, 'too much of its body to lie flat in true metres; give the config a site'],
])('what cannot be placed is refused: %#', async (dem, config, message) => {
  await expect(flatAt(dem, config)).rejects.toThrow(message);
});

test('a whole body refuses a raster with no placement', async () => {
  const opening = projectOf({ body: MOON, base: BASE }, { 'dem.tif': handMadeTiff({}) });
  await expect(opening).rejects.toThrow('has no georeferencing');
});
