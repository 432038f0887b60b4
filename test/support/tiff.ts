/** Small TIFFs for tests, made in memory. */
import { expect } from 'vitest';
import { tileAt, tileCount } from '../../src/core/geometry/grid.ts';
import { memoryFile } from '../../src/core/input/files.ts';
import { openGeoTiff } from '../../src/formats/geotiff/read.ts';
import { CLASSIC_TIFF } from '../../src/formats/geotiff/tags.ts';
import { GeoTiffWriter, tileEncoder } from '../../src/formats/geotiff/write.ts';
import {
  alignedToWord,
  encodeDirectory,
  encodeHeader,
  HEADER_BYTES,
} from '../../src/formats/geotiff/write-directory.ts';

export const openBytes = (bytes) => openGeoTiff(memoryFile('dem.tif', bytes));

export const wholeBand = (tiff, band = 0) =>
  tiff.read(band, { column: 0, row: 0, width: tiff.grid.width, height: tiff.grid.height });

/** Compares large arrays quickly, and on failure shows the first difference. */
export function expectSameValues(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const at = actual.findIndex((value, i) => !Object.is(value, expected[i]));
  if (at >= 0) expect(actual[at], `value ${at}`).toBe(expected[at]);
}

export const cellsOf = ({ column = 0, row = 0, width, height }, valueAt) =>
  Float64Array.from({ length: width * height }, (_, i) => valueAt(column + (i % width), row + Math.floor(i / width)));

/** A GeoTIFF from our writer, with `valueAt(column, row, band)` in its cells. */
export async function tiffOf(layout, valueAt, bigFromBytes = undefined) {
  const parts = [];
  const file = {
    size: 0,
    append(bytes) {
      parts.push(bytes);
      this.size += bytes.length;
    },
    patch: (offset, bytes) => parts[0].set(bytes, offset),
  };
  const encode = await tileEncoder(layout);
  const writer = new GeoTiffWriter(file, layout, bigFromBytes);
  for (let index = 0; index < tileCount(layout.grid, layout.tileSize); index++) {
    const tile = tileAt(layout.grid, layout.tileSize, index);
    for (let band = 0; band < layout.bands; band++) {
      const values = cellsOf(tile, (column, row) => valueAt(column, row, band));
      writer.add(index, band, encode(values, tile));
    }
  }
  writer.finish();
  return new Uint8Array(Buffer.concat(parts));
}

/** A TIFF of one float32 strip, unless `tags` says otherwise. Each tag is a number, an array or text. */
export function handMadeTiff(tags, strip = new Uint8Array(4)) {
  const all = {
    ImageWidth: 1,
    ImageLength: 1,
    BitsPerSample: 32,
    SampleFormat: 3,
    PhotometricInterpretation: 1,
    StripOffsets: HEADER_BYTES,
    StripByteCounts: strip.byteLength,
    ...tags,
  };
  const fields = Object.entries(all).map(([tag, value]) => {
    if (typeof value === 'string') return [tag, 'ascii', Buffer.from(`${value}\0`)];
    return [tag, /^Model|Double/.test(tag) ? 'double' : tag === 'GeoKeyDirectory' ? 'short' : 'long', [value].flat()];
  });
  const offset = alignedToWord(HEADER_BYTES + strip.byteLength);
  const directory = encodeDirectory(CLASSIC_TIFF, offset, fields);
  const bytes = new Uint8Array(offset + directory.length);
  bytes.set(encodeHeader(CLASSIC_TIFF, offset));
  bytes.set(new Uint8Array(strip.buffer, strip.byteOffset, strip.byteLength), HEADER_BYTES);
  bytes.set(directory, offset);
  return bytes;
}
