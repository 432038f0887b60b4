import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gdal, gdalBands, gdalInfo } from '../../../test/support/gdal.ts';
import { shared, testWith } from '../../../test/support/outside.ts';
import { cellsOf, expectSameValues, openBytes, tiffOf, wholeBand } from '../../../test/support/tiff.ts';
import { workspace } from '../../../test/support/workspace.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { diskFile } from '../../runtime/disk.ts';
import { sphereCrs } from './crs.ts';
import { openGeoTiff } from './read.ts';
import { GeoTiffWriter, tileEncoder } from './write.ts';

const scratch = threadScratch();

const withGdal = testWith('gdalinfo');
const COMPRESSIONS = ['none', 'lzw', 'deflate'];
const GRID = { width: 301, height: 190, transform: [8_000_000.25, 0.5, 0, -91_500, 0, -0.5] };
const LAYOUT = { grid: GRID, bands: 1, tileSize: 128, compression: 'lzw' };

/** A plain, a hole and rough ground, so that LZW meets both long strings and many full tables. */
function ground(column, row, band = 0) {
  if (row < 40) return column < 20 ? Number.NaN : 12.5;
  return 1000 * band + 300 * Math.sin(column / 31) * Math.cos(row / 17) + Math.sin(column * row);
}

for (const [compression, noData, bigFromBytes] of [
  ['none', -9999],
  ['lzw', Number.NaN],
  ['deflate', -3.4e38],
  ['lzw', undefined, 1000],
]) {
  withGdal(`GDAL reads ${compression}, no-data ${noData}${bigFromBytes ? ', as BigTIFF' : ''}`, async () => {
    const bandNames = ['height <m> &amp; "more"', 'θ'];
    const bytes = await tiffOf({ ...LAYOUT, bands: 2, compression, noData, bandNames }, ground, bigFromBytes);
    expect(bytes[2]).toBe(bigFromBytes ? 43 : 42);
    const path = workspace().write('out.tif', bytes);
    const info = gdalInfo(path);
    expect(info.geoTransform).toEqual(GRID.transform);
    expect(info.bands.map(({ description }) => description)).toEqual(bandNames);
    expect('noDataValue' in info.bands[0]).toBe(noData !== undefined);
    for (const [band, values] of gdalBands(path, [0, 1]).entries()) {
      const expected = cellsOf(GRID, (column, row) => Math.fround(ground(column, row, band)));
      expectSameValues(values, expected);
      expectSameValues(wholeBand(await openBytes(bytes), band), expected);
    }
  });
}

testWith('gdalinfo', 'shared')("a base's transform and CRS come through unchanged", async () => {
  for (const name of [
    'dem/moon_south_pole_lola_5m.tif',
    'dem/moon_global_lola.tif',
    'geotiff/bigendian_pixel_is_point.tif',
    'geotiff/planar_int8_south_up.tif',
    'geotiff/rotated_packbits.tif',
  ]) {
    const base = shared('data', name);
    const { grid, crs } = await openGeoTiff(diskFile(base));
    const bytes = await tiffOf(
      { ...LAYOUT, grid: { ...grid, width: 9, height: 9 }, crs: structuredClone(crs) },
      ground,
    );
    const [ours, theirs] = [workspace().write('out.tif', bytes), base].map(gdalInfo);
    expect(ours.geoTransform).toEqual(theirs.geoTransform);
    expect(ours.coordinateSystem).toEqual(theirs.coordinateSystem);
    expect(ours.metadata['']?.AREA_OR_POINT).toBe(theirs.metadata['']?.AREA_OR_POINT);
  }
});

withGdal('a sphere is longitude and latitude on its radius', async () => {
  const grid = { width: 8, height: 4, transform: [-180, 45, 0, 90, 0, -45] };
  const bytes = await tiffOf({ ...LAYOUT, grid, crs: sphereCrs(1_737_400) }, ground);
  const path = workspace().write('moon.tif', bytes);
  expect(gdal('gdalsrsinfo', '-o', 'proj4', path)).toMatch(/\+proj=longlat \+R=1737400 /);
  expect((await openBytes(bytes)).crs).toEqual(sphereCrs(1_737_400));
});

test('any floats in any shape come back as float32', () => {
  const side = fc.integer({ min: 1, max: 70 });
  const palettes = fc.array(fc.double(), { minLength: 1, maxLength: 300, size: 'max' });
  return fc.assert(
    fc.asyncProperty(
      side,
      side,
      palettes,
      fc.constantFrom(...COMPRESSIONS),
      async (width, height, palette, compression) => {
        const grid = { ...GRID, width, height };
        const valueAt = (column, row) => palette[(column * row) % palette.length];
        const tiff = await openBytes(await tiffOf({ grid, bands: 1, tileSize: 48, compression }, valueAt));
        expectSameValues(wholeBand(tiff), cellsOf(grid, valueAt).map(Math.fround));
      },
    ),
  );
});

test('a tile too large for the shared memory is encoded and decoded in its own', async () => {
  const tiff = await openBytes(await tiffOf({ ...LAYOUT, tileSize: 3072 }, ground));
  expectSameValues(wholeBand(tiff), cellsOf(GRID, ground).map(Math.fround));
});

test('a tile is padded with no-data, or else with zero', async () => {
  const tile = { column: 0, row: 0, width: 1, height: 2 };
  for (const noData of [-5, undefined]) {
    const encode = tileEncoder({ ...LAYOUT, tileSize: 16, compression: 'none', noData });
    const expected = new Float32Array(256).fill(noData ?? 0);
    expected[0] = 1;
    expected[16] = noData ?? Number.NaN;
    expect(new Float32Array(encode(Float64Array.of(1, Number.NaN), tile).buffer)).toEqual(expected);
  }
});

test.each(COMPRESSIONS)('%s tiles own their buffers and depend on their values alone', async (compression) => {
  const encode = tileEncoder({ ...LAYOUT, compression });
  const tile = { column: 0, row: 0, width: 45, height: 61 };
  const values = cellsOf(tile, ground);
  const bytes = encode(values, tile);
  expect(bytes.buffer.byteLength).toBe(bytes.length);
  scratch.scoped(() => scratch.array(Uint8Array, 1e6).fill(0xa5));
  expectSameValues(encode(new Float32Array(values), tile), bytes);
  scratch.scoped(() => {
    const resident = scratch.array(Float64Array, values.length);
    resident.set(values);
    expectSameValues(encode(resident, tile), bytes);
    expectSameValues(resident, values);
  });
});

test('the writer refuses a tile twice, and a file with tiles missing', () => {
  const writer = new GeoTiffWriter({ size: 16, append() {}, patch() {} }, LAYOUT);
  writer.add(0, 0, new Uint8Array(1));
  expect(() => writer.add(0, 0, new Uint8Array(1))).toThrow(/added before/);
  expect(() => writer.finish()).toThrow(/never added/);
});
