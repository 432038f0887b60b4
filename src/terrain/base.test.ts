import { describe, expect, test } from 'vitest';
import { demOf, MOON, projectOf, terrainOf } from '../../test/support/sites.ts';
import { tiffOf } from '../../test/support/tiff.ts';
import { sphereCrs } from '../formats/geotiff/crs.ts';

/** Wider than a block of the cache, and far from the origin. */
const SITE = { left: 8e6, top: 500, cell: 2, width: 200, height: 150 };
const GLOBAL = { left: 0, top: 90, cell: 2, width: 180, height: 90, crs: sphereCrs(MOON.radius) };

async function baseOf(layout, heightAt, raster = {}, config = {}) {
  const base = { type: 'raster', path: 'dem.tif', ...raster };
  return terrainOf({ base, ...config }, { 'dem.tif': await demOf(layout, heightAt) });
}

/** The largest difference between a grid and a function of position, with NaN equal only to NaN. */
function worstError({ width, transform: t, heights }, heightAt) {
  return heights.reduce((worst, height, i) => {
    const [column, row] = [(i % width) + 0.5, Math.floor(i / width) + 0.5];
    const expected = heightAt(t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]);
    return Math.max(worst, Object.is(height, expected) ? 0 : Math.abs(height - expected));
  }, 0);
}

const ramp = (x, y) => (x - 8e6) / 4 - y / 8;
const bumps = (x, y) => Math.fround(Math.sin(x / 5) * Math.cos(y / 3) * 50);

describe('resampling', () => {
  test.each(['nearest', 'bilinear', 'cubic'])(
    '%s gives back the cells themselves, with their voids',
    async (resampling) => {
      const holed = (x, y) => (Math.abs(y - 300) < 9 && x % 50 < 10 ? Number.NaN : bumps(x, y));
      const terrain = await baseOf(SITE, holed, { resampling });
      expect(worstError(await terrain.grid(), holed)).toBe(0);
      const fine = await terrain.grid({
        width: 300,
        height: 60,
        pixel_size: 0.7,
        centre_x: 8e6 + 330.01,
        centre_y: 300,
      });
      expect(worstError(fine, (x, y) => terrain.heightAt(x, y, 1))).toBe(0);
      const centre = (value) => 2 * Math.floor(value / 2) + 1;
      const isVoid = (x, y) => Number(x > 8e6 + 400 || Number.isNaN(holed(centre(x), centre(y))));
      expect(worstError({ ...fine, heights: fine.heights.map(Number.isNaN) }, isVoid)).toBe(0);
    },
  );

  test('cubic follows a slope right to the edges, and a parabola within them', async () => {
    const grid = await (await baseOf(SITE, ramp, { pixel_size: 0.7 })).grid();
    expect([grid.width, grid.height, ...grid.transform]).toEqual([571, 429, 8e6, 0.7, 0, 500, 0, -0.7]);
    expect(worstError(grid, ramp)).toBeLessThan(1e-7);
    expect((await baseOf(SITE, (_, y) => y * y)).heightAt(8e6 + 9, 301.5, 1)).toBeCloseTo(301.5 ** 2, 7);
  });

  test('bilinear and nearest', async () => {
    const at = async (resampling) => (await baseOf(SITE, (_, y) => y * y, { resampling })).heightAt(8e6 + 9, 301.5, 1);
    expect([await at('nearest'), await at('bilinear')]).toEqual([301 ** 2, 0.75 * 301 ** 2 + 0.25 * 303 ** 2]);
  });

  test.each([
    ['south-up with oblong cells', [100, 2, 0, 50, 0, 3]],
    ['rotated', [100, 1.5, 0.5, 50, 1, -2]],
  ])('a raster that is %s keeps its grid, and its heights keep their places', async (_name, transform) => {
    const tilt = (x, y) => x / 2 + y / 4;
    const place = (column, row) =>
      [0, 3].map((at) => transform[at] + (column + 0.5) * transform[at + 1] + (row + 0.5) * transform[at + 2]);
    const layout = { grid: { width: 40, height: 30, transform }, bands: 1, tileSize: 16, compression: 'none' };
    const terrain = await terrainOf(
      { base: { type: 'raster', path: 'a.tif' } },
      { 'a.tif': await tiffOf(layout, (c, r) => tilt(...place(c, r))) },
    );
    expect((await terrain.grid()).transform).toEqual(transform);
    expect(worstError(await terrain.grid(), tilt)).toBeLessThan(1e-9);
    expect(terrain.heightAt(131.3, 55.1, 1)).toBeCloseTo(tilt(131.3, 55.1), 9);
  });
});

test('scale and offset apply in that order', async () => {
  expect((await baseOf(SITE, () => 10, { scale: 0.5, offset: -3 })).heightAt(8e6 + 5, 400, 1)).toBeCloseTo(2, 12);
});

describe('a low pass', () => {
  const LONG = { left: 0, top: 0, cell: 1, width: 900, height: 4 };

  test.each([3, 60])('of %i m damps a wave as a Gaussian does', async (sigma) => {
    const terrain = await baseOf(LONG, (x) => Math.cos((x - 450.5) / sigma), { low_pass: sigma });
    expect(terrain.heightAt(450.5, -2, 1)).toBeCloseTo(Math.exp(-0.5), 2.5);
  });

  test('is in metres along the ground at any latitude, and passes over the seam', async () => {
    const terrain = await baseOf(GLOBAL, (x) => Math.cos((4 * x * Math.PI) / 180), { low_pass: 1e5 }, { body: MOON });
    for (const latitude of [1, 61]) {
      const wavenumber = 4 / (MOON.radius * Math.cos((latitude * Math.PI) / 180));
      expect(terrain.heightAt(0, latitude, 1)).toBeCloseTo(Math.exp(-0.5 * (1e5 * wavenumber) ** 2), 2);
    }
  });

  test('neither fills voids nor sags toward them or the edges', async () => {
    const level = (x) => (x > 8e6 + 100 && x < 8e6 + 130 ? Number.NaN : 700);
    expect(worstError(await (await baseOf(SITE, level, { low_pass: 40 })).grid(), level)).toBeLessThan(1e-9);
  });

  test('and dem_detail together restore the DEM', async () => {
    const withDetail = async (weight) =>
      (
        await baseOf(
          SITE,
          bumps,
          { low_pass: 30 },
          { layers: [{ type: 'dem_detail', path: 'dem.tif', low_pass: 30, weight }] },
        )
      ).grid();
    expect(worstError(await withDetail(1), bumps)).toBeLessThan(1e-9);
    expect(worstError(await withDetail(0.5), (x, y) => bumps(x, y) / 2)).toBeLessThan(0.5);
  });
});

test('a raster from 0 to 360 serves negative longitudes, with no seam and one height at each pole', async () => {
  const radians = Math.PI / 180;
  const wave = (x, y) => 100 * Math.sin((x + 20) * radians) * Math.cos(y * radians) + y;
  const terrain = await baseOf(GLOBAL, wave, {}, { body: MOON });
  const grid = await terrain.grid({ width: 300, height: 100, pixel_size: (Math.PI * MOON.radius) / 150 });
  expect(worstError(grid, wave)).toBeLessThan(0.01);
  expect(terrain.heightAt(-1e-9, 33, 1)).toBeCloseTo(terrain.heightAt(1e-9, 33, 1), 6);
  expect(terrain.heightAt(70, -90, 1)).toBeCloseTo(terrain.heightAt(-110, -90, 1), 9);
  const cap = await terrain.grid({ width: 50, height: 10, pixel_size: 9000, centre_y: 88.5 });
  expect(worstError(cap, (x, y) => terrain.heightAt(x, y, 1))).toBe(0);
});

test('a chain fills voids and the outside from later sources, on the grid of the first', async () => {
  const files = {
    'fine.tif': await demOf({ left: 0, top: 10, cell: 1, width: 10, height: 10 }, (x) => (x < 3 ? Number.NaN : 1)),
    'coarse.tif': await demOf({ left: -50, top: 50, cell: 10, width: 10, height: 10 }, () => 2),
  };
  const [fine, coarse] = Object.keys(files).map((path) => ({ type: 'raster', path }));
  const terrain = await terrainOf(
    { base: { type: 'chain', blend: 0, sources: [fine, { type: 'chain', sources: [coarse] }] } },
    files,
  );
  expect([...terrain.heightsAt([7.5, 1.5, 25, 99], [5.5, 5.5, 5, 5], 1)]).toEqual([1, 2, 2, Number.NaN]);
  expect(worstError(await terrain.grid(), (x) => (x < 3 ? 2 : 1))).toBeLessThan(1e-12);
});

test('a raster is read only where it is needed', async () => {
  const bytes = await demOf({ ...SITE, width: 1500, height: 1500 }, () => 1);
  const project = await projectOf({ base: { type: 'raster', path: 'a.tif' } }, { 'a.tif': bytes });
  let bytesRead = 0;
  bytes.subarray = (from, to) => {
    bytesRead += to - from;
    return Uint8Array.prototype.subarray.call(bytes, from, to);
  };
  expect(project.ground.heightsAt({ x: Float64Array.of(8e6 + 901), y: Float64Array.of(-901) }, 1)[0]).toBe(1);
  expect(bytesRead).toBeGreaterThan(0);
  expect(bytesRead).toBeLessThan(bytes.length / 20);
});

test.each([
  [GLOBAL, {}, {}, 'base.path: dem.tif is in degrees, but a plane is in metres'],
  [SITE, {}, { body: MOON }, 'base.path: dem.tif is not in degrees'],
  [SITE, { band: 1 }, {}, 'base.band: dem.tif has 1 band'],
  [SITE, { path: 'gone.tif' }, {}, 'base.path: gone.tif: no such file'],
  [SITE, { pixel_size: 5000 }, {}, 'base.pixel_size: is larger than the whole raster'],
])('refuses mistake %#', async (layout, raster, config, message) => {
  await expect(baseOf(layout, () => 0, raster, config)).rejects.toThrow(message);
});
