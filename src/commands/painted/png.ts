import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, crc32, createDeflate, deflateSync } from 'node:zlib';
import sharp from 'sharp';
import type { OutputFile } from '../../core/input/files.ts';
import { kernels, scratch } from '../../core/kernels/memory.ts';
import type { WorldMap } from '../../painting/maps/image.ts';

/** Higher levels take several times as long, for files a tenth smaller. */
const LEVEL = 2;

export const mapPng = ({ width, height, rgb }: Omit<WorldMap, 'key'>): Promise<Buffer> =>
  sharp(rgb, { raw: { width, height, channels: 3 }, limitInputPixels: false })
    .png({ compressionLevel: LEVEL })
    .toBuffer();

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** Bits a channel, and PNG's colour type. */
const PIXELS = { grey: [8, 0], grey16: [16, 0], rgb: [8, 2], rgba: [8, 6] };
export type PngPixel = keyof typeof PIXELS;

const bigEndian = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function appendChunk(file: Pick<OutputFile, 'append'>, type: string, data: Uint8Array): void {
  const body = Buffer.concat([Buffer.from(type), data]);
  for (const part of [bigEndian(data.length), body, bigEndian(crc32(body))]) file.append(Buffer.from(part));
}

type Size = { width: number; height: number };

export const writeGreyPng = (file: OutputFile, size: Size, scanlines: AsyncIterable<Uint8Array>) =>
  writePng(file, size, 'grey16', scanlines);

/** Streams filtered rows into a PNG. sharp would hold the whole planet twice, and cannot be stopped. */
export async function writePng(file: OutputFile, size: Size, pixel: PngPixel, scanlines: AsyncIterable<Uint8Array>) {
  file.append(SIGNATURE);
  appendChunk(
    file,
    'IHDR',
    Uint8Array.from([...bigEndian(size.width), ...bigEndian(size.height), ...PIXELS[pixel], 0, 0, 0]),
  );
  // Not an async iterator, which would join chunks by timing and so change the file's bytes.
  const sink = new Writable({
    write(data: Buffer, _encoding, done) {
      try {
        appendChunk(file, 'IDAT', data);
        done();
      } catch (error) {
        done(error as Error);
      }
    },
  });
  await pipeline(scanlines, createDeflate({ level: LEVEL, chunkSize: 2 ** 20 }), sink);
  appendChunk(file, 'IEND', new Uint8Array(0));
}

/** PNG's filter that stores each byte less the one above it. */
const FILTER_UP = 2;

/** A whole grey PNG, of 8 or 16 bits. Filtered ground has few repeats but runs, so deflate looks for no others. */
export function greyPng({ width, height }: { width: number; height: number }, levels: Uint8Array | Uint16Array) {
  const bytes = new Uint8Array(levels.buffer, levels.byteOffset, levels.byteLength);
  const rowBytes = width * levels.BYTES_PER_ELEMENT;
  const scanlines = new Uint8Array(height * (rowBytes + 1));
  scratch.scoped(() => {
    const rows = [0, 1, 2].map(() => scratch.array(Uint8Array, rowBytes).fill(0));
    for (let y = 0; y < height; y++) {
      const [row, above, out] = [rows[y % 2], rows[1 - (y % 2)], rows[2]];
      row.set(bytes.subarray(y * rowBytes, (y + 1) * rowBytes));
      kernels.filterUp({ row, above, bytes: rowBytes, isWide: levels.BYTES_PER_ELEMENT === 2, out });
      scanlines[y * (rowBytes + 1)] = FILTER_UP;
      scanlines.set(out, y * (rowBytes + 1) + 1);
    }
  });
  const parts: Uint8Array[] = [SIGNATURE];
  const file = { append: (part: Uint8Array) => parts.push(part) };
  const header = [...bigEndian(width), ...bigEndian(height), 8 * levels.BYTES_PER_ELEMENT, 0, 0, 0, 0];
  appendChunk(file, 'IHDR', Uint8Array.from(header));
  appendChunk(file, 'IDAT', deflateSync(scanlines, { strategy: constants.Z_RLE, chunkSize: 2 ** 20 }));
  appendChunk(file, 'IEND', new Uint8Array(0));
  return Buffer.concat(parts);
}
