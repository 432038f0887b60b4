/** Reads back the 16-bit grey PNGs that `png.ts` writes. Other pictures go through GDAL. */
import type { Inflate } from './geotiff/zlib.ts';

const [HEADER_BYTES, FILTER_UP] = [8, 2];

/** The levels, row by row, or undefined if the file is not such a PNG of this size. */
export function readGrey16(file: Uint8Array, { width, height }: { width: number; height: number }, inflate: Inflate) {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const packed = new Uint8Array(file.length);
  let size = 0;
  for (let at = HEADER_BYTES; at + 12 <= file.length; at += 12 + view.getUint32(at)) {
    if (String.fromCharCode(...file.subarray(at + 4, at + 8)) !== 'IDAT') continue;
    const data = file.subarray(at + 8, at + 8 + view.getUint32(at));
    packed.set(data, size);
    size += data.length;
  }
  const stride = 2 * width + 1;
  let lines: Uint8Array;
  try {
    lines = inflate(packed.subarray(0, size), stride * height);
  } catch {
    return undefined;
  }
  if (lines.length !== stride * height) return undefined;
  const levels = new Uint16Array(width * height);
  for (let y = 0, out = 0; y < height; y++) {
    const filter = lines[y * stride];
    if (filter !== 0 && filter !== FILTER_UP) return undefined;
    for (let at = y * stride + 1; at < (y + 1) * stride; at += 2) {
      const above = filter === FILTER_UP && y > 0 ? levels[out - width] : 0;
      levels[out++] = ((lines[at] + (above >> 8)) << 8) | ((lines[at + 1] + above) & 255);
    }
  }
  return levels;
}
