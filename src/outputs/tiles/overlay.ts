/** The overlay's marks, on their way into tiles. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { MarkRaster } from '../../painting/overlay/pieces.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';

export const NO_MARKS: MarkRaster = { width: 1, height: 1, marks: new Uint8Array(1) };

/** The mark under the centre of each cell of a tile. */
export function marksOn({ width, height, marks }: MarkRaster, grid: PlanetGrid, tile: Tile): Uint8Array {
  const pixelAt = (cell: number, cells: number, pixels: number) => Math.floor(((cell + 0.5) * pixels) / cells);
  const columns = Int32Array.from({ length: tile.width }, (_, x) => pixelAt(tile.column + x, grid.width, width));
  const out = new Uint8Array(tile.width * tile.height);
  for (let y = 0, at = 0, last = -1; y < tile.height; y++, at += tile.width) {
    const start = width * pixelAt(tile.row + y, grid.height, height);
    if (start === last) out.copyWithin(at, at - tile.width, at);
    else for (let x = 0; x < tile.width; x++) out[at + x] = marks[start + columns[x]];
    last = start;
  }
  return out;
}
