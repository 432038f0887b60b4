import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { PngWriter, pngStrip } from './png.ts';

function packedIn(file) {
  const chunks = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at))
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT')
      chunks.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  return chunks;
}

const ramp = (Type, length, seed) => Type.from({ length }, (_, i) => (i % 97 < 40 ? 0 : (i * i * seed) >>> 7));

test('strips of any size and kind join into a file that libpng and zlib read back', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(['grey', 1, 'b-w'], ['grey16', 1, 'grey16'], ['rgb', 3, 'srgb'], ['rgba', 4, 'srgb']),
      fc.integer({ min: 1, max: 900 }),
      fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 4 }),
      async ([pixel, channels, space], width, strips) => {
        const height = strips.reduce((sum, rows) => sum + rows);
        const levels = ramp(pixel === 'grey16' ? Uint16Array : Uint8Array, channels * width * height, width);
        const pieces = [];
        const writer = new PngWriter({ append: (piece) => pieces.push(piece) }, { width, height }, pixel);
        let at = 0;
        for (const rows of strips) {
          writer.add(pngStrip(levels.subarray(at, at + rows * channels * width), rows));
          at += rows * channels * width;
        }
        writer.finish();
        const file = Buffer.concat(pieces);
        expect(inflateSync(Buffer.concat(packedIn(file))).length).toBe(levels.byteLength + height);
        const depth = pixel === 'grey16' ? 'ushort' : 'uchar';
        const read = await sharp(file).toColourspace(space).raw({ depth }).toBuffer();
        expect(read.equals(Buffer.from(levels.buffer))).toBe(true);
      },
    ),
    { seed: 1, numRuns: 30 },
  ));
