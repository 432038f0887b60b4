import { readdirSync, readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { gdal, gdalBands, gdalInfo, gdalValues } from '../../../test/support/gdal.ts';
import { shared, testWith } from '../../../test/support/outside.ts';
import { cellsOf, expectSameValues, handMadeTiff, openBytes, tiffOf, wholeBand } from '../../../test/support/tiff.ts';
import { workspace } from '../../../test/support/workspace.ts';
import { tileAt, tileCount } from '../../core/geometry/grid.ts';
import { memoryFile } from '../../core/input/files.ts';
import { diskFile } from '../../runtime/disk.ts';
import { openGeoTiff } from './read.ts';

const withGdal = testWith('gdalinfo');
const everyBand = ({ bandCount }) => Array.from({ length: bandCount }, (_, band) => band);

function expectSameBands(tiff, path, isSignedByte) {
  for (const [band, values] of gdalBands(path, everyBand(tiff)).entries()) {
    // GDAL before 3.7 gives signed bytes as unsigned.
    expectSameValues(wholeBand(tiff, band), isSignedByte ? values.map((v) => (v > 127 ? v - 256 : v)) : values);
  }
}

function expectSameHeader(tiff, path) {
  const { size, geoTransform, bands } = gdalInfo(path);
  expect([tiff.grid.width, tiff.grid.height, tiff.bandCount]).toEqual([...size, bands.length]);
  expect(tiff.georeferenced).toBe(geoTransform !== undefined);
  expect(tiff.grid.transform).toEqual((geoTransform ?? [0, 1, 0, 0, 0, -1]).map((term) => expect.closeTo(term, 8)));
  expect(everyBand(tiff).map((band) => [tiff.scaleOf(band), tiff.offsetOf(band)])).toEqual(
    bands.map(({ scale = 1, offset = 0 }) => [scale, offset]),
  );
}

describe('published files', () => {
  const withData = testWith('gdalinfo', 'shared');
  // 35 million cells, of which 8 hold data.
  const SPARSE_DEM = 'lerc_sparse_dem.tif';

  for (const folder of ['dem', 'geotiff']) {
    withData(`every file in data/${folder} reads as GDAL reads it`, async () => {
      const names = readdirSync(shared('data', folder));
      expect(names.length).toBeGreaterThan(4);
      for (const name of names) {
        const path = shared('data', folder, name);
        const tiff = await openGeoTiff(diskFile(path));
        expectSameHeader(tiff, path);
        if (name !== SPARSE_DEM) expectSameBands(tiff, path, name.includes('int8'));
      }
    });
  }

  withData('the sparse LERC DEM has its eight heights where GDAL has them', async () => {
    const path = shared('data/geotiff', SPARSE_DEM);
    const tiff = await openGeoTiff(diskFile(path));
    let count = 0;
    for (let index = 0; index < tileCount(tiff.grid, 512); index++) {
      const tile = tileAt(tiff.grid, 512, index);
      const values = tiff.read(0, tile);
      if (values.every(Number.isNaN)) continue;
      count += values.filter(Number.isFinite).length;
      expectSameValues(values, gdalBands(path, [0], '-srcwin', tile.column, tile.row, tile.width, tile.height)[0]);
    }
    expect(count).toBe(8);
  });

  withData('keys give the kind of CRS and its unit', async () => {
    const crsOf = async (name) => (await openGeoTiff(diskFile(shared('data', name)))).crs;
    expect(await crsOf('dem/moon_global_lola.tif')).toMatchObject({ kind: 'geographic', metresPerUnit: undefined });
    expect(await crsOf('dem/mars_gale_1m.tif')).toMatchObject({ kind: 'projected', metresPerUnit: 1 });
    expect(await crsOf('geotiff/rotated_packbits.tif')).toBeUndefined();
  });
});

const GRID = { width: 75, height: 53, transform: [500, 2, 0, 900, 0, -2] };
/** Fills most of an int16, differs by band, and has a hole that covers whole tiles. */
const hills = (column, row, band) =>
  column < 35 && row < 35 ? Number.NaN : Math.fround(3e4 * Math.sin(column / 9 + band) * Math.cos(row / 7) + 0.37);

/** A file that GDAL wrote with these options; those in capitals are creation options. */
async function translated(options, bands = 3) {
  const layout = { grid: GRID, bands, tileSize: 32, compression: 'none', noData: 99 };
  const { path } = workspace({ 'in.tif': await tiffOf(layout, hills) });
  const args = options.split(' ').flatMap((word) => (/^[A-Z_]+=/.test(word) ? ['-co', word] : [word]));
  gdal('gdal_translate', '-q', ...args, path('in.tif'), path('out.tif'));
  return path('out.tif');
}

describe('files that GDAL writes', () => {
  const TILES = 'TILED=YES BLOCKXSIZE=32 BLOCKYSIZE=16';
  for (const options of [
    `-ot Byte COMPRESS=LZW PREDICTOR=2 ${TILES}`,
    '-ot Byte -a_nodata none PIXELTYPE=SIGNEDBYTE COMPRESS=PACKBITS BLOCKYSIZE=7',
    '-ot Int16 ENDIANNESS=BIG COMPRESS=LZW PREDICTOR=2 BLOCKYSIZE=7',
    `-ot UInt16 ENDIANNESS=BIG INTERLEAVE=BAND ${TILES}`,
    `-ot Int32 ENDIANNESS=BIG COMPRESS=DEFLATE PREDICTOR=2 INTERLEAVE=BAND ${TILES}`,
    '-ot UInt32 -scale 0 3e4 0 4e9 COMPRESS=ZSTD PREDICTOR=2 BIGTIFF=YES',
    '-ot Int64 -scale 0 3e4 0 4e15 ENDIANNESS=BIG COMPRESS=LZW PREDICTOR=2',
    '-ot UInt64 -scale 0 3e4 0 4e15 INTERLEAVE=BAND BLOCKYSIZE=7',
    'NBITS=16 COMPRESS=DEFLATE PREDICTOR=3 -a_nodata none',
    'NBITS=16 ENDIANNESS=BIG -a_nodata none',
    'COMPRESS=LZW PREDICTOR=3 INTERLEAVE=BAND',
    `COMPRESS=LZMA ${TILES}`,
    'ENDIANNESS=BIG COMPRESS=DEFLATE PREDICTOR=2 BIGTIFF=YES',
    `ENDIANNESS=BIG COMPRESS=LZW PREDICTOR=3 -a_nodata none ${TILES}`,
    `-ot Float64 COMPRESS=ZSTD PREDICTOR=3 ${TILES}`,
    '-ot Float64 ENDIANNESS=BIG COMPRESS=LZW PREDICTOR=3 INTERLEAVE=BAND',
    `SPARSE_OK=YES COMPRESS=LZW ${TILES}`,
    `-ot Int16 -a_nodata none -scale 99 100 0 1 SPARSE_OK=YES INTERLEAVE=BAND ${TILES}`,
    'COMPRESS=LERC BLOCKYSIZE=7',
    `-ot Int16 COMPRESS=LERC_DEFLATE ${TILES}`,
    `-b 1 -a_nodata nan COMPRESS=LERC_ZSTD MAX_Z_ERROR=0.5 ${TILES}`,
    '-ot Byte -a_nodata none -b 1 -b 2 -b 3 -b mask PHOTOMETRIC=RGB ALPHA=YES COMPRESS=LERC',
    '-ot UInt16 -a_nodata none -b 1 -b mask ALPHA=YES',
    '-b 1 -a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK YES',
    '-b 1 -a_nodata none -mask mask -of COG BLOCKSIZE=32',
  ]) {
    withGdal(options, async () => {
      const path = await translated(options);
      expectSameBands(await openGeoTiff(diskFile(path)), path, options.includes('SIGNEDBYTE'));
    });
  }

  withGdal('scale and offset are found wherever GDAL keeps them', async () => {
    for (const crs of ['EPSG:32611', 'EPSG:32611+5703']) {
      const tiff = await openGeoTiff(diskFile(await translated(`-a_scale 0.25 -a_offset -1737400 -a_srs ${crs}`, 1)));
      expect([tiff.scaleOf(0), tiff.offsetOf(0)]).toEqual([0.25, -1_737_400]);
    }
  });

  withGdal('feet are reported', async () => {
    const { crs } = await openGeoTiff(diskFile(await translated('-a_srs EPSG:2229', 1)));
    expect(crs.kind).toBe('projected');
    expect(crs.metresPerUnit).toBeCloseTo(0.3048006096, 10);
  });

  withGdal('layouts that are not read are refused at opening, with a way out', async () => {
    for (const [options, message] of [
      ['-ot Byte COMPRESS=JPEG', /JPEG compression.*gdal_translate/],
      ['-ot Byte COMPRESS=JPEG PHOTOMETRIC=YCBCR', /JPEG.*gdal_translate/],
      ['-b 1 -ot UInt16 -scale -3e4 3e4 1 4000 NBITS=12', /12-bit samples.*gdal_translate/],
      ['-ot CFloat32', /complex samples/],
      ['-gcp 0 0 1 1 -gcp 9 0 5 1 -gcp 0 9 1 7', /control points.*gdalwarp/],
      ['-a_srs EPSG:4807', /other than degrees.*gdalwarp/],
    ]) {
      await expect(openGeoTiff(diskFile(await translated(options)))).rejects.toThrow(message);
    }
  });

  withGdal('a damaged file gives an InputError or values, whatever the damage', async () => {
    const originals = [];
    for (const options of [
      'ENDIANNESS=BIG BIGTIFF=YES -ot Int16 -a_scale 2 -a_srs EPSG:32611',
      `COMPRESS=LZW PREDICTOR=3 ${TILES}`,
      'COMPRESS=PACKBITS -mask mask --config GDAL_TIFF_INTERNAL_MASK YES',
      ...['DEFLATE', 'ZSTD', 'LZMA', 'LERC'].map((scheme) => `COMPRESS=${scheme} -ot Int16`),
    ]) {
      originals.push(readFileSync(await translated(`${options} -srcwin 30 30 40 20`, 2)));
    }
    // Half of the changes fall among the tags, which GDAL writes first.
    const change = fc.tuple(fc.oneof(fc.nat(400), fc.nat()), fc.oneof(fc.constantFrom(0, 1, 127, 255), fc.nat(255)));
    const outcomes = { read: 0, refused: 0 };
    for (const original of originals) {
      for (const changes of fc.sample(fc.array(change, { minLength: 1, maxLength: 4 }), 400)) {
        const bytes = new Uint8Array(original);
        for (const [at, value] of changes) bytes[at % bytes.length] = value;
        try {
          const tiff = await openBytes(bytes);
          const { width, height } = tiff.grid;
          tiff.read(tiff.bandCount - 1, {
            column: 0,
            row: 0,
            width: Math.min(width, 99),
            height: Math.min(height, 99),
          });
          outcomes.read++;
        } catch (error) {
          expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(/^dem\.tif: .*; /) });
          outcomes.refused++;
        }
      }
      await expect(openBytes(original.subarray(0, -1))).rejects.toThrow(/truncated/);
    }
    expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(500);
  });
});

// Made by hand, because GDAL 3.6 writes this kind with each sample's bytes reversed, and then misreads its own file.
withGdal('a big-endian file with the float predictor holds the values put in it', async () => {
  const heights = [-4471.1015625, 1.5];
  const planes = [0xc5, 0x3f, 0x8b, 0xc0, 0xb8, 0x00, 0xd0, 0x00];
  const strip = deflateSync(Uint8Array.from(planes, (byte, i) => byte - (planes[i - 1] ?? 0)));
  const tags = { 256: 2, 257: 1, 258: 32, 259: 8, 262: 1, 273: 128, 279: strip.length, 317: 3, 339: 3 };
  const hex = (value) => Number(value).toString(16).padStart(4, '0');
  const entries = Object.entries(tags).map(([tag, value]) => `${hex(tag)}000300000001${hex(value)}0000`);
  const head = Buffer.from(`4d4d002a00000008${hex(entries.length)}${entries.join('')}`.padEnd(256, '0'), 'hex');
  const bytes = Buffer.concat([head, strip]);
  expect([...wholeBand(await openBytes(bytes))]).toEqual(heights);
  expect([...gdalValues(workspace().write('dem.tif', bytes))]).toEqual(heights);
});

describe('no-data', () => {
  const LOWEST = -3.4028234663852886e38;
  const cells = [LOWEST, -3.4028227e38, -3.4e38, -1e30, -9999, -9999.001, -9999.01, 0, 1e-30, 0.1, -Infinity];
  withGdal('matches the same floats as the mask of GDAL', async () => {
    const { write } = workspace();
    const texts = [
      '-3.4028234663852886e+38',
      '-3.40282e+38',
      '-3.4028235e+38',
      '-1e300',
      ' -9999 ',
      '0',
      '0.1',
      '-inf',
    ];
    for (const text of texts) {
      const bytes = handMadeTiff({ ImageWidth: cells.length, GdalNoData: text }, new Float32Array(cells));
      const expected = gdalValues(write('dem.tif', bytes));
      expect([text, ...wholeBand(await openBytes(bytes)).map(Number.isNaN)]).toEqual([
        text,
        ...expected.map(Number.isNaN),
      ]);
    }
  });

  test('may be written with a decimal comma, but not as a word', async () => {
    expect(wholeBand(await openBytes(handMadeTiff({ GdalNoData: '-0,5' }, Float32Array.of(-0.5))))[0]).toBeNaN();
    await expect(openBytes(handMadeTiff({ GdalNoData: 'void' }))).rejects.toThrow(/"void".*-a_nodata/);
  });
});

describe('windows', () => {
  /** A file that counts the bytes read from it. */
  function metered(bytes) {
    const file = memoryFile('dem.tif', bytes);
    const meter = { ...file, bytesRead: 0 };
    meter.read = (offset, length) => {
      meter.bytesRead += length;
      return file.read(offset, length);
    };
    return meter;
  }

  test('any window holds the cells that it covers', async () => {
    const valueAt = (column, row) => column + row / 64;
    const oneStrip = (width, height) =>
      handMadeTiff({ ImageWidth: width, ImageLength: height }, new Float32Array(cellsOf({ width, height }, valueAt)));
    const tiled = (compression) =>
      tiffOf({ grid: { ...GRID, width: 400, height: 300 }, bands: 1, tileSize: 144, compression }, valueAt);
    for (const bytes of [oneStrip(40_001, 5), oneStrip(333, 222), await tiled('none'), await tiled('lzw')]) {
      const tiff = await openBytes(bytes);
      const span = (limit) => fc.tuple(fc.nat(limit), fc.nat(limit)).map(([a, b]) => [Math.min(a, b), Math.abs(a - b)]);
      fc.assert(
        fc.property(span(tiff.grid.width), span(tiff.grid.height), ([column, width], [row, height]) => {
          const tile = { column, row, width, height };
          expectSameValues(tiff.read(0, tile), cellsOf(tile, valueAt));
        }),
      );
      expect(() => tiff.read(0, { column: -1, row: 0, width: 2, height: 2 })).toThrow(RangeError);
    }
  });

  test('a corner of an uncompressed strip of 3.6 GB costs a few small reads', async () => {
    const head = handMadeTiff({ ImageWidth: 30_000, ImageLength: 30_000, StripOffsets: 999, StripByteCounts: 3.6e9 });
    let bytesRead = 0;
    const read = (offset, length) => {
      bytesRead += length;
      return offset < 999 ? head.subarray(offset, offset + length) : new Uint8Array(length).fill(0x40);
    };
    const tiff = await openGeoTiff({ name: 'dem.tif', size: 3.6e9 + 999, read });
    expect(tiff.read(0, { column: 29_990, row: 29_990, width: 10, height: 10 })[99]).toBeCloseTo(3.0039, 4);
    expect(bytesRead).toBeLessThan(1e6);
  });

  test('wide strips are decoded once for a row of windows, even past the usual cache', async () => {
    const [width, height] = [80_000, 256];
    const strip = deflateSync(new Uint8Array(4 * width));
    const tags = { ImageWidth: width, ImageLength: height, RowsPerStrip: 1, Compression: 8 };
    const lists = { StripOffsets: new Array(height).fill(16), StripByteCounts: new Array(height).fill(strip.length) };
    const file = metered(handMadeTiff({ ...tags, ...lists }, strip));
    const tiff = await openGeoTiff(file);
    file.bytesRead = 0;
    for (let index = 0; index < 4; index++) tiff.read(0, tileAt(tiff.grid, 256, index));
    expect(file.bytesRead).toBe(height * strip.length);
  });
});

test('a strip padded below the end of the image is read', async () => {
  const bytes = handMadeTiff({ Compression: 8, RowsPerStrip: 3 }, deflateSync(Float32Array.of(7, 0, 0)));
  expect([...wholeBand(await openBytes(bytes))]).toEqual([7]);
});

describe('refusals', () => {
  test.each([
    ['a PNG', Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), /dem\.tif: not a TIFF/],
    ['an empty file', new Uint8Array(0), /not a TIFF/],
    ['a vast raster', handMadeTiff({ ImageWidth: 2 ** 31 }), /cells a side/],
    ['a vast strip', handMadeTiff({ ImageWidth: 1e6, ImageLength: 1e6, Compression: 5 }), /512 MB.*TILED=YES/],
    ['too few strips', handMadeTiff({ ImageLength: 2, RowsPerStrip: 1 }), /does not match/],
    ['a short strip', handMadeTiff({ ImageWidth: 2 }), /too short/],
    ['a strip past the end', handMadeTiff({ StripByteCounts: 4000 }), /truncated/],
    ['cells of no size', handMadeTiff({ ModelTransformation: new Array(16).fill(0) }), /no size/],
  ])('%s', (_, bytes, message) => expect(openBytes(bytes)).rejects.toThrow(message));

  test('a strip that expands far past its size', async () => {
    const tiff = await openBytes(handMadeTiff({ Compression: 8 }, deflateSync(new Uint8Array(1e6))));
    expect(() => wholeBand(tiff)).toThrow(/dem\.tif: .*does not decompress/);
  });

  test('a chain of images that loops is not followed for ever', async () => {
    const bytes = handMadeTiff({}, Float32Array.of(7));
    const view = new DataView(bytes.buffer);
    const offset = view.getUint32(4, true);
    view.setUint32(offset + 2 + 12 * view.getUint16(offset, true), offset, true);
    expect([...wholeBand(await openBytes(bytes))]).toEqual([7]);
  });
});
