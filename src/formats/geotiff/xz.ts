/**
 * TIFF's LZMA compression, in which each block is an xz stream. The library expands the LZMA2 inside; the container is
 * opened here, because the library neither knows the delta filter that libtiff always adds nor limits its own output.
 * Layout: "The .xz File Format" 1.2, sections 2.1, 3.1 and 5.3.
 */
import type { InputFile } from '../../core/input/files.ts';
import { unsupported } from './faults.ts';
import type { Decompress } from './room.ts';

/** A native addon, named through a constant so that a browser's bundler leaves it alone. */
const LIBRARY: string = '@napi-rs/lzma';
const STREAM_HEADER_BYTES = 12;
const FILTERS = { delta: 0x03, lzma2: 0x21 };

/** The distance of the delta filter in the stream's first block header; 0 if there is none. */
function deltaDistance(bytes: Uint8Array): number {
  const flags = bytes[STREAM_HEADER_BYTES + 1];
  let at = STREAM_HEADER_BYTES + 2;
  // Two optional sizes come first, in bytes whose top bit says that another follows.
  for (const isPresent of [flags & 0x40, flags & 0x80]) while (isPresent && bytes[at++] >= 0x80);
  // Each filter is an id, the length of its properties, and for these two one byte of them.
  if (bytes[at] === FILTERS.lzma2) return 0;
  if (bytes[at] === FILTERS.delta && bytes[at + 3] === FILTERS.lzma2) return bytes[at + 2] + 1;
  throw new RangeError('Unknown xz filter');
}

/** The first block's LZMA2 chunks, and the size that they declare. */
function chunksOf(bytes: Uint8Array): { chunks: Uint8Array; expandedSize: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = STREAM_HEADER_BYTES + 4 * (view.getUint8(STREAM_HEADER_BYTES) + 1);
  let expandedSize = 0;
  let at = start;
  for (let control = view.getUint8(at); control !== 0; control = view.getUint8(at)) {
    const isStored = control < 0x80;
    const size = (isStored ? 0 : (control & 0x1f) << 16) + view.getUint16(at + 1) + 1;
    expandedSize += size;
    at += isStored ? 3 + size : (control < 0xc0 ? 5 : 6) + view.getUint16(at + 3) + 1;
  }
  return { chunks: bytes.subarray(start, at + 1), expandedSize };
}

export async function xzDecompressor(file: InputFile): Promise<Decompress> {
  const { lzma2 }: typeof import('@napi-rs/lzma') = await import(/* @vite-ignore */ LIBRARY).catch(() => {
    throw unsupported(file, 'on this platform, LZMA compression');
  });
  return (bytes, limit) => {
    const distance = deltaDistance(bytes);
    const { chunks, expandedSize } = chunksOf(bytes);
    if (expandedSize > limit) throw new RangeError('The stream is larger than its block');
    const out = new Uint8Array(lzma2.decompressSync(chunks));
    if (distance > 0) for (let at = distance; at < out.length; at++) out[at] += out[at - distance];
    return out;
  };
}
