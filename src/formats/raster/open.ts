/** Chooses the reader for a raster. All but the GeoTIFF's are loaded only when needed. */
import { byteLengthOf, Cache } from '../../core/cache.ts';
import { InputError, refuse } from '../../core/input/errors.ts';
import { extensionOf, type Files, type GdalRaster, memoryFile, pathBeside } from '../../core/input/files.ts';
import { isPattern, pathsLike } from '../../core/input/patterns.ts';
import { isTiff } from '../geotiff/directory.ts';
import { shifted } from '../geotiff/placement.ts';
import { openGeoTiff } from '../geotiff/read.ts';
import { type RasterFile, readChunked } from './file.ts';
import { openRaw, RAW_ENDINGS, type RawLayout } from './raw.ts';
import { withSideFiles } from './side-files.ts';

const EXR_SIGNATURE = 'v/1\x01';
const CHUNK = [512, 512] as const;

/** What goes with a raster, and so is passed over by a pattern such as `tiles/*`. */
const SIDE_FILE = /\.(xml|aux|ovr|msk|rrd|prj|hdr|stx|wld|(t[fi]|pg|png|tiff?|jg|bl|r[26w]|er)w|txt|json|num|md5)$/i;

function pathsOf(pattern: string, files: Files): string[] {
  const found = pathsLike(files, pattern);
  const rasters = found.filter(
    (path) => !SIDE_FILE.test(path) && !(/\.lbl$/i.test(path) && pathBeside(files, path, '.img')),
  );
  if (found.length === 0) throw new InputError('no file has a name like this', { file: pattern }, 'file_not_found');
  return rasters.length > 0 ? rasters : found;
}

/** One raster, or all that a pattern names. */
export async function openRasterFiles(typed: string, files: Files, raw: RawLayout | null) {
  const rasters: (RasterFile & { path: string })[] = [];
  for (const path of isPattern(typed) ? pathsOf(typed, files) : [typed])
    rasters.push({ ...(await withSideFiles(await openAlone(path, files, raw), path, files)), path });
  return rasters;
}

async function openAlone(path: string, files: Files, raw: RawLayout | null): Promise<RasterFile> {
  const file = files.open(path);
  const ending = extensionOf(path);
  const isExr = String.fromCharCode(...file.read(0, 4)) === EXR_SIGNATURE;
  if (raw && (isTiff(file) || isExr || ending === '.png')) refuse([], `${file.name} has a header, so leave out "raw"`);
  if (isTiff(file) || ending === '.tif' || ending === '.tiff') return openGeoTiff(file);
  if (isExr) return (await import('./read-exr.ts')).openExr(file);
  if (raw || (RAW_ENDINGS[ending] && !pathBeside(files, path, '.hdr', `${ending}.hdr`, '.lbl')))
    return openRaw(file, raw);
  if (!files.gdal)
    throw new InputError('this format is read only in Node; convert it with: gdal_translate in out.tif', {
      file: file.name,
    });
  return throughGdal(file.name, await files.gdal.open(path));
}

async function throughGdal(name: string, source: GdalRaster): Promise<RasterFile> {
  const cell = await openGeoTiff(memoryFile(name, source.firstCell));
  const transform = source.countsFromOne ? shifted(cell.grid.transform, 1) : cell.grid.transform;
  const grid = { ...cell.grid, transform, width: source.width, height: source.height };
  const chunks = new Cache<string, Float32Array | Float64Array>(byteLengthOf);
  return {
    ...cell,
    grid,
    isPicture: source.isPicture,
    declaresVoids: source.declaresVoids,
    unitOf: (band) => cell.unitOf(band) || source.units[band] || '',
    read: (band, tile) =>
      readChunked(grid, CHUNK, tile, (chunk) =>
        chunks.remember(`${band} ${chunk.column} ${chunk.row}`, () => source.read(band, chunk)),
      ),
  };
}
