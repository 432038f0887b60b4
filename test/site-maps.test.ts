/** Light, hazards and labels, against exact solutions and published figures. */

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { generate } from '../dist/index.js';
import { siteCrs } from '../src/formats/geotiff/crs.ts';
import { Sky, sightingFrom, stationAt } from '../src/surface/sky.ts';
import { Polyhedron } from '../src/terrain/bodies/gravity.ts';
import { gdalValues } from './support/gdal.ts';
import { BOX_QUADS } from './support/meshes.ts';
import { shared, testWith } from './support/outside.ts';
import { demOf, MOON, projectOf } from './support/sites.ts';
import { openBytes, wholeBand } from './support/tiff.ts';
import { workspace } from './support/workspace.ts';

const RADIANS = Math.PI / 180;
const square = (side, pixel_size, more) => ({ width: side, height: side, pixel_size, ...more });
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function bandsOf(config, output, files = {}) {
  const { folder, path } = workspace(files);
  await generate({ schema_version: 1, ...config, outputs: [{ path: 'map.tif', ...output }] }, { folder, threads: 1 });
  const raster = await openBytes(readFileSync(path('map.tif')));
  return Array.from({ length: raster.bandCount }, (_, band) => wholeBand(raster, band));
}

const centred = (side, cell, heightAt, site) =>
  demOf(
    {
      ...{ left: (-side * cell) / 2, top: (side * cell) / 2, cell, width: side, height: side },
      crs: site && siteCrs([MOON.radius, MOON.radius], [site.longitude, site.latitude]),
    },
    heightAt,
  );
const DEM = { base: { type: 'raster', path: 'dem.tif' } };

describe('illumination', () => {
  const POLE = { latitude: -90, longitude: 0 };
  const YEAR = { type: 'illumination', from: '2027-01-01', to: '2028-01-01', step_hours: 4 };

  async function skyAt(site, target, { from, to, step_hours = 1 }) {
    const { body } = await projectOf({ body: MOON, site });
    const [sky, seen] = [await Sky.over(body), []];
    for (let timeMs = Date.parse(from); timeMs < Date.parse(to); timeMs += step_hours * 3_600_000)
      seen.push(sightingFrom(stationAt(body, 0, 0), sky.positionOf(target, timeMs)));
    return seen;
  }

  test('permanent shadow in a bowl at the pole has the exact area', async () => {
    const [radiusM, centre] = [60, 2.4];
    const bowl = (x, y) =>
      radiusM * Math.min(0, centre - Math.sqrt(Math.max(0, 1 + centre ** 2 - (x * x + y * y) / radiusM ** 2)));
    const [light, night] = await bandsOf(DEM, YEAR, { 'dem.tif': await centred(130, 1, bowl, POLE) });
    const limb = Math.max(...(await skyAt(POLE, 'Sun', YEAR)).map((sun) => sun.elevationDegrees + 0.2665)) * RADIANS;
    const exactM2 = Math.PI * (radiusM * (Math.cos(2 * limb) - centre * Math.sin(2 * limb))) ** 2;
    expect(Math.abs(light.filter((share) => share === 0).length / exactM2 - 1)).toBeLessThan(0.02);
    expect(light.every((share, cell) => (share === 0) === (night[cell] === 8760))).toBe(true);
  });

  test.each([0, 100])(
    'on a bare Moon, from %d m up, the sky is seen down to the dip of the horizon',
    async (height) => {
      const site = { latitude: -88.5, longitude: 80 };
      const dip = Math.acos(MOON.radius / (MOON.radius + height)) / RADIANS;
      const shares = (await skyAt(site, 'Sun', YEAR)).map(({ elevationDegrees, distanceM }) => {
        const u = Math.max(-1, Math.min(1, ((elevationDegrees + dip) * RADIANS * distanceM) / 695_700_000));
        return 0.5 + (u * Math.sqrt(1 - u * u) + Math.asin(u)) / Math.PI;
      });
      const nights = shares
        .map((share) => Number(share > 0))
        .join('')
        .split('1');
      const earth = (await skyAt(site, 'Earth', YEAR)).map(({ elevationDegrees }) => Number(elevationDegrees > -dip));
      const places = [
        [{ site }, {}],
        [{}, { centre_x: site.longitude, centre_y: site.latitude }],
      ];
      for (const [config, centre] of places) {
        const bands = await bandsOf({ body: MOON, ...config }, { ...YEAR, height, region: square(3, 20, centre) });
        expect(bands[0][4]).toBeCloseTo(mean(shares), 3);
        expect(Math.abs(bands[1][4] - 4 * Math.max(...nights.map((night) => night.length)))).toBeLessThanOrEqual(4);
        expect(bands[2][4]).toBeCloseTo(mean(earth), 2);
      }
    },
  );

  test('a ridge 60 km off, in a coarser DEM, casts its shadow over the curve of the body', async () => {
    const site = { latitude: -84.808883, longitude: 125.960517 };
    const moment = { type: 'illumination', from: '2027-01-14', to: '2027-01-14', region: square(3, 5) };
    // The sun is then 5.6116° up, at azimuth 338.701°.
    const towardSunM = (x, y) => x * Math.sin(338.701 * RADIANS) + y * Math.cos(338.701 * RADIANS);
    const grazingM = 60_000 * Math.tan(5.6116 * RADIANS) + 60_000 ** 2 / (2 * MOON.radius);
    const base = { type: 'chain', sources: ['dem.tif', 'far.tif'].map((path) => ({ type: 'raster', path })) };
    const lightUnder = async (ridgeM) => {
      const ridge = (x, y) => ridgeM * Math.max(0, Math.min(1, (towardSunM(x, y) - 50_000) / 10_000));
      const files = { 'dem.tif': await centred(8, 5, () => 0, site), 'far.tif': await centred(280, 500, ridge, site) };
      return (await bandsOf({ base }, moment, files))[0][4];
    };
    expect(await lightUnder(grazingM - 350)).toBe(1);
    expect(Math.abs((await lightUnder(grazingM)) - 0.5)).toBeLessThan(0.2);
    expect(await lightUnder(grazingM + 400)).toBe(0);
  });

  test('the sun does not shine from beneath the edge of a lone DEM', async () => {
    const files = { 'dem.tif': await centred(20, 5, (x) => 0.1 * x, { latitude: 0, longitude: 0 }) };
    const [light] = await bandsOf(DEM, { type: 'illumination', from: '2027-01-03', to: '2027-01-12' }, files);
    expect(Math.max(...light)).toBe(0);
  });

  test.each([
    [{ from: '2027-02-30' }, 'outputs[0].from: must be a UTC date'],
    [{ to: '2026-01-01' }, 'outputs[0].to: is before'],
    [{ step_hours: 1e-4 }, 'over the limit'],
  ])('%j is refused', async (change, message) => {
    await expect(bandsOf({ body: MOON, site: POLE }, { ...YEAR, region: square(3, 5), ...change })).rejects.toThrow(
      message,
    );
  });
});

describe('hazards', () => {
  const LANDER = { type: 'hazard', footprint: 5, max_slope_degrees: 12, max_roughness: 0.3 };

  test('are exact on a level and on a tilted plane with one rock', async () => {
    for (const [east, north] of [
      [0, 0],
      [0.15, -0.1],
    ]) {
      const ground = (x, y) => 900 + east * x + north * y + (x === 0 && y === 0 ? 0.5 : 0);
      const [slope, rough, safe] = await bandsOf(DEM, LANDER, { 'dem.tif': await centred(15, 1, ground) });
      const at = (x) => [slope, rough, safe].map((band) => band[7 * 15 + 7 + x]);
      // The footprint holds 21 cells, whose Σ x² is 34.
      const exact = (riseEast, aboveM, isSafe) => [
        expect.closeTo(Math.atan(Math.hypot(riseEast, north)) / RADIANS, 2),
        expect.closeTo(aboveM / Math.hypot(riseEast, north, 1), 3),
        isSafe,
      ];
      expect(at(0)).toEqual(exact(east, 0.5 - 0.5 / 21, 0));
      expect(at(2)).toEqual(exact(east - 1 / 34, 0.5 - 0.5 / 21 - 2 / 34, 0));
      expect(at(4)).toEqual(exact(east, 0, 1));
      expect(at(6)).toEqual([Number.NaN, Number.NaN, 0]);
    }
  });

  testWith('shared')('in Gale crater are those of an independent fit, and stats gives the safe share', async () => {
    const gale = await openBytes(readFileSync(shared('data/dem/mars_gale_1m.tif')));
    const [heights, { width, height }] = [wholeBand(gale), gale.grid];
    const dem = await demOf(
      { left: 0, top: 0, cell: 1, width, height },
      (x, y) => heights[Math.floor(-y) * width + Math.floor(x)],
    );
    const outputs = [{ ...LANDER, path: 'a.tif', max_slope_degrees: 10, max_roughness: 1 }];
    const { terrane } = workspace({ 'dem.tif': dem, 'a.json': JSON.stringify({ schema_version: 1, ...DEM, outputs }) });
    expect(JSON.parse(terrane(['stats', 'a.json', '--json']).stdout).hazards[0].safe_share).toBeCloseTo(1 - 0.2937, 3);
    const [slope, rough] = (await bandsOf(DEM, LANDER, { 'dem.tif': dem })).map((band) =>
      band.filter(Number.isFinite).sort(),
    );
    expect([slope.length, slope.at(-1), rough.at(-1)]).toEqual([
      344 * 333,
      expect.closeTo(34.96, 1),
      expect.closeTo(0.4604, 3),
    ]);
  });

  test('count a rock that is too narrow for the grid, or is a model', async () => {
    const upright = {
      min_burial: 0,
      max_burial: 0,
      min_height_ratio: 0.5,
      max_height_ratio: 0.5,
      completeness: { value: 0.01 },
    };
    for (const [diameter, more] of [
      [1.2, {}],
      [9, { models: { min_diameter: 1 } }],
    ]) {
      const layers = [{ type: 'boulders', manual: [{ x: 0, y: 0, diameter }], ...upright, ...more }];
      for (const body of [{ type: 'plane' }, MOON]) {
        const [, rough, safe] = await bandsOf({ body, layers }, { ...LANDER, footprint: 12, region: square(31, 1) });
        expect([safe[0], safe[480]]).toEqual([1, 0]);
        if (diameter < 2) expect(rough[480]).toBeCloseTo(0.6, 5);
      }
    }
  });

  test("a cube's pull is that found by quadrature", () => {
    const points = Array.from({ length: 8 }, (_, corner) => [1, 2, 4].map((bit) => (corner & bit ? 0.5 : -0.5)));
    const faces = BOX_QUADS;
    const cube = new Polyhedron(
      points,
      faces.flatMap(([a, b, c, d]) => [
        [a, b, c],
        [a, c, d],
      ]),
    );
    expect(cube.pullAt([1, 0, 0])[0]).toBeCloseTo(-0.942997762, 8);
  });

  const BENNU = {
    body: {
      type: 'shape_model',
      path: shared('data/shapes/bennu_ola_12m.obj'),
      up_axis: 'z',
      metres_per_unit: 1000,
      q: 64,
    },
  };
  const SPIN = { type: 'hazard', footprint: 8.5, rotation_hours: 4.296061, density: 1205 };

  testWith('shared')('on Bennu, slopes are against gravity and spin, in both bands of latitude', async () => {
    const rows = 190;
    const [slopes] = await bandsOf(BENNU, { ...SPIN, region: { width: 2 * rows, height: rows, pixel_size: 4 } });
    const meanWhere = (isWithin) => {
      const weights = slopes.map((_, cell) => {
        const latitude = ((Math.floor(cell / (2 * rows)) + 0.5) / rows - 0.5) * 178;
        return isWithin(Math.abs(latitude)) ? Math.cos(latitude * RADIANS) : 0;
      });
      return mean(slopes.map((slope, cell) => slope * weights[cell])) / mean(weights);
    };
    expect(Math.abs(meanWhere((latitude) => latitude < 20) - 11.5)).toBeLessThan(0.7);
    expect(Math.abs(meanWhere((latitude) => latitude >= 20) - 18.4)).toBeLessThan(0.7);
  });

  test('at a site on a spinning ellipsoid, and on all of it, slope is that of its exact gravity', async () => {
    const [a, c, latitude] = [300, 200, 35];
    // Inside a spheroid g = −2πGρ (A x, A y, C z) (Chandrasekhar 1969).
    const e = Math.sqrt(1 - (c / a) ** 2);
    const polar = 2 / e ** 2 - (2 * (c / a) * Math.asin(e)) / e ** 3;
    const spin = ((2 * Math.PI) / (3600 * SPIN.rotation_hours)) ** 2 / (2 * Math.PI * 6.6743e-11 * SPIN.density);
    const lean = (ratio) => Math.atan(ratio * Math.tan(latitude * RADIANS)) / RADIANS;
    const exact = Math.abs(lean((a / c) ** 2) - lean(polar / (1 - polar / 2 - spin)));
    const body = { type: 'ellipsoid', radii: [a, a, c] };
    for (const [config, centre] of [
      [{ site: { latitude, longitude: 20 } }, {}],
      [{}, { centre_x: 20, centre_y: latitude }],
    ]) {
      const [slopes] = await bandsOf({ body, ...config }, { ...SPIN, region: square(3, 2, centre) });
      expect(Math.abs(slopes[4] - exact)).toBeLessThan(0.15);
    }
    await expect(bandsOf({ body }, { ...LANDER, region: square(3, 2) })).rejects.toThrow('rotation_hours: missing');
  });
});

testWith('gdal_translate')('labels hold the whole ids of the smallest crater and the highest boulder', async () => {
  const [wide, small, rock] = [2 ** 53 - 1, 2 ** 40 + 1, 2 ** 30 + 1];
  const layers = [
    {
      type: 'craters',
      generate: false,
      manual: [
        { x: 0, y: 0, diameter: 200, id: wide },
        { x: 50, y: 0, diameter: 20, id: small },
      ],
    },
    {
      type: 'boulders',
      completeness: { value: 0.01 },
      manual: [{ x: 50, y: 0, diameter: 10, id: rock }],
      models: { min_diameter: 1 },
    },
  ];
  const { folder, path } = workspace();
  await generate(
    { schema_version: 1, layers, outputs: [{ type: 'labels', path: 'ids.tif', region: square(300, 1) }] },
    { folder, threads: 1 },
  );
  const [craters, boulders] = [0, 1].map((band) => gdalValues(path('ids.tif'), band));
  const discOf = (ids, id) => 2 * Math.sqrt(ids.filter((each) => each === id).length / Math.PI);
  expect([discOf(craters, small), discOf(boulders, rock)]).toEqual([expect.closeTo(20, 0), expect.closeTo(10, 0)]);
  expect(discOf(craters, wide)).toBeCloseTo(Math.sqrt(200 ** 2 - 20 ** 2), 0);
});
