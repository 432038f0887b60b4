import type { Tile } from '../../core/geometry/grid.ts';
import type { InputFile } from '../../core/input/files.ts';
import { type RasterFile, unplacedGrid } from '../raster/file.ts';
import { readCrs } from './crs.ts';
import { Directory } from './directory.ts';
import { damaged } from './faults.ts';
import { Image } from './image.ts';
import { readNoData, readScaling } from './metadata.ts';
import { blankNoData, storedNoData } from './no-data.ts';
import { readTransform } from './placement.ts';
import { BITS } from './samples.ts';
import { readStructure, type Structure } from './structure.ts';
import { SAMPLE_FORMATS } from './tags.ts';

/** The subfile type of the full-size mask; those of overviews have another bit set too. */
const MASK_SUBFILE = 4;
/** More than any file's overviews and masks; it also ends a chain of images that loops. */
const MAX_IMAGES = 64;
const ALPHA_KINDS = [1, 2];

/** The mask that GDAL can store as a further image of the file: zero where there is no data. */
async function openMask(first: Directory, { width, height }: Structure): Promise<Image | undefined> {
  for (let tags = first.next(), count = 1; tags && count < MAX_IMAGES; tags = tags.next(), count++) {
    if (tags.integers('NewSubfileType')[0] !== MASK_SUBFILE) continue;
    const mask = readStructure(tags, tags.positive('BitsPerSample', 1) === 1 ? BITS : undefined);
    if (mask.width !== width || mask.height !== height)
      throw damaged(tags.file, 'its mask is not the size of its image');
    return Image.open(tags, mask);
  }
  return undefined;
}

/** GDAL masks by alpha only in grey or RGB images of bytes or 16-bit words. */
function alphaBandOf(tags: Directory, { bandCount, sample }: Structure): number | undefined {
  const isPicture = [2, 4].includes(bandCount) && sample.format === SAMPLE_FORMATS.unsigned && sample.bits <= 16;
  return isPicture && ALPHA_KINDS.includes(tags.integers('ExtraSamples').at(-1) ?? 0) ? bandCount - 1 : undefined;
}

const spans = (start: number, length: number, limit: number): boolean =>
  Number.isInteger(start) && Number.isInteger(length) && start >= 0 && length >= 0 && start + length <= limit;

/** Reads and checks a file's directory, and loads the one decoder that it needs. */
export async function openGeoTiff(file: InputFile): Promise<RasterFile> {
  const tags = Directory.first(file);
  const structure = readStructure(tags);
  const { width, height, bandCount, sample } = structure;
  const crs = readCrs(tags);
  const transform = readTransform(tags, crs);
  const scaling = readScaling(tags, bandCount, crs);
  const statedNoData = readNoData(tags);
  const noData = statedNoData === undefined ? undefined : storedNoData(statedNoData, sample);
  const alphaBand = noData === undefined ? alphaBandOf(tags, structure) : undefined;
  const image = await Image.open(tags, structure);
  const mask = await openMask(tags, structure);

  function validityOf(band: number, tile: Tile): Float64Array | undefined {
    if (mask) return mask.read(0, tile, 0);
    return alphaBand === undefined || band === alphaBand ? undefined : image.read(alphaBand, tile, 0);
  }

  return {
    name: file.name,
    grid: transform ? { width, height, transform } : unplacedGrid(width, height),
    georeferenced: transform !== undefined,
    bandCount,
    crs,
    cellType: sample,
    isPicture: false,
    declaresVoids: (noData ?? mask ?? alphaBand) !== undefined,
    unitOf: (band) => scaling.unit.get(band) ?? '',
    scaleOf: (band) => scaling.scale.get(band) ?? 1,
    offsetOf: (band) => scaling.offset.get(band) ?? 0,
    read(band, tile) {
      if (
        !spans(band, 1, bandCount) ||
        !spans(tile.column, tile.width, width) ||
        !spans(tile.row, tile.height, height)
      ) {
        throw new RangeError(`Band ${band}, ${JSON.stringify(tile)} is outside ${file.name}`);
      }
      const values = image.read(band, tile, noData === undefined ? 0 : Number.NaN);
      if (noData !== undefined && !Number.isNaN(noData)) blankNoData(values, noData, sample);
      const validity = validityOf(band, tile);
      if (validity) for (let i = 0; i < values.length; i++) if (validity[i] === 0) values[i] = Number.NaN;
      return values;
    },
  };
}
