/** Tiles as MessagePack, for the way from a worker to the page. */
import { decode, ExtensionCodec, encode } from '@msgpack/msgpack';
import type { ViewTile } from './tile.ts';

const extensionCodec = new ExtensionCodec();
for (const [type, Typed] of [Float32Array, Uint32Array].entries()) {
  extensionCodec.register({
    type,
    encode: (value) =>
      value instanceof Typed ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null,
    // Copied, since the bytes need not be aligned.
    decode: (bytes) => new Typed(new Uint8Array(bytes).buffer),
  });
}

export const packTiles = (tiles: ViewTile[]): Uint8Array => encode(tiles, { extensionCodec }).slice();

export const unpackTiles = (bytes: ArrayBuffer | Uint8Array): ViewTile[] =>
  decode(bytes, { extensionCodec }) as ViewTile[];
