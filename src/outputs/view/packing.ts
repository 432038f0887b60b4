/** Tiles and overlays as MessagePack, for the way from a worker to the page. */
import { decode, ExtensionCodec, encode } from '@msgpack/msgpack';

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

export const packed = (value: unknown): Uint8Array => encode(value, { extensionCodec }).slice();

export const unpacked = <Value>(bytes: ArrayBuffer | Uint8Array): Value => decode(bytes, { extensionCodec }) as Value;
