/** OpenEXR, as its "File Layout" document gives it: scan lines of 32-bit floats, packed by ZIP. */

import type { OutputFile } from '../core/input/files.ts';
import { deflate } from './deflate.ts';
import { bytesOf } from './mesh/part.ts';

/** ZIP packs this many rows together. */
export const EXR_BLOCK_ROWS = 16;
const MAGIC = 20_000_630;
const VERSION = 2;
const TILED = 0x200;
const FLOAT = 2;
const ZIP = 3;
const INCREASING_Y = 0;
/** In the order that the format requires. */
const CHANNELS = ['B', 'G', 'R'];

export const ints = (...values: number[]) => bytesOf(Int32Array.from(values));
const floats = (...values: number[]) => bytesOf(Float32Array.from(values));
const word = (text: string) => new TextEncoder().encode(`${text}\0`);

/** Each channel is a name and a type. With `isOneTile`, the image is a single tile instead of scan lines. */
export function exrHeader(
  { width, height }: { width: number; height: number },
  listed: [string, number][],
  compression: number,
  isOneTile = false,
): Uint8Array {
  const window = ints(0, 0, width - 1, height - 1);
  const channels = listed.flatMap(([name, type]) => [...word(name), ...ints(type, 0, 1, 1)]);
  const attributes: [string, string, Uint8Array | number[]][] = [
    ['channels', 'chlist', [...channels, 0]],
    ['compression', 'compression', [compression]],
    ['dataWindow', 'box2i', window],
    ['displayWindow', 'box2i', window],
    ['lineOrder', 'lineOrder', [INCREASING_Y]],
    ['pixelAspectRatio', 'float', floats(1)],
    ['screenWindowCenter', 'v2f', floats(0, 0)],
    ['screenWindowWidth', 'float', floats(1)],
  ];
  if (isOneTile) attributes.push(['tiles', 'tiledesc', [...ints(width, height), 0]]);
  const bytes = attributes.flatMap(([name, type, value]) => [
    ...word(name),
    ...word(type),
    ...ints(value.length),
    ...value,
  ]);
  return Uint8Array.from([...ints(MAGIC, VERSION | (isOneTile ? TILED : 0)), ...bytes, 0]);
}

/** What ZIP deflates: the even bytes and then the odd ones, each as its difference from the last, plus 128. */
function predicted(bytes: Uint8Array): Uint8Array {
  const out = new Uint8Array(bytes.length);
  let last = 128;
  for (let first = 0, at = 0; first < 2; first++) {
    for (let i = first; i < bytes.length; i += 2) {
      out[at++] = bytes[i] - last + 128;
      last = bytes[i];
    }
  }
  return out;
}

/** Whole blocks of rows of an image whose red, green and blue are equal. Values are stored bit for bit. */
export function exrBlocks(values: Float32Array, width: number): Uint8Array[] {
  const [bytes, rowBytes] = [bytesOf(values), 4 * width];
  const blocks = [];
  for (let start = 0; start < bytes.length; start += EXR_BLOCK_ROWS * rowBytes) {
    const rows = Math.min(EXR_BLOCK_ROWS, (bytes.length - start) / rowBytes);
    const plain = new Uint8Array(CHANNELS.length * rows * rowBytes);
    for (let line = 0; line < CHANNELS.length * rows; line++) {
      const from = start + Math.floor(line / CHANNELS.length) * rowBytes;
      plain.set(bytes.subarray(from, from + rowBytes), line * rowBytes);
    }
    // A reader takes a block that has not shrunk to be plain.
    const packed = deflate(predicted(plain));
    blocks.push(packed.length < plain.length ? packed : plain);
  }
  return blocks;
}

/** Takes an image's blocks from the top. */
export class ExrWriter {
  private readonly offsetsAt: number;
  private row = 0;

  constructor(
    private readonly file: OutputFile,
    size: { width: number; height: number },
  ) {
    file.append(
      exrHeader(
        size,
        CHANNELS.map((name) => [name, FLOAT]),
        ZIP,
      ),
    );
    this.offsetsAt = file.size;
    file.append(new Uint8Array(8 * Math.ceil(size.height / EXR_BLOCK_ROWS)));
  }

  add(blocks: readonly Uint8Array[]): void {
    const { file } = this;
    for (const block of blocks) {
      file.patch(this.offsetsAt + (8 * this.row) / EXR_BLOCK_ROWS, bytesOf(BigUint64Array.of(BigInt(file.size))));
      file.append(ints(this.row, block.length));
      file.append(block);
      this.row += EXR_BLOCK_ROWS;
    }
  }
}
