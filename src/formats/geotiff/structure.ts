/** How one image's samples lie in the file. Everything is checked here, so that reading need not. */
import { formatNumber } from '../../core/input/errors.ts';
import type { Directory } from './directory.ts';
import { damaged, truncated, unsupported } from './faults.ts';
import { type SampleType, sampleTypeOf } from './samples.ts';
import { COMPRESSIONS, PLANAR, PREDICTORS, SAMPLE_FORMATS } from './tags.ts';

const MAX_SIDE = 2 ** 22;
const MAX_BANDS = 65_535;
/** A compressed block is expanded whole. */
const MAX_BLOCK_MEGABYTES = 512;
/** Some writers pad a strip to its stated height even where the whole image is shorter. */
const MAX_PADDING_BYTES = 2 ** 22;
const YCBCR = 6;
const WITH_PREDICTOR: number[] = [
  COMPRESSIONS.lzw,
  COMPRESSIONS.deflate,
  COMPRESSIONS.oldDeflate,
  COMPRESSIONS.lzma,
  COMPRESSIONS.zstd,
];

/** A block is a strip or a tile. They run row by row, and plane by plane where each band has its own. */
export interface Structure {
  readonly width: number;
  readonly height: number;
  readonly bandCount: number;
  readonly sample: SampleType;
  /** Samples to a pixel within a block: one where bands are planar. */
  readonly interleave: number;
  readonly compression: number;
  readonly predictor: number;
  readonly tiled: boolean;
  readonly blockWidth: number;
  readonly blockHeight: number;
  readonly blockRowBytes: number;
  /** The most that a block may expand to. */
  readonly blockLimitBytes: number;
  readonly blocksAcross: number;
  readonly blocksDown: number;
  readonly offsets: Float64Array;
  /** Zero for a block that a sparse file leaves out. */
  readonly byteCounts: Float64Array;
}

/** The rows of a block that lie inside the image. */
export const rowsOf = ({ height, blockHeight, blocksAcross, blocksDown }: Structure, block: number): number =>
  Math.min(blockHeight, height - (Math.floor(block / blocksAcross) % blocksDown) * blockHeight);

function predictorOf(tags: Directory, compression: number, sample: SampleType): number {
  const predictor = WITH_PREDICTOR.includes(compression) ? tags.positive('Predictor', 1) : PREDICTORS.none;
  if (predictor === PREDICTORS.none) return predictor;
  if (predictor === PREDICTORS.integer && sample.bits >= 8) return predictor;
  if (predictor === PREDICTORS.float && sample.format === SAMPLE_FORMATS.float) return predictor;
  throw damaged(tags.file, `predictor ${predictor} does not suit its samples`);
}

function checkBlocks({ file }: Directory, structure: Structure): void {
  const { offsets, byteCounts, blockRowBytes, blockHeight } = structure;
  const isCompressed = structure.compression !== COMPRESSIONS.none;
  if (isCompressed && blockRowBytes * blockHeight > MAX_BLOCK_MEGABYTES * 2 ** 20) {
    throw unsupported(file, `a compressed strip or tile that expands to more than ${MAX_BLOCK_MEGABYTES} MB`);
  }
  const count = (structure.blocksAcross * structure.blocksDown * structure.bandCount) / structure.interleave;
  if (offsets.length !== count || byteCounts.length !== count) {
    throw damaged(file, 'its size does not match its list of strips or tiles');
  }
  for (let block = 0; block < count; block++) {
    if (byteCounts[block] === 0) {
      if (offsets[block] === 0) continue;
      throw damaged(file, 'a strip or tile has a place but no length');
    }
    if (offsets[block] + byteCounts[block] > file.size) throw truncated(file, 'its image');
    if (offsets[block] === 0 || (!isCompressed && byteCounts[block] < rowsOf(structure, block) * blockRowBytes)) {
      throw damaged(file, 'a strip or tile is misplaced or too short');
    }
  }
}

export function readStructure(tags: Directory, sample = sampleTypeOf(tags)): Structure {
  const { file } = tags;
  const width = tags.positive('ImageWidth');
  const height = tags.positive('ImageLength');
  const bandCount = tags.positive('SamplesPerPixel', 1);
  const tiled = tags.has('TileWidth');
  const blockWidth = tiled ? tags.positive('TileWidth') : width;
  const statedHeight = tiled ? tags.positive('TileLength') : tags.positive('RowsPerStrip', height);
  const blockHeight = tiled ? statedHeight : Math.min(height, statedHeight);
  if (Math.max(width, height, blockWidth, blockHeight) > MAX_SIDE) {
    const feature = `a raster or tile of more than ${formatNumber(MAX_SIDE)} cells a side`;
    throw unsupported(file, feature, 'gdal_translate -srcwin <column row width height>');
  }
  if (bandCount > MAX_BANDS) throw damaged(file, `it claims ${formatNumber(bandCount)} bands`);
  if (tags.integers('PhotometricInterpretation')[0] === YCBCR) throw unsupported(file, 'YCbCr (JPEG) colour');
  if (tags.positive('FillOrder', 1) !== 1) throw unsupported(file, 'reversed bit order');

  const compression = tags.positive('Compression', COMPRESSIONS.none);
  const interleave = tags.positive('PlanarConfiguration', 1) === PLANAR ? 1 : bandCount;
  const blockRowBytes = Math.ceil((blockWidth * interleave * sample.bits) / 8);
  const structure: Structure = {
    width,
    height,
    bandCount,
    sample,
    interleave,
    compression,
    predictor: predictorOf(tags, compression, sample),
    tiled,
    blockWidth,
    blockHeight,
    blockRowBytes,
    blockLimitBytes: Math.min(statedHeight * blockRowBytes, blockHeight * blockRowBytes + MAX_PADDING_BYTES),
    blocksAcross: Math.ceil(width / blockWidth),
    blocksDown: Math.ceil(height / blockHeight),
    offsets: tags.integers(tags.has('TileOffsets') ? 'TileOffsets' : 'StripOffsets'),
    byteCounts: tags.integers(tags.has('TileByteCounts') ? 'TileByteCounts' : 'StripByteCounts'),
  };
  checkBlocks(tags, structure);
  return structure;
}
