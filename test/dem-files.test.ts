/** DEMs as people have them, written by GDAL or by hand. */
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { DataTexture, FloatType, RGBAFormat } from 'three';
import { EXRExporter } from 'three/addons/exporters/EXRExporter.js';
import { afterAll, describe, expect, test } from 'vitest';
import { loadTerrain, openProject } from '../src/commands/open.ts';
import { memoryFile } from '../src/core/input/files.ts';
import { ExrWriter, exrBlocks } from '../src/formats/exr.ts';
import { sphereCrs } from '../src/formats/geotiff/crs.ts';
import { openRasterFiles } from '../src/formats/raster/open.ts';
import { openExr } from '../src/formats/raster/read-exr.ts';
import { DiskFiles } from '../src/runtime/disk.ts';
import { gdal, gdalInfo, gdalValues } from './support/gdal.ts';
import { testWith } from './support/outside.ts';
import { demOf, terrainOf } from './support/sites.ts';
import { cellsOf, expectSameValues, wholeBand } from './support/tiff.ts';

const folder = mkdtempSync(join(tmpdir(), 'terrane é dems '));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const at = (name) => join(folder, name);
const write = (name, data) => writeFileSync(at(name), data);
const configOf = (base, more) => ({ schema_version: 1, base: { type: 'raster', ...base }, ...more });
const load = (base, more) => loadTerrain(configOf(base, more), { folder });
const inMemory = (bytes, base, more, others) =>
  terrainOf(
    { base: { type: 'raster', path: 'a.tif', ...base }, ...more },
    { [base?.path ?? 'a.tif']: bytes, ...others },
  );
const withGdal = testWith('gdal_translate');

/** Wider than one of the windows that GDAL is asked for. */
const SITE = { left: 500_000, top: 4_100_000, cell: 20, width: 530, height: 12, noData: -32768 };
const PLACE = [500_210, 4_099_910];
const hills = (x, y) => (x % 300 === 50 ? Number.NaN : Math.round(900 + 400 * Math.sin(x / 170) * Math.cos(y / 90)));
write('source.tif', await demOf(SITE, hills));
const translate = (name, options) => gdal('gdal_translate', '-q', ...options.split(' '), at('source.tif'), at(name));

describe('through GDAL', () => {
  for (const [name, options] of [
    ['a.asc', '-of AAIGrid -a_srs EPSG:32633'],
    ['b.bil', '-of EHdr -ot Int16 -a_srs EPSG:25832'],
    ['c.cub', '-of ISIS3 -a_srs IAU_2015:49910 -a_scale 0.5 -a_offset -20'],
    ['d.dat', '-of ENVI -ot Float64'],
  ]) {
    withGdal(`${name} has the cells, voids and place that GDAL gives it`, async () => {
      translate(name, options);
      const before = readdirSync(folder);
      const [raster] = await openRasterFiles(name, new DiskFiles(folder), null);
      expectSameValues(wholeBand(raster), gdalValues(at(name)));
      const { geoTransform, bands } = gdalInfo(at(name));
      expect(raster.grid.transform.map((value) => value + 0)).toEqual(geoTransform.map((value) => value + 0));
      expect([raster.scaleOf(0), raster.offsetOf(0)]).toEqual([bands[0].scale ?? 1, bands[0].offset ?? 0]);
      expect(raster.crs?.kind === 'projected').toBe(options.includes('-a_srs'));
      expect(readdirSync(folder)).toEqual(before);
    });
  }

  withGdal('a VRT may name sources anywhere, and they and their headers count as inputs', async () => {
    mkdirSync(at('far'));
    mkdirSync(at('near'));
    translate('far/e.bil', '-of EHdr -a_srs EPSG:32633');
    gdal('gdalbuildvrt', '-q', at('near/e.vrt'), at('far/e.bil'));
    expect(readFileSync(at('near/e.vrt'), 'utf8')).toContain('relativeToVRT="0"');
    const { named } = await openProject(configOf({ path: 'near/e.vrt' }), { folder });
    expect([...named.keys()].sort()).toEqual([
      'near/../far/e.bil',
      'near/../far/e.hdr',
      'near/../far/e.prj',
      'near/e.vrt',
    ]);
    const terrain = await load({ path: 'near/e.vrt' });
    expect(terrain.heightAt(...PLACE, 1)).toBe(hills(...PLACE));
    write('far/e.hdr', `${readFileSync(at('far/e.hdr'))}\n`);
    expect(() => terrain.heightAt(510_500, PLACE[1], 1)).toThrow('changed while it was in use');
    rmSync(at('far/e.bil'));
    await expect(load({ path: 'near/e.vrt' })).rejects.toThrow(/e\.bil.*no such file/i);
  });

  withGdal('a file that is cut short, or is no raster, is refused', async () => {
    for (const [name, format] of [
      ['f.bil', 'EHdr'],
      ['g.dat', 'ENVI'],
      ['h.asc', 'AAIGrid'],
    ]) {
      translate(name, `-of ${format}`);
      truncateSync(at(name), 20_000);
      await expect(load({ path: name }).then((terrain) => terrain.grid())).rejects.toThrow(`${name}: cannot be read`);
    }
    write('notes.doc', 'heights');
    await expect(load({ path: 'notes.doc' })).rejects.toThrow('not recognized');
  });

  withGdal('a VRT has voids between its sources, and their unit unless it changes their values', async () => {
    mkdirSync(at('feet'));
    translate('feet/west.tif', '-a_nodata none -srcwin 0 0 100 12');
    translate('feet/east.tif', '-a_nodata none -srcwin 520 0 10 12');
    write(
      'feet/west.tif.aux.xml',
      '<PAMDataset><PAMRasterBand band="1"><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>',
    );
    gdal('gdalbuildvrt', '-q', at('feet.vrt'), at('feet/west.tif'), at('feet/east.tif'));
    write('feet.vrt', readFileSync(at('feet.vrt'), 'utf8').replaceAll('>feet/', '>feet\\'));
    const terrain = await load({ path: 'feet.vrt' });
    for (const x of [PLACE[0], 510_490])
      expect(terrain.heightAt(x, PLACE[1], 1)).toBeCloseTo(0.3048 * hills(x, PLACE[1]), 3);
    for (const x of [502_010, 510_390]) expect(terrain.heightAt(x, PLACE[1], 1)).toBeNaN();
    gdal('gdal_translate', '-q', '-scale', '0', '1', '0', '0.3048', at('feet/west.tif'), at('metres.vrt'));
    write('metres.vrt', readFileSync(at('metres.vrt'), 'utf8').replace(/<UnitType>.*/, ''));
    expect((await load({ path: 'metres.vrt' })).heightAt(...PLACE, 1)).toBeCloseTo(0.3048 * hills(...PLACE), 3);
  });

  /** The label of an image of 8 by 4 cells on Mars. */
  const pdsLabel = (name, image, projection) =>
    `PDS_VERSION_ID = PDS3\nRECORD_TYPE = FIXED_LENGTH\nRECORD_BYTES = 32\n^IMAGE = "${name}"\nTARGET_NAME = MARS
    OBJECT = IMAGE\nLINES = 4\nLINE_SAMPLES = 8\nSAMPLE_BITS = 32\n${image}\nEND_OBJECT = IMAGE
    OBJECT = IMAGE_MAP_PROJECTION\nMAP_PROJECTION_TYPE = "SIMPLE CYLINDRICAL"\nCOORDINATE_SYSTEM_NAME = PLANETOCENTRIC
    A_AXIS_RADIUS = 3396.0 <KM>\nB_AXIS_RADIUS = 3396.0 <KM>\nC_AXIS_RADIUS = 3396.0 <KM>\nCENTER_LATITUDE = 0.0
    ${projection}\nEND_OBJECT = IMAGE_MAP_PROJECTION\nEND\n`;
  const eighths = new Float32Array(8 * 4).map((_, i) => i / 8);

  test('a PDS3 image of radii in kilometres, named in place of its label', async () => {
    const place = 'MAP_SCALE = 1 <KM/PIXEL>\nLINE_PROJECTION_OFFSET = 3.5\nSAMPLE_PROJECTION_OFFSET = -0.5';
    write('RADII.IMG', eighths);
    write('RADII.LBL', pdsLabel('radii.img', 'SAMPLE_TYPE = PC_REAL\nUNIT = KILOMETER\nOFFSET = 3395.0', place));
    const { heights } = await (await load({ path: 'RADII.IMG' })).grid();
    expect([heights[0], heights[20]]).toEqual([-1000, 1500]);
    write('RADII.LBL', pdsLabel('radii.img', 'SAMPLE_TYPE = LSB_INTEGER', place));
    await expect(load({ path: 'RADII.IMG' })).rejects.toThrow('32-bit integers');
  });

  test.each([0, 1])('a PDS3 map that counts its cells from %i lies within the bounds that it states', async (first) => {
    const place = `CENTER_LONGITUDE = 180\nMAP_RESOLUTION = 2 <PIXEL/DEGREE>\nMAP_SCALE = ${(3396 * Math.PI) / 360} <KM/PIXEL>
      MAXIMUM_LATITUDE = 44 <DEGREE>\nWESTERNMOST_LONGITUDE = 90 <DEGREE>
      LINE_PROJECTION_OFFSET = ${87.5 + first}\nSAMPLE_PROJECTION_OFFSET = ${179.5 + first}`;
    write(`from${first}.img`, eighths);
    write(`from${first}.lbl`, pdsLabel(`from${first}.img`, 'SAMPLE_TYPE = PC_REAL', place));
    const terrain = await load({ path: `from${first}.lbl` }, { body: { type: 'sphere', radius: 3_396_000 } });
    expect(terrain.heightAt(91.75, 43.25, 1)).toBeCloseTo(11 / 8, 3);
  });

  test.each(['asc', 'bil'])('%s with a header saved by Notepad, and feet in an older .prj', async (ending) => {
    const place = '\nncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4100000\ncellsize 10\n';
    write(`marked-${ending}.prj`, 'Projection UTM\nZone 11\nDatum NAD83\nUnits METERS\nZunits FEET\nParameters\n');
    if (ending === 'asc') write('marked-asc.asc', `\ufeff${place.trimStart()}1000 1000\n1000 1000\n`);
    else {
      write('marked-bil.hdr', `\ufeffBYTEORDER I${place}NBITS 16\n`);
      write('marked-bil.bil', Int16Array.of(1000, 1000, 1000, 1000));
    }
    expect((await load({ path: `marked-${ending}.${ending}` })).heightAt(500_005, 4_100_005, 1)).toBeCloseTo(304.8, 9);
  });

  test('SRTM tiles by a pattern, which repeat the cells of their join', async () => {
    mkdirSync(at('srtm'));
    for (const west of [71, 70]) {
      const cells = Buffer.from(
        Int16Array.from(cellsOf({ width: 1201, height: 1201 }, (column) => column + 1200 * (71 - west))).buffer,
      );
      cells.swap16();
      if (west === 70) write('srtm/S34W070.hgt.gz', gzipSync(cells, { level: 1 }));
      else write('srtm/S34W071.hgt', cells);
    }
    const terrain = await load({ path: 'srtm/*' }, { body: { type: 'sphere', radius: 6_371_000 } });
    for (const east of [-70.0005, -69.9999])
      expect(terrain.heightAt(east, -33.5, 1)).toBeCloseTo(1200 * (east + 71), 6);
    write('S34W071 (1).hgt', readFileSync(at('srtm/S34W071.hgt')));
    await expect(load({ path: 'S34W071 (1).hgt' })).rejects.toThrow('named for its south-west corner');
  });
});

describe('units', () => {
  const heightWith = async (name, options, base) => {
    translate(name, options);
    return (await load({ path: name, ...base })).heightAt(...PLACE, 1) / hills(...PLACE);
  };

  withGdal('come from a vertical CRS, and a scale in the config stands for them', async () => {
    expect(await heightWith('i.tif', '-a_srs EPSG:26910+8228')).toBeCloseTo(0.3048, 12);
    expect((await load({ path: 'i.tif', scale: 0.3048 })).heightAt(...PLACE, 1)).toBeCloseTo(
      0.3048 * hills(...PLACE),
      9,
    );
    expect(await heightWith('j.tif', '-a_srs EPSG:26917+6360 -co GEOTIFF_VERSION=1.0')).toBeCloseTo(1200 / 3937, 12);
  });

  withGdal('are asked for where x and y are feet', async () => {
    await expect(heightWith('k.tif', '-a_srs EPSG:2263 -co GEOTIFF_VERSION=1.1')).rejects.toThrow('base.height_unit');
    expect((await load({ path: 'k.tif', height_unit: 'foot' })).heightAt(...PLACE, 1)).toBeCloseTo(
      0.3048 * hills(...PLACE),
      9,
    );
  });

  const aux = (band, more = '') => ({
    'A.TIF.aux.xml': Buffer.from(`<PAMDataset>${more}<PAMRasterBand band="1">${band}</PAMRasterBand></PAMDataset>`),
  });
  const source = readFileSync(at('source.tif'));

  test.each([
    ['Feet', 0.3048],
    ['US survey foot', 1200 / 3937],
    ['Foot_US', 1200 / 3937],
    ['cm', 0.01],
    ['meters above sea level', 1],
  ])('may be spelt %s, and apply to the offset too', async (unit, metres) => {
    const terrain = await inMemory(
      source,
      {},
      {},
      aux(`<Offset>7</Offset><Scale>2</Scale><UnitType>${unit}</UnitType>`),
    );
    expect(terrain.heightAt(...PLACE, 1)).toBeCloseTo((2 * hills(...PLACE) + 7) * metres, 9);
  });

  test('that are not lengths are refused, but only in heights', async () => {
    const side = aux('<UnitType>percent</UnitType>');
    await expect(inMemory(source, {}, {}, side)).rejects.toThrow('has values in "percent"');
    const layers = [{ type: 'craters', density_map: { field: { path: 'a.tif' } } }];
    await expect(terrainOf({ layers }, { 'a.tif': source, ...side })).resolves.toBeDefined();
  });

  test('an .aux.xml moves a raster and gives it voids', async () => {
    const side = aux(
      `<NoDataValue le_hex_equiv="0">${hills(...PLACE)}</NoDataValue>`,
      '<GeoTransform>0, 2.0e+01, 0, 0, 0, -20</GeoTransform>',
    );
    expect([...(await inMemory(source, {}, {}, side)).heightsAt([210, 250], [-90, -90], 1)]).toEqual([
      Number.NaN,
      hills(500_250, PLACE[1]),
    ]);
  });
});

describe('radii', () => {
  const globe = (radius, offset = radius) =>
    demOf({ left: -180, top: 90, cell: 10, width: 36, height: 18, crs: sphereCrs(radius) }, (x) => offset + x / 4);

  test.each([2_439_700, 11_100, 250])('of a sphere of %i m become heights, and its heights stay', async (radius) => {
    const body = { type: 'sphere', radius };
    for (const offset of [radius, 0])
      expect((await inMemory(await globe(radius, offset), {}, { body })).heightAt(45, 5, 1)).toBe(11.25);
    expect((await inMemory(await globe(radius), { offset: 5 - radius }, { body })).heightAt(45, 5, 1)).toBe(16.25);
  });

  test('of a body that is no sphere are refused', async () => {
    const body = { type: 'ellipsoid', radii: [3_396_190, 3_396_190, 3_376_200] };
    await expect(inMemory(await globe(3_396_190), {}, { body }).then((each) => each.heightAt(0, 0, 1))).rejects.toThrow(
      'radii',
    );
  });
});

describe('undeclared voids', () => {
  const LAYOUT = { left: 0, top: 0, cell: 1, width: 150, height: 4, noData: undefined };
  const heightsOf = async (valueAt, base) => [
    ...(await inMemory(await demOf(LAYOUT, valueAt), base)).heightsAt([9.5, 100.5], [-1.5, -1.5], 1),
  ];

  test.each([-9999, -32767, 32767, -99999, -10_000, -88_888, -3.4028235e38, 1.70141e38])(
    'are marked by %d',
    async (mark) => {
      expect(await heightsOf((x) => (x > 30 ? mark : 40))).toEqual([40, Number.NaN]);
    },
  );

  test('are not ground that passes through a mark, nor what the config says is ground', async () => {
    expect(await heightsOf((x) => -9999 + 3 * (x - 100.5))).toEqual([-10_272, -9999]);
    expect(await heightsOf((x) => -12_000 + 50 * Math.abs(x - 100.5))).toEqual([-7450, -12_000]);
    expect(await heightsOf((x) => (x > 30 ? -9999 : 0), { no_data: 0 })).toEqual([Number.NaN, -9999]);
  });
});

describe('pictures', () => {
  const SIZE = { width: 64, height: 64 };
  const ridge = (column, row) => 1200 + 13.5 * column - 9 * row;
  const png = (name, colourAt, options) => {
    const bytes = Uint8Array.from(Array.from({ length: 64 * 64 }, (_, i) => colourAt(i % 64, i >> 6)).flat());
    return sharp(bytes, { raw: { ...SIZE, channels: 3 } })
      .png(options)
      .toFile(at(name));
  };
  const bytesOf = (whole) => [whole >> 16, (whole >> 8) & 255, whole & 255];

  test.each([
    ['terrain_rgb', (heightM) => bytesOf(10 * (heightM + 10_000))],
    ['terrarium', (heightM) => bytesOf(256 * (heightM + 32_768))],
  ])('packed as %s are told by their colours, and a web tile is placed by its path', async (name, pack) => {
    mkdirSync(at(`${name}/10/533`), { recursive: true });
    await png(`${name}/10/533/364.png`, (column, row) => pack(ridge(column, row)));
    const { heights, transform } = await (await load({ path: `${name}/**/*.png` })).grid();
    expect(heights.every((heightM, i) => Math.abs(heightM - ridge(i % 64, i >> 6)) < 1e-6)).toBe(true);
    // 21 tiles east of Greenwich and 148 north of the equator, each 39,135.76 m wide.
    expect([transform[0], transform[3]].map(Math.round)).toEqual([821_851, 5_792_092]);
  });

  test('in the colours of a desert are refused', async () => {
    await png('photo.png', (column, row) => [100 + column / 2, 80 + column / 2, 60 + row / 4]);
    await expect(load({ path: 'photo.png', cell_size: 1 })).rejects.toThrow('colour picture');
  });

  test('need a cell and a range, with or without a palette', async () => {
    await png('grey.png', (column) => new Array(3).fill(column < 32 ? 51 : 255), { palette: true });
    await expect(load({ path: 'grey.png' })).rejects.toThrow('base.cell_size');
    await expect(load({ path: 'grey.png', cell_size: 2 })).rejects.toThrow('base.height_range');
    const terrain = await load({ path: 'grey.png', cell_size: 2, height_range: [-100, 400] });
    expect([...terrain.heightsAt([-63, 63, 65], [63, -63, 0], 1)].map(Math.fround)).toEqual([0, 400, Number.NaN]);
  });

  test('RAW is square and starts in the north, unless it is said not to be', async () => {
    const cells = Uint16Array.from([0, 1, 2, 65_535, 4, 5, 6, 7, 8]);
    const base = { path: 'a.r16', cell_size: 3, height_range: [10, 65_545] };
    expect([...(await (await inMemory(new Uint8Array(cells.buffer), base)).grid()).heights]).toEqual(
      [...cells].map((cell) => cell + 10),
    );
    const oblong = Buffer.from(cells.slice(0, 6).buffer).swap16();
    await expect(inMemory(oblong, base)).rejects.toThrow('raw.width');
    const raw = { width: 3, byte_order: 'big', first_row: 'south' };
    expect([...(await (await inMemory(oblong, { ...base, raw })).grid()).heights]).toEqual([
      65_545, 14, 15, 10, 11, 12,
    ]);
  });

  test('EXR, from three.js and from our own exports', async () => {
    const size = { width: 21, height: 37 };
    const upward = Float32Array.from(
      [...cellsOf(size, (column, row) => ridge(column, 36 - row))].flatMap((value) => [value, 1, 2, 1]),
    );
    const theirs = await new EXRExporter().parse(new DataTexture(upward, 21, 37, RGBAFormat, FloatType), {
      type: FloatType,
    });
    expectSameValues(wholeBand(openExr(memoryFile('a.exr', theirs))), cellsOf(size, ridge));
    expect(() => wholeBand(openExr(memoryFile('a.exr', theirs.subarray(0, -9))))).toThrow('cut short');

    const ours = Buffer.alloc(20_000);
    const file = {
      size: 0,
      patch: (offset, bytes) => ours.set(bytes, offset),
      append(bytes) {
        ours.set(bytes, this.size);
        this.size += bytes.length;
      },
    };
    const ramp = Float32Array.from(cellsOf(size, (column) => column / 32));
    new ExrWriter(file, size).add(exrBlocks(ramp, size.width));
    const world = { 'a.exrw': Buffer.from('2\r\n0\r\n0\r\n-2\r\n101\r\n199\r\n') };
    await expect(inMemory(ours, { path: 'a.exr' }, {}, world)).rejects.toThrow('height_range');
    expect((await inMemory(ours, { path: 'a.exr', height_range: [0, 64] }, {}, world)).heightAt(111, 199, 1)).toBe(10);
  });

  withGdal('a .prj gives its CRS to a raster that has none', async () => {
    write('l.tif', readFileSync(at('source.tif')));
    write('l.prj', gdal('gdalsrsinfo', '-o', 'wkt_esri', 'EPSG:32633'));
    const site = { latitude: 37.045411, longitude: 15.002361 };
    expect((await load({ path: 'l.tif' }, { site })).heightAt(0, 0, 1)).toBeCloseTo(hills(...PLACE), 0);
  });
});
