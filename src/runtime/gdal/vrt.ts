/** What a VRT's own text says that GDAL does not pass on. */
import type { Tile } from '../../core/geometry/grid.ts';

/** Whether it changes its sources' values, which are then no longer in their unit. */
export const changesValues = (xml: string): boolean => /<(ScaleRatio|LUT|Exponent|PixelFunctionType)\b/.test(xml);

/** Where each source of a mosaic lies, in cells. Undefined unless all say. */
export function placesOfSources(xml: string): Tile[] | undefined {
  const places = Array.from(xml.matchAll(/<DstRect\s[^>]*/g), ([rectangle]) => {
    const [column, row, width, height] = ['xOff', 'yOff', 'xSize', 'ySize'].map((name) =>
      Number(new RegExp(`${name}\\s*=\\s*["']([^"']*)`).exec(rectangle)?.[1]),
    );
    return { column, row, width, height };
  });
  return places.length === xml.match(/<\w+Source[\s>]/g)?.length ? places : undefined;
}

/** Between a mosaic's sources GDAL gives 0, which would be ground at sea level. */
export function blankGaps(values: Float32Array | Float64Array, tile: Tile, sources: readonly Tile[]): void {
  const covered = new Uint8Array(values.length);
  for (const { column, row, width, height } of sources) {
    const left = Math.max(0, Math.floor(column - tile.column));
    const right = Math.min(tile.width, Math.ceil(column + width - tile.column));
    const bottom = left < right ? Math.min(tile.height, row + height - tile.row) : 0;
    for (let y = Math.max(0, Math.floor(row - tile.row)); y < bottom; y++)
      covered.fill(1, y * tile.width + left, y * tile.width + right);
  }
  for (let at = covered.indexOf(0); at >= 0; at = covered.indexOf(0, at + 1)) values[at] = Number.NaN;
}
