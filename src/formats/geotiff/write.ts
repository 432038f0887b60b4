/** Tiled float32 GeoTIFF. Tiles are encoded apart from the writer, so that workers can share the cost. */
import { type Grid, type Tile, tileCount } from '../../core/geometry/grid.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { type KernelMemory, threadScratch } from '../../core/kernels/memory.ts';
import { deflate } from '../deflate.ts';
import type { Crs } from './crs.ts';
import { bandNamesXml, noDataText } from './metadata.ts';
import { placementTags } from './placement.ts';
import { withRoom } from './room.ts';
import { BIG_TIFF, CLASSIC_TIFF, COMPRESSIONS, type Flavour, PLANAR, PREDICTORS, SAMPLE_FORMATS } from './tags.ts';
import { alignedToWord, encodeDirectory, encodeHeader, type Field, HEADER_BYTES } from './write-directory.ts';

export interface TiffLayout {
  readonly grid: Grid;
  /** Each band has tiles of its own. */
  readonly bands: number;
  /** A multiple of 16, as TIFF demands, up to `MAX_TILE_SIZE`. */
  readonly tileSize: number;
  readonly compression: 'none' | 'lzw' | 'deflate';
  readonly crs?: Crs;
  /** Written for NaN cells and padding, and tagged. It may itself be NaN. */
  readonly noData?: number;
  readonly bandNames?: readonly string[];
  /** Float64, for ids. They repeat, so they are packed with no predictor. */
  readonly isDouble?: boolean;
}

/** Encodes one band of one tile, as `tileAt` cuts it, into an array that is the whole of its buffer. */
export type TileEncoder = (values: Float64Array | Float32Array, tile: Tile) => Uint8Array;

/** A tile is encoded whole, in about 18 bytes a cell. */
export const MAX_TILE_SIZE = 8192;
const MIN_IS_BLACK = 1;

function checkLayout({ tileSize, bands, bandNames }: TiffLayout): void {
  if (!(tileSize > 0 && tileSize <= MAX_TILE_SIZE && tileSize % 16 === 0)) {
    throw new RangeError(`A tile's side must be a multiple of 16 up to ${MAX_TILE_SIZE}, not ${tileSize}`);
  }
  if (bandNames && bandNames.length !== bands) throw new RangeError(`${bandNames.length} names for ${bands} bands`);
}

/** A whole tile of float32, padded where the grid ends. */
function narrowed(memory: KernelMemory, values: Float64Array | Float32Array, tile: Tile, layout: TiffLayout) {
  const { tileSize, noData } = layout;
  const { width, height } = tile;
  let address = values.byteOffset;
  if (!(values instanceof Float64Array && values.buffer === memory.buffer)) {
    const copy = memory.array(Float64Array, values.length);
    copy.set(values);
    address = copy.byteOffset;
  }
  const cells = memory.array(Float32Array, tileSize * tileSize);
  memory.kernels.narrowRows({
    out: cells,
    outStride: tileSize,
    values: address,
    width,
    height,
    fill: noData ?? Number.NaN,
  });
  const padding = noData ?? 0;
  for (let row = 0; width < tileSize && row < height; row++) {
    cells.fill(padding, row * tileSize + width, (row + 1) * tileSize);
  }
  cells.fill(padding, height * tileSize);
  return new Uint8Array(memory.buffer, cells.byteOffset, cells.byteLength);
}

function padded(memory: KernelMemory, values: Float64Array | Float32Array, { width, height }: Tile, tileSize: number) {
  const cells = memory.array(Float64Array, tileSize * tileSize).fill(0);
  for (let row = 0; row < height; row++) cells.set(values.subarray(row * width, (row + 1) * width), row * tileSize);
  return new Uint8Array(memory.buffer, cells.byteOffset, cells.byteLength);
}

const lzwBound = (length: number): number => Math.ceil(1.51 * length) + 8;

function compressLzw(memory: KernelMemory, { byteOffset, length }: Uint8Array): Uint8Array {
  const table = memory.reserve(memory.kernels.lzwTableBytes());
  const out = memory.array(Uint8Array, lzwBound(length));
  return out.slice(0, memory.kernels.lzwEncode({ out, input: byteOffset, length, strings: table }));
}

export function tileEncoder(layout: TiffLayout): TileEncoder {
  checkLayout(layout);
  const { tileSize, compression, isDouble } = layout;
  const tileBytes = (isDouble ? 8 : 4) * tileSize * tileSize;
  // The values as float64 and as float32, a row's byte planes, and what LZW needs.
  const roomBytes = 3 * tileBytes + 4 * tileSize + lzwBound(tileBytes) + threadScratch().kernels.lzwTableBytes();
  return (values, tile) => {
    if (values.length < tile.width * tile.height || Math.max(tile.width, tile.height) > tileSize) {
      throw new RangeError(`${values.length} values do not make a tile of ${tile.width} by ${tile.height}`);
    }
    return withRoom(roomBytes, (memory) => {
      const bytes = isDouble
        ? padded(memory, values, tile, tileSize)
        : narrowed(memory, values.subarray(0, tile.width * tile.height), tile, layout);
      if (compression === 'none') return bytes.slice();
      if (!isDouble)
        memory.kernels.applyFloatPredictor({
          rows: bytes,
          width: tileSize,
          height: tileSize,
          planes: memory.reserve(4 * tileSize),
        });
      return compression === 'deflate' ? deflate(bytes) : compressLzw(memory, bytes);
    });
  };
}

const asText = (text: string): Uint8Array => new TextEncoder().encode(`${text}\0`);

/** What a raster and each of its overviews say of themselves. */
export function imageFields(layout: TiffLayout, { width, height }: { width: number; height: number }): Field[] {
  const { bands, tileSize, compression, noData, isDouble } = layout;
  return [
    ['ImageWidth', 'long', [width]],
    ['ImageLength', 'long', [height]],
    ['BitsPerSample', 'short', new Array(bands).fill(isDouble ? 64 : 32)],
    ['SampleFormat', 'short', new Array(bands).fill(SAMPLE_FORMATS.float)],
    ['SamplesPerPixel', 'short', [bands]],
    ['ExtraSamples', 'short', new Array(bands - 1).fill(0)],
    ['PlanarConfiguration', 'short', bands > 1 ? [PLANAR] : [1]],
    ['PhotometricInterpretation', 'short', [MIN_IS_BLACK]],
    ['Compression', 'short', [COMPRESSIONS[compression]]],
    ['Predictor', 'short', compression === 'none' || isDouble ? [] : [PREDICTORS.float]],
    ['TileWidth', 'long', [tileSize]],
    ['TileLength', 'long', [tileSize]],
    ['GdalNoData', 'ascii', noData === undefined ? [] : asText(noDataText(noData))],
  ];
}

export const georeferenceFields = ({ grid, crs, bandNames }: TiffLayout): Field[] => [
  ...placementTags(grid.transform, crs).map(([tag, values]): Field => [tag, 'double', values]),
  ['GeoKeyDirectory', 'short', crs?.directory ?? []],
  ['GeoDoubleParams', 'double', crs?.doubles ?? []],
  ['GeoAsciiParams', 'ascii', crs?.ascii ?? []],
  ['GdalMetadata', 'ascii', bandNames ? asText(bandNamesXml(bandNames)) : []],
];

/** Where each tile of an image lies. No tile starts at 0. */
export class TileIndex {
  private readonly offsets: Float64Array;
  private readonly byteCounts: Float64Array;

  constructor(
    private readonly tilesPerBand: number,
    bands: number,
  ) {
    this.offsets = new Float64Array(tilesPerBand * bands);
    this.byteCounts = new Float64Array(this.offsets.length);
  }

  add(tileIndex: number, band: number, offset: number, byteCount: number): void {
    const block = band * this.tilesPerBand + tileIndex;
    if (tileIndex < 0 || tileIndex >= this.tilesPerBand || this.offsets[block] !== 0) {
      throw new RangeError(`Tile ${tileIndex} of band ${band} is outside the raster or was added before`);
    }
    this.offsets[block] = offset;
    this.byteCounts[block] = byteCount;
  }

  /** For tiles that have since moved up by `shift` bytes. */
  fields(flavour: Flavour, shift = 0): Field[] {
    if (this.offsets.includes(0)) throw new RangeError('Some tiles were never added');
    return [
      ['TileOffsets', flavour === BIG_TIFF ? 'long8' : 'long', this.offsets.map((offset) => offset + shift)],
      ['TileByteCounts', 'long', this.byteCounts],
    ];
  }
}

/**
 * Streams encoded tiles to an empty file, in the order that they are added. The directory goes last, when the size is
 * known, so the file is a BigTIFF only if it has to be.
 */
export class GeoTiffWriter {
  private readonly index: TileIndex;

  constructor(
    private readonly file: OutputFile,
    private readonly layout: TiffLayout,
    /** The size from which the file is a BigTIFF. */
    private readonly bigFromBytes = 2 ** 32,
  ) {
    checkLayout(layout);
    this.index = new TileIndex(tileCount(layout.grid, layout.tileSize), layout.bands);
    file.append(new Uint8Array(HEADER_BYTES));
  }

  add(tileIndex: number, band: number, bytes: Uint8Array): void {
    this.index.add(tileIndex, band, this.file.size, bytes.length);
    this.file.append(bytes);
  }

  finish(): void {
    const { file } = this;
    const offset = alignedToWord(file.size);
    const classic = this.directory(CLASSIC_TIFF, offset);
    const isBig = offset + classic.length >= this.bigFromBytes;
    file.append(new Uint8Array(offset - file.size));
    file.append(isBig ? this.directory(BIG_TIFF, offset) : classic);
    file.patch(0, encodeHeader(isBig ? BIG_TIFF : CLASSIC_TIFF, offset));
  }

  private directory(flavour: Flavour, offset: number): Uint8Array {
    const { layout, index } = this;
    const fields = [...imageFields(layout, layout.grid), ...georeferenceFields(layout), ...index.fields(flavour)];
    return encodeDirectory(flavour, offset, fields);
  }
}
