import { describe, expect, test } from 'vitest';
import { demOf, MOON, terrainOf } from '../../../test/support/sites.ts';
import { expectSameValues } from '../../../test/support/tiff.ts';
import { memoryFiles } from '../../core/input/files.ts';
import { pathsLike } from '../../core/input/patterns.ts';
import { sphereCrs } from '../../formats/geotiff/crs.ts';

const raster = (path, more) => ({ type: 'raster', path, ...more });
const chainOf = (files, more, config) =>
  terrainOf(
    { base: { type: 'chain', sources: Object.keys(files).map((path) => raster(path)), ...more }, ...config },
    files,
  );
const waves = (x, y) => Math.fround(30 * Math.sin(x / 17) * Math.cos(y / 23));
const along = (terrain, [x0, y0], [x1, y1], count) => {
  const shares = Array.from({ length: count + 1 }, (_, i) => i / count);
  return terrain.heightsAt(
    shares.map((t) => x0 + t * (x1 - x0)),
    shares.map((t) => y0 + t * (y1 - y0)),
    1,
  );
};
const largestStep = (heights) =>
  heights.reduce((most, value, i) => Math.max(most, Math.abs(value - (heights[i - 1] ?? value))), 0);

test('a pattern matches within names, in any case, and through folders only by **', () => {
  const paths = ['t/a1.tif', 't/A22.TIF', 't/a1.tif.ovr', 't/.a3.tif', 't/x/a4.tif', 't/x/y/a5.tif', 'a6.tif'];
  const files = memoryFiles(Object.fromEntries(paths.map((path) => [path, new Uint8Array(0)])));
  expect(pathsLike(files, 't\\*.tif')).toEqual(['t/A22.TIF', 't/a1.tif']);
  expect(pathsLike(files, 't/**/a?.tif')).toEqual(['t/a1.tif', 't/x/a4.tif', 't/x/y/a5.tif']);
  expect(pathsLike(files, '*/*/a*')).toEqual(['t/x/a4.tif']);
  expect(pathsLike(files, 't/**/../a6.tif')).toEqual([]);
});

describe('tiles', () => {
  test('by a pattern are the DEM that they were cut from, blurred or not', async () => {
    const files = { 'whole.tif': await demOf({ left: -30, top: 40, cell: 2, width: 84, height: 60 }, waves) };
    for (let tile = 0; tile < 120; tile++) {
      const layout = {
        left: -30 + 14 * (tile % 12),
        top: 40 - 12 * Math.floor(tile / 12),
        cell: 2,
        width: 7,
        height: 6,
        tileSize: 16,
      };
      files[`tiles/${(tile * 7 + 3) % 120}.tif`] = await demOf(layout, waves);
    }
    for (const more of [{ pixel_size: 1.3 }, { low_pass: 9 }]) {
      const [whole, tiled] = await Promise.all(
        ['whole.tif', 'tiles/*.tif'].map(async (path) => (await terrainOf({ base: raster(path, more) }, files)).grid()),
      );
      expect([tiled.width, tiled.height, ...tiled.transform]).toEqual([whole.width, whole.height, ...whole.transform]);
      expectSameValues(tiled.heights, whole.heights);
    }
    await expect(terrainOf({ base: raster('tiles/*.asc') }, files)).rejects.toThrow('no file has a name like this');
  });

  test('of different cells that only meet have no gap or step, and their union as a grid', async () => {
    const files = {
      'a.tif': await demOf({ left: 0, top: 60, cell: 3, width: 20, height: 20 }, waves),
      'b.tif': await demOf({ left: 60, top: 60, cell: 2, width: 30, height: 30 }, waves),
    };
    const terrain = await terrainOf({ base: raster('?.tif') }, files);
    const { width, height, transform, heights } = await terrain.grid();
    expect([width, height, ...transform, heights.includes(Number.NaN)]).toEqual([60, 30, 0, 2, 0, 60, 0, -2, false]);
    const line = along(terrain, [50, 11], [70, 11], 2000);
    expect(largestStep(line)).toBeLessThan(0.02);
    expect(line.every((value, i) => Math.abs(value - waves(50 + i / 100, 11)) < 0.1)).toBe(true);
  });
});

describe('a fine DEM 75 m above a coarse one', async () => {
  const tilt = (x, y) => x / 16 - y / 32;
  const isVoid = (x, y) => Math.hypot(x - 100, y - 100) < 12;
  const fine = (x, y) => (isVoid(x, y) ? Number.NaN : Math.fround(tilt(x, y) + 75 + waves(x, y) / 30));
  const files = {
    'fine.tif': await demOf({ left: 0, top: 300, cell: 2, width: 150, height: 150 }, fine),
    'coarse.tif': await demOf({ left: -603, top: 907, cell: 25, width: 60, height: 60 }, tilt),
  };
  const terrain = await chainOf(files);

  test('keeps its own cells, fills a void at its own level, and leaves far ground alone', async () => {
    const { heights } = await terrain.grid();
    for (const [i, height] of heights.entries()) {
      const [x, y] = [2 * (i % 150) + 1, 299 - 2 * Math.floor(i / 150)];
      if (isVoid(x, y) ? !(Math.abs(height - tilt(x, y) - 75) < 1.5) : height !== fine(x, y))
        expect.fail(`${height} at ${x}, ${y}`);
    }
    expect(terrain.heightAt(-270, 150, 1)).toBeCloseTo(tilt(-270, 150), 9);
  });

  test('has no step along any line, unless the blend is 0', async () => {
    for (const [from, to] of [
      [
        [-300, 100],
        [600, 100],
      ],
      [
        [-200, -200],
        [437, 437],
      ],
    ]) {
      // Samples are 5 cm apart, so this is only the slope of the blend.
      expect(largestStep(along(terrain, from, to, 18_000))).toBeLessThan(0.06);
    }
    expect(largestStep(along(await chainOf(files, { blend: 0 }), [-1, 9], [1, 9], 40))).toBeGreaterThan(70);
    expect((await chainOf(files, { blend: 24 })).heightAt(-40, 150, 1)).toBeCloseTo(tilt(-40, 150), 9);
    await expect(chainOf(files, { blend: 1e6 })).rejects.toThrow('base.blend: may be at most');
  });

  test('is the same by grid and by point, in any order', async () => {
    const { heights } = await terrain.grid({ width: 90, height: 20, pixel_size: 5, centre_x: 0, centre_y: 280 });
    const places = Array.from(heights, (_, i) => [5 * (i % 90) - 222.5, 327.5 - 5 * Math.floor(i / 90)]).reverse();
    const fresh = await chainOf(files);
    expectSameValues(Float64Array.from(places, ([x, y]) => fresh.heightAt(x, y, 5)).reverse(), heights);
  });
});

test('a blend runs over the date line and up to a pole', async () => {
  const crs = sphereCrs(MOON.radius);
  const files = {
    'fine.tif': await demOf({ left: 170, top: 90, cell: 0.5, width: 20, height: 40, crs }, () => 100),
    'coarse.tif': await demOf({ left: -180, top: 90, cell: 2, width: 180, height: 90, crs }, () => 0),
  };
  const line = along(await chainOf(files, {}, { body: MOON }), [140, 80], [210, 80], 1400);
  expect([line[0], line[700], line[1400]].map(Math.round)).toEqual([0, 100, 0]);
  expect(largestStep(line)).toBeLessThan(1.5);
});
