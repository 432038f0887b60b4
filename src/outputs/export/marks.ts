import type { Tile } from '../../core/geometry/grid.ts';
import { clamp, lerp, wrap } from '../../core/math/curves.ts';
import type { MarkRaster } from '../tiles/overlay.ts';
import { eastOf, northOf, type Sheet } from './sheet.ts';

/** One mark of an overlay. */
export interface Mark {
  readonly raster: MarkRaster;
  readonly index: number;
  readonly pixelM: number;
}

/** A mark's share of each sample. Between the centres of painted pixels it is a straight line. */
export function markLevels(
  { raster: { width, height, marks }, index, pixelM }: Mark,
  sheet: Sheet,
  tile: Tile,
): Uint8Array {
  const xs = Float64Array.from({ length: tile.width }, (_, column) =>
    wrap((sheet.origin[0] + eastOf(sheet, tile.column + column)) / pixelM - 0.5, width),
  );
  const shares = new Float32Array(width + 1);
  const levels = new Uint8Array(tile.width * tile.height);
  for (let row = 0, at = 0; row < tile.height; row++) {
    const y = clamp(-(sheet.origin[1] + northOf(sheet, tile.row + row)) / pixelM - 0.5, 0, height - 1);
    const [above, below] = [Math.floor(y) * width, Math.ceil(y) * width];
    for (let x = 0; x < width; x++)
      shares[x] = lerp(+(marks[above + x] === index), +(marks[below + x] === index), y % 1);
    shares[width] = shares[0];
    for (let i = 0; i < xs.length; i++) {
      const x = xs[i] | 0;
      levels[at++] = 255 * lerp(shares[x], shares[x + 1], xs[i] - x) + 0.5;
    }
  }
  return levels;
}
