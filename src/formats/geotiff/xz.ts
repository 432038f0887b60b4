/** TIFF's LZMA compression, in which each block is an xz stream. */
import type { InputFile } from '../../input/files.ts';
import type { Decompress } from './decompress.ts';
import { unsupported } from './faults.ts';

/** A native addon, named through a constant so that a browser's bundler leaves it alone. */
const LIBRARY: string = '@napi-rs/lzma';
const STREAM_HEADER_BYTES = 12;

/** The size that a stream's LZMA2 chunks declare, since the library takes no limit on its output. */
function expandedSize(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let size = 0;
  // A zero in place of a block's header begins the index, and one in place of a chunk ends the block.
  for (let at = STREAM_HEADER_BYTES; view.getUint8(at) !== 0; ) {
    at += 4 * (view.getUint8(at) + 1);
    for (let control = view.getUint8(at); control !== 0; control = view.getUint8(at)) {
      const isStored = control < 0x80;
      const chunkSize = (isStored ? 0 : (control & 0x1f) << 16) + view.getUint16(at + 1) + 1;
      size += chunkSize;
      at += isStored ? 3 + chunkSize : (control < 0xc0 ? 5 : 6) + view.getUint16(at + 3) + 1;
    }
    const checkType = bytes[7] & 15;
    const checkBytes = checkType === 0 ? 0 : 4 << Math.floor((checkType - 1) / 3);
    at = 4 * Math.ceil((at + 1) / 4) + checkBytes;
  }
  return size;
}

export async function xzDecompressor(file: InputFile): Promise<Decompress> {
  const { xz }: typeof import('@napi-rs/lzma') = await import(/* @vite-ignore */ LIBRARY).catch(() => {
    throw unsupported(file, 'on this platform, LZMA compression');
  });
  return (bytes, limit) => {
    if (expandedSize(bytes) > limit) throw new RangeError('The stream is larger than its block');
    return xz.decompressSync(bytes);
  };
}
