/** What a GIS keeps beside a raster. As in GDAL, an .aux.xml overrules the raster, and a world file only fills in. */
import type { GeoTransform } from '../../core/geometry/grid.ts';
import { InputError } from '../../core/input/errors.ts';
import { extensionOf, type Files, type InputFile, memoryFile, pathBeside, readText } from '../../core/input/files.ts';
import { type Crs, keyValue } from '../geotiff/crs.ts';
import { parseNumber, unescapeXml } from '../geotiff/metadata.ts';
import { blankNoData, storedNoData } from '../geotiff/no-data.ts';
import { isPlacement, shifted } from '../geotiff/placement.ts';
import { openGeoTiff } from '../geotiff/read.ts';
import type { RasterFile } from './file.ts';

const MAX_MEGABYTES = 64;

export async function withSideFiles(raster: RasterFile, path: string, files: Files): Promise<RasterFile> {
  const ending = extensionOf(path);
  const beside = (...endings: string[]) => {
    const found = pathBeside(files, path, ...endings);
    return found === undefined ? undefined : files.open(found);
  };
  let known = raster;
  const aux = beside(`${ending}.aux.xml`);
  if (aux) known = await withAux(known, aux, files);
  const world = known.georeferenced
    ? undefined
    : beside(`${ending.slice(0, 2)}${ending.slice(-1)}w`, `${ending}w`, '.wld');
  if (world) known = placed(known, worldTransform(world));
  const prj = hasCrs(known) && ending.startsWith('.tif') ? undefined : beside('.prj');
  if (prj) known = await withPrj(known, prj, files);
  const mask = beside(`${ending}.msk`);
  return mask ? masked(known, await openGeoTiff(mask)) : known;
}

const hasCrs = ({ crs }: RasterFile): boolean => crs !== undefined && crs.kind !== 'unknown';

/** Esri's older kind, of lines of keywords, may give the heights' unit too, which GDAL passes over. */
async function withPrj(raster: RasterFile, file: InputFile, files: Files): Promise<RasterFile> {
  const text = readText(file, MAX_MEGABYTES);
  const unit = /^Zunits[ \t]+(?!NO\b)(\S+)/im.exec(text)?.[1] ?? '';
  const crs = hasCrs(raster) ? raster.crs : await crsFrom(text, file, files);
  return { ...raster, crs, unitOf: (band) => raster.unitOf(band) || unit };
}

const placed = (raster: RasterFile, transform: GeoTransform): RasterFile => ({
  ...raster,
  grid: { ...raster.grid, transform },
  georeferenced: true,
});

function transformFrom(words: string[], file: InputFile): GeoTransform {
  const numbers = words.map((word) => parseNumber(word) ?? Number.NaN) as unknown as GeoTransform;
  if (words.length === 6 && isPlacement(numbers)) return numbers;
  throw new InputError('must give six numbers that place the raster, with cells of some size', { file: file.name });
}

/** A world file has its own order, and places the first cell's centre. */
function worldTransform(file: InputFile): GeoTransform {
  const [a, c, b, d, x, y] = readText(file, MAX_MEGABYTES).trim().split(/\s+/);
  return shifted(transformFrom([x, a, b, y, c, d].filter(Boolean), file), -0.5);
}

async function crsFrom(text: string, { name }: InputFile, files: Files): Promise<Crs | undefined> {
  if (!files.gdal)
    throw new InputError('a CRS in a side file is read only in Node; put it in a GeoTIFF with gdal_translate', {
      file: name,
    });
  return (await openGeoTiff(memoryFile(name, await files.gdal.cellWithCrs(text.trim(), name)))).crs;
}

/** Some programs repeat a raster's own CRS beside it, which is not worth starting GDAL for. */
function repeats(wkt: string, crs: Crs): boolean {
  const code = /(?:AUTHORITY|ID)\["EPSG","?(\d+)"?\]\]$/.exec(wkt)?.[1];
  return (
    code !== undefined && Number(code) === keyValue(crs, crs.kind === 'projected' ? 'projectedCrs' : 'geographicCrs')
  );
}

function textOf(xml: string, element: string): string | undefined {
  const text = new RegExp(`<${element}(?:\\s[^<>]*)?>([^<]*)<`).exec(xml)?.[1].trim();
  return text ? unescapeXml(text) : undefined;
}

async function withAux(raster: RasterFile, file: InputFile, files: Files): Promise<RasterFile> {
  const xml = readText(file, MAX_MEGABYTES);
  if (!/<\/PAMDataset>|<PAMDataset\s*\/>/.test(xml))
    throw new InputError('is damaged or cut short; copy it again, or delete it', { file: file.name });
  const bands = new Map<number, { noData?: number; scale?: number; offset?: number; unit?: string }>();
  for (const part of xml.split('<PAMRasterBand').slice(1)) {
    const [noData, scale, offset] = ['NoDataValue', 'Scale', 'Offset'].map((element) => {
      const text = textOf(part, element);
      const value = text === undefined ? undefined : parseNumber(text);
      if (text === undefined || (element === 'NoDataValue' ? value !== undefined : Number.isFinite(value)))
        return value;
      throw new InputError(`its ${element} is not a number`, { file: file.name });
    });
    const band = Number(/^[^>]*\bband\s*=\s*["'](\d+)/.exec(part)?.[1]) - 1;
    bands.set(band, { noData, scale, offset, unit: textOf(part, 'UnitType') });
  }
  const wkt = textOf(xml, 'SRS') ?? (hasCrs(raster) ? undefined : textOf(xml, 'WKT'));
  const known: RasterFile = {
    ...raster,
    crs: wkt && !(raster.crs && repeats(wkt, raster.crs)) ? await crsFrom(wkt, file, files) : raster.crs,
    declaresVoids: raster.declaresVoids || [...bands.values()].some(({ noData }) => noData !== undefined),
    scaleOf: (band) => bands.get(band)?.scale ?? raster.scaleOf(band),
    offsetOf: (band) => bands.get(band)?.offset ?? raster.offsetOf(band),
    unitOf: (band) => bands.get(band)?.unit ?? raster.unitOf(band),
    read(band, tile) {
      const values = raster.read(band, tile);
      const noData = bands.get(band)?.noData;
      if (noData !== undefined) blankNoData(values, storedNoData(noData, raster.cellType), raster.cellType);
      return values;
    },
  };
  const transform = textOf(xml, 'GeoTransform');
  return transform ? placed(known, transformFrom(transform.split(','), file)) : known;
}

function masked(raster: RasterFile, mask: RasterFile): RasterFile {
  if (mask.grid.width !== raster.grid.width || mask.grid.height !== raster.grid.height)
    throw new InputError(`is not the size of ${raster.name}; delete it if it is left from an older file`, {
      file: mask.name,
    });
  return {
    ...raster,
    declaresVoids: true,
    read(band, tile) {
      const validity = mask.read(Math.min(band, mask.bandCount - 1), tile);
      return raster.read(band, tile).map((value, i) => (validity[i] === 0 ? Number.NaN : value));
    },
  };
}
