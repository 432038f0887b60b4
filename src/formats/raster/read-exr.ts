/**
 * OpenEXR by window. The loader from three.js decodes only whole images, so each chunk of the file is handed to it as
 * an image of its own, with the wanted channel named as the grey one.
 */

import { FloatType, RedFormat } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { byteLengthOf, Cache, reserveCache } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { InputError } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';
import { viewOf } from '../../core/math/runs.ts';
import { exrHeader, ints } from '../exr.ts';
import { SAMPLE_FORMATS } from '../geotiff/tags.ts';
import { bareRaster, type RasterFile, readChunked, unplacedGrid } from './file.ts';

const MAX_HEADER_BYTES = 2 ** 20;
const MAX_CHUNK_CELLS = 2 ** 24;
/** By compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44 and B44A. */
const CHUNK_ROWS = [1, 1, 1, 16, 32, 16, 32, 32];
const DEEP_OR_MULTIPART = 0x1800;
const [HALF, FLOAT] = [1, 2];
/** Bands come in this order, and any others after them as the file lists them. */
const FIRST_BANDS = ['Y', 'R', 'G', 'B'];

/** Reads names that end in a zero byte, and the values between them. */
class Cursor {
  at = 0;
  constructor(private readonly bytes: Uint8Array) {}

  take(length: number): Uint8Array {
    if (length < 0 || this.at + length > this.bytes.length) throw new RangeError('The header ends early');
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  int = (): number => viewOf(this.take(4)).getInt32(0, true);

  word(): string {
    const word = new TextDecoder().decode(this.take(this.bytes.indexOf(0, this.at) - this.at));
    this.at++;
    return word;
  }
}

function readHeader(file: InputFile) {
  const header = new Cursor(file.read(0, MAX_HEADER_BYTES));
  const [, flags] = [header.int(), header.int()];
  const attributes = new Map<string, Uint8Array>();
  for (let name = header.word(); name; name = header.word()) {
    header.word();
    attributes.set(name, header.take(header.int()));
  }
  const attribute = (name: string) => new Cursor(attributes.get(name) ?? new Uint8Array(0));
  const channels: { name: string; type: number; isFull: boolean }[] = [];
  for (let list = attribute('channels'), name = list.word(); name; name = list.word()) {
    const [type, , stepX, stepY] = Array.from({ length: 4 }, list.int);
    channels.push({ name, type, isFull: stepX === 1 && stepY === 1 });
  }
  const [left, top, right, bottom] = Array.from({ length: 4 }, attribute('dataWindow').int);
  const tileSize = attributes.has('tiles') ? Array.from({ length: 2 }, attribute('tiles').int) : undefined;
  const [compression] = attribute('compression').take(1);
  const grid = unplacedGrid(right - left + 1, bottom - top + 1);
  return { flags, channels, grid, tileSize, compression, offsetsAt: header.at };
}

export function openExr(file: InputFile): RasterFile {
  const fault = (reason: string) => new InputError(reason, { file: file.name });
  /** The parsers have many ways to fail, and all mean the same. */
  const parsing = <Result>(parse: () => Result): Result => {
    try {
      return parse();
    } catch (error) {
      throw error instanceof InputError ? error : fault('this EXR is damaged or cut short; export it again');
    }
  };
  const { flags, channels, grid, tileSize, compression, offsetsAt } = parsing(() => readHeader(file));
  const [chunkWidth, chunkHeight] = tileSize ?? [grid.width, CHUNK_ROWS[compression]];
  const isPlain = channels.every(({ type, isFull }) => isFull && (type === HALF || type === FLOAT));
  const isSized =
    Math.min(grid.width, grid.height, chunkWidth, chunkHeight) > 0 && chunkWidth * chunkHeight <= MAX_CHUNK_CELLS;
  if (flags & DEEP_OR_MULTIPART || !CHUNK_ROWS[compression] || !isPlain || !isSized || channels.length === 0)
    throw fault('this kind of EXR cannot be read; save it as one image of float channels, with ZIP or PIZ compression');

  const rank = ({ name }: { name: string }) =>
    FIRST_BANDS.includes(name) ? FIRST_BANDS.indexOf(name) : FIRST_BANDS.length;
  const bands = channels.toSorted((one, other) => rank(one) - rank(other));
  const loader = new EXRLoader().setDataType(FloatType).setOutputFormat(RedFormat);

  function decode(band: number, { column, row, width, height }: Tile): Float32Array {
    const index = (row / chunkHeight) * Math.ceil(grid.width / chunkWidth) + column / chunkWidth;
    // A chunk starts with its row, or with a tile's place and level.
    const sizeAt = Number(viewOf(file.read(offsetsAt + 8 * index, 8)).getBigUint64(0, true)) + (tileSize ? 16 : 4);
    const size = viewOf(file.read(sizeAt, 4)).getUint32(0, true);
    if (sizeAt < offsetsAt || sizeAt + 4 + size > file.size) throw new RangeError('A chunk lies outside the file');
    const renamed = channels.map((channel): [string, number] => [channel === bands[band] ? 'Y' : '_', channel.type]);
    const head = [...exrHeader({ width, height }, renamed, compression, true), ...ints(0, 0, 0, 0, 0, 0, size)];
    const image = new Uint8Array(head.length + size);
    image.set(head);
    image.set(file.read(sizeAt + 4, size), head.length);
    const upward = loader.parse(image.buffer).data as Float32Array;
    const values = new Float32Array(width * height);
    for (let line = 0; line < height; line++)
      values.set(upward.subarray(line * width, (line + 1) * width), (height - 1 - line) * width);
    return values;
  }

  const chunks = new Cache<string, Float32Array | Float64Array>(byteLengthOf);
  return bareRaster({
    name: file.name,
    grid,
    bandCount: bands.length,
    cellType: { format: SAMPLE_FORMATS.float, bits: 32 },
    read(band, tile) {
      reserveCache(4 * chunkWidth * Math.min(grid.height, tile.height + 2 * chunkHeight));
      return readChunked(grid, [chunkWidth, chunkHeight], tile, (chunk) =>
        chunks.remember(`${band} ${chunk.column} ${chunk.row}`, () => parsing(() => decode(band, chunk))),
      );
    },
  });
}
