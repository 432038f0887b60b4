/** Writes PNG. Strips of rows are packed apart from each other, so that threads can share one large image. */
import type { OutputFile } from '../core/input/files.ts';
import { threadScratch } from '../core/kernels/memory.ts';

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
const [FILTER_NONE, FILTER_UP] = [0, 2];
const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);
const LAST_EMPTY_BLOCK = [0x03, 0x00];
const ADLER_MODULUS = 65_521;
/**
 * Z_RLE, and Z_SYNC_FLUSH to end on a whole byte. Filtered ground has few repeats but runs. A search for others is slow,
 * and what it finds differs between versions of Node.
 */
const packingOf = ({ length }: Uint8Array) => ({ strategy: 3, finishFlush: 2, chunkSize: 2 ** 14 + (length >> 3) });

/** Asked for only when a PNG is written, so that a browser can load the outputs' schemas. */
const zlib = () => process.getBuiltinModule('node:zlib');

const bigEndian = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function chunkOf(type: string, data: ArrayLike<number>): Uint8Array {
  const chunk = new Uint8Array(data.length + 12);
  chunk.set([...bigEndian(data.length), ...new TextEncoder().encode(type)]);
  chunk.set(data, 8);
  chunk.set(bigEndian(zlib().crc32(chunk.subarray(4, -4))), data.length + 8);
  return chunk;
}

function filtered(levels: Levels, rows: number) {
  const bytes = new Uint8Array(levels.buffer, levels.byteOffset, levels.byteLength);
  const rowBytes = bytes.length / rows;
  const lines = new Uint8Array(bytes.length + rows);
  let checksum = 1;
  const scratch = threadScratch();
  scratch.scoped(() => {
    const [even, odd, line] = [0, 0, 1].map((more) => scratch.array(Uint8Array, rowBytes + more).fill(0));
    for (let y = 0; y < rows; y++) {
      const [row, above] = y % 2 ? [odd, even] : [even, odd];
      row.set(bytes.subarray(y * rowBytes, (y + 1) * rowBytes));
      line[0] = y === 0 ? FILTER_NONE : FILTER_UP;
      scratch.kernels.filterUp({
        row,
        above,
        bytes: rowBytes,
        isWide: levels.BYTES_PER_ELEMENT === 2,
        out: line.subarray(1),
      });
      checksum = scratch.kernels.adler32(line.byteOffset, line.length, checksum) >>> 0;
      lines.set(line, y * line.length);
    }
  });
  return { lines, checksum, length: lines.length };
}

export function pngStrip(levels: Levels, rows: number): PngStrip {
  const { lines, ...sums } = filtered(levels, rows);
  return { chunk: chunkOf('IDAT', zlib().deflateRawSync(lines, packingOf(lines))), ...sums };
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
    this.file.append(chunkOf('IDAT', [...LAST_EMPTY_BLOCK, ...bigEndian((this.high << 16) | this.low)]));
    this.file.append(chunkOf('IEND', []));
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

/** @internal The same bytes, packed while this thread does other things. */
export function pngMeanwhile(size: Size, pixel: PngPixel, levels: Levels): Promise<Buffer> {
  const { lines, ...sums } = filtered(levels, size.height);
  return new Promise((resolve, reject) =>
    zlib().deflateRaw(lines, packingOf(lines), (error, packed) =>
      error ? reject(error) : resolve(pngOfStrips(size, pixel, [{ chunk: chunkOf('IDAT', packed), ...sums }])),
    ),
  );
}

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
