/** Esri's LERC, laid out as libtiff does: a blob for each block, perhaps wrapped in Deflate or ZSTD. */
import { decode, getBlobInfo, load } from 'lerc';
import type { Decompress } from './room.ts';
import type { Structure } from './structure.ts';
import { SAMPLE_FORMATS } from './tags.ts';

const HEADER_ALLOWANCE_BYTES = 1024;

export async function lercDecompressor(structure: Structure, unwrap?: Decompress): Promise<Decompress> {
  const { blockWidth, blockHeight, interleave, sample } = structure;
  await load();
  return (bytes, limit) => {
    const blob = unwrap ? unwrap(bytes, 2 * limit + HEADER_ALLOWANCE_BYTES) : bytes;
    const { width, height, depthCount, bandCount } = getBlobInfo(blob);
    const layers = depthCount * bandCount;
    // An alpha band that is only ever clear or opaque is stored as the blob's mask.
    const maskIsAlpha = sample.bits === 8 && layers === interleave - 1;
    if (width !== blockWidth || height > blockHeight || (layers !== interleave && !maskIsAlpha)) {
      throw new RangeError('The blob is not the shape of its block');
    }
    const { pixels, mask, bandMasks } = decode(blob, { returnInterleaved: true });
    if (pixels[0].BYTES_PER_ELEMENT * 8 !== sample.bits) throw new RangeError('The blob is not the type of its block');

    const area = width * height;
    const out = sample.from(new ArrayBuffer((area * interleave * sample.bits) / 8));
    const missing = sample.format === SAMPLE_FORMATS.float ? Number.NaN : 0;
    for (let layer = 0; layer < layers; layer++) {
      const band = Math.floor(layer / depthCount);
      const values = pixels[band];
      const valid = bandMasks?.[band] ?? mask;
      for (let pixel = 0, from = layer % depthCount; pixel < area; pixel++, from += depthCount) {
        out[pixel * interleave + layer] = !valid || valid[pixel] ? values[from] : missing;
      }
    }
    if (maskIsAlpha) {
      for (let pixel = 0; pixel < area; pixel++) out[pixel * interleave + layers] = !mask || mask[pixel] ? 255 : 0;
    }
    return new Uint8Array(out.buffer);
  };
}
