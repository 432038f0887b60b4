import { Latest } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { clamp, lerp, wrap } from '../../core/math/curves.ts';
import type { MarkRaster } from '../../painting/overlay/pieces.ts';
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
  const lines = new Latest<number, Float32Array | null>(2);
  const lineAt = (y: number) => {
    const known = lines.get(y);
    return known === undefined
      ? lines.set(y, sharesAlong(marks.subarray(y * width, (y + 1) * width), index, xs))
      : known;
  };
  const [levels, none] = [new Uint8Array(tile.width * tile.height), new Float32Array(tile.width)];
  for (let row = 0; row < tile.height; row++) {
    const y = clamp(-(sheet.origin[1] + northOf(sheet, tile.row + row)) / pixelM - 0.5, 0, height - 1);
    const [above, below] = [lineAt(Math.floor(y)), lineAt(Math.ceil(y))];
    if (above || below) blend(above ?? none, below ?? none, y % 1, levels.subarray(row * tile.width));
  }
  return levels;
}

/** A mark's share at some places along a row of pixels. Null if it has none at any. */
function sharesAlong(marks: Uint8Array, index: number, xs: Float64Array): Float32Array | null {
  let shares: Float32Array | null = null;
  for (let i = 0; i < xs.length; i++) {
    const x = xs[i] | 0;
    const share = lerp(+(marks[x] === index), +(marks[x + 1 < marks.length ? x + 1 : 0] === index), xs[i] - x);
    if (share === 0) continue;
    shares ??= new Float32Array(xs.length);
    shares[i] = share;
  }
  return shares;
}

function blend(above: Float32Array, below: Float32Array, share: number, levels: Uint8Array): void {
  for (let i = 0; i < above.length; i++) levels[i] = 255 * lerp(above[i], below[i], share) + 0.5;
}
