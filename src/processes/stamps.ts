/** Round things that reach across tiles: fans, deltas, troughs, volcanoes. */
import type { Tile } from '../core/geometry/grid.ts';
import { columnsEast, type LandGrid, rowWidth } from './land.ts';
import { TILE_CELLS } from './process.ts';

export interface Stamp {
  /** Its middle, in cells from the world's corner. */
  readonly x: number;
  readonly y: number;
  readonly reachM: number;
}

export const placeOf = ({ width }: LandGrid, cell: number) => ({
  x: (cell % width) + 0.5,
  y: Math.floor(cell / width) + 0.5,
});

/** Each of the tiles, with the stamps that reach it. */
export function stampsByTile<Kind extends Stamp>(grid: LandGrid, tiles: readonly Tile[], stamps: readonly Kind[]) {
  const items = tiles.map((tile) => ({ tile, stamps: [] as Kind[] }));
  const rows = Array.from({ length: Math.ceil(grid.height / TILE_CELLS) }, (): typeof items => []);
  for (const item of items) rows[item.tile.row / TILE_CELLS].push(item);
  for (const stamp of stamps) {
    const down = stamp.reachM / grid.cellM + 1;
    const across = down / rowWidth(grid, stamp.y);
    for (let row = Math.max(0, Math.floor((stamp.y - down) / TILE_CELLS)); row * TILE_CELLS <= stamp.y + down; row++) {
      for (const { tile, stamps: own } of rows[row] ?? []) {
        if (Math.abs(columnsEast(grid, stamp.x, tile.column + tile.width / 2)) < across + tile.width / 2)
          own.push(stamp);
      }
    }
  }
  return items;
}

/** Visits the cells of a tile that a stamp reaches, with each one's place in the tile and its offset from the middle. */
export function forEachUnder(
  grid: LandGrid,
  tile: Tile,
  { x, y, reachM }: Stamp,
  visit: (at: number, eastM: number, southM: number) => void,
): void {
  const { cellM } = grid;
  const stepM = cellM * rowWidth(grid, y - 0.5);
  const nearest = tile.width / 2 + columnsEast(grid, tile.column + tile.width / 2, x);
  // On a narrow world a tile may be reached from both sides.
  const middles = grid.shape === 'flat' ? [nearest] : [nearest, nearest - grid.width, nearest + grid.width];
  const top = Math.max(tile.row, Math.ceil(y - 0.5 - reachM / cellM));
  for (let row = top; row < tile.row + tile.height && (row + 0.5 - y) * cellM < reachM; row++) {
    const southM = (row + 0.5 - y) * cellM;
    const half = Math.min(
      Math.sqrt(reachM * reachM - southM * southM) / stepM,
      grid.shape === 'flat' ? Infinity : grid.width / 2,
    );
    for (const middle of middles) {
      const last = Math.min(tile.width, middle + half - 0.5);
      for (let i = Math.max(0, Math.ceil(middle - half - 0.5)); i < last; i++) {
        visit((row - tile.row) * tile.width + i, (i + 0.5 - middle) * stepM, southM);
      }
    }
  }
}

/** Visits every cell of a tile, with its place in the tile and in the grid. */
export function forEachCell(grid: LandGrid, tile: Tile, visit: (at: number, cell: number) => void): void {
  for (let y = 0, at = 0; y < tile.height; y++) {
    const start = (tile.row + y) * grid.width + tile.column;
    for (let x = 0; x < tile.width; x++) visit(at++, start + x);
  }
}

/** Visits each row of a tile, with its span in the grid and its start in the tile. A loop within is faster than a visit to each cell. */
export function forEachRow(
  grid: LandGrid,
  tile: Tile,
  visit: (start: number, end: number, first: number) => void,
): void {
  for (let y = 0, start = tile.row * grid.width + tile.column; y < tile.height; y++, start += grid.width)
    visit(start, start + tile.width, y * tile.width);
}
