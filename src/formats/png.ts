/** Writes PNG. Strips of rows are packed apart from each other, so that threads can share one large image. */
import type { OutputFile } from '../core/input/files.ts';
import { threadScratch } from '../core/kernels/memory.ts';
import { BLOCK_BYTES, bigEndian, concatenated, deflateBlock, ZLIB_HEADER, zlibEnding } from './deflate.ts';

/** Bits a channel, and PNG's colour type. */
const PIXELS = { grey: [8, 0], grey16: [16, 0], rgb: [8, 2], rgba: [8, 6] };
export type PngPixel = keyof typeof PIXELS;

type Size = { readonly width: number; readonly height: number };
/** Row by row, with the channels of a pixel together. */
type Levels = Uint8Array | Uint8ClampedArray | Uint16Array;

export interface PngStrip {
  /** A whole IDAT chunk. */
  readonly chunk: Uint8Array;
  /** The Adler-32 and the length of what it unpacks to. */
  readonly checksum: number;
  readonly length: number;
}

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const FILTER_NONE = 0;
const ADLER_MODULUS = 65_521;

/** Asked for only when a PNG is written, so that a browser can load the outputs' schemas. */
const zlib = () => process.getBuiltinModule('node:zlib');

function chunkOf(type: string, ...data: ArrayLike<number>[]): Uint8Array {
  const length = data.reduce((sum, piece) => sum + piece.length, 0);
  const chunk = concatenated([bigEndian(length), new TextEncoder().encode(type), ...data, bigEndian(0)]);
  chunk.set(bigEndian(zlib().crc32(chunk.subarray(4, -4))), length + 8);
  return chunk;
}

export function pngStrip(levels: Levels, rows: number): PngStrip {
  const bytes = new Uint8Array(levels.buffer, levels.byteOffset, levels.byteLength);
  const rowBytes = bytes.length / rows;
  const blockRows = Math.min(rows, Math.ceil(BLOCK_BYTES / rowBytes));
  const scratch = threadScratch();
  const { top, kernels } = scratch;
  // The row above, and then a block's own.
  const given = scratch.array(Uint8Array, (blockRows + 1) * rowBytes).fill(0, 0, rowBytes);
  const lines = scratch.array(Uint8Array, blockRows * (rowBytes + 1));
  const blocks: Uint8Array[] = [];
  let checksum = 1;
  for (let row = 0; row < rows; row += blockRows) {
    const count = Math.min(blockRows, rows - row);
    given.set(bytes.subarray(Math.max(0, row - 1) * rowBytes, (row + count) * rowBytes), row === 0 ? rowBytes : 0);
    kernels.filterUp({ above: given, rows: count, rowBytes, isWide: levels.BYTES_PER_ELEMENT === 2, out: lines });
    if (row === 0) lines[0] = FILTER_NONE;
    const block = lines.subarray(0, count * (rowBytes + 1));
    checksum = kernels.adler32(block, block.length, checksum) >>> 0;
    blocks.push(deflateBlock(scratch, block));
  }
  scratch.top = top;
  return { chunk: chunkOf('IDAT', ...blocks), checksum, length: bytes.length + rows };
}

/** Takes an image's strips from the top. */
export class PngWriter {
  private low = 1;
  private high = 0;

  constructor(
    private readonly file: Pick<OutputFile, 'append'>,
    { width, height }: Size,
    pixel: PngPixel,
  ) {
    file.append(SIGNATURE);
    file.append(chunkOf('IHDR', [...bigEndian(width), ...bigEndian(height), ...PIXELS[pixel], 0, 0, 0]));
    file.append(chunkOf('IDAT', ZLIB_HEADER));
  }

  add({ chunk, checksum, length }: PngStrip): void {
    this.file.append(chunk);
    // The strip's sums began at 1 and 0, and not where the last strip's ended.
    const carried = this.low + ADLER_MODULUS - 1;
    this.high = (this.high + (checksum >>> 16) + carried * (length % ADLER_MODULUS)) % ADLER_MODULUS;
    this.low = (carried + (checksum & 0xffff)) % ADLER_MODULUS;
  }

  finish(): void {
    this.file.append(chunkOf('IDAT', zlibEnding((this.high << 16) | this.low)));
    this.file.append(chunkOf('IEND'));
  }
}

/** @internal */
export function pngOfStrips(size: Size, pixel: PngPixel, strips: readonly PngStrip[]): Buffer {
  const pieces: Uint8Array[] = [];
  const writer = new PngWriter({ append: (piece) => pieces.push(piece as Uint8Array) }, size, pixel);
  for (const strip of strips) writer.add(strip);
  writer.finish();
  return Buffer.concat(pieces);
}

/** @internal */
export const png = (size: Size, pixel: PngPixel, levels: Levels): Buffer =>
  pngOfStrips(size, pixel, [pngStrip(levels, size.height)]);

/** @internal Whether every chunk of a PNG matches its checksum. */
export function isWholePng(file: Buffer): boolean {
  let at = SIGNATURE.length;
  while (at + 12 <= file.length) {
    const end = at + 8 + file.readUInt32BE(at);
    if (end + 4 > file.length || zlib().crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end)) return false;
    at = end + 4;
  }
  return at === file.length && SIGNATURE.every((byte, index) => file[index] === byte);
}
