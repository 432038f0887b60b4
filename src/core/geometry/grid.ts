/**
 * From a position in cells to surface coordinates, in GDAL's order:
 * x = t[0] + column·t[1] + row·t[2] and y = t[3] + column·t[4] + row·t[5], with (0, 0) the first cell's outer corner.
 */
export type GeoTransform = readonly [number, number, number, number, number, number];

/** A raster's cells. Values are samples at cell centres, row by row. */
export interface Grid {
  readonly width: number;
  readonly height: number;
  readonly transform: GeoTransform;
}

/** A rectangle of a grid's cells. */
export interface Tile {
  readonly column: number;
  readonly row: number;
  readonly width: number;
  readonly height: number;
}

/** A rectangle in surface coordinates: metres on a plane, degrees of longitude and latitude on a whole body. */
export interface Window {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
}

export const isRotated = ({ transform }: Grid): boolean => transform[2] !== 0 || transform[4] !== 0;

export const xAt = ({ transform: t }: Grid, column: number, row: number): number => t[0] + column * t[1] + row * t[2];
export const yAt = ({ transform: t }: Grid, column: number, row: number): number => t[3] + column * t[4] + row * t[5];

/** The inverse of `xAt` and `yAt`. */
export function columnAndRowOf({ transform: t }: Grid, x: number, y: number): [number, number] {
  const area = t[1] * t[5] - t[2] * t[4];
  return [((x - t[0]) * t[5] - (y - t[3]) * t[2]) / area, ((y - t[3]) * t[1] - (x - t[0]) * t[4]) / area];
}

export const middleOf = (grid: Grid): [number, number] => [
  xAt(grid, grid.width / 2, grid.height / 2),
  yAt(grid, grid.width / 2, grid.height / 2),
];

/** The lengths of a step of one column and of one row, in surface units. */
export const cellSides = ({ transform: t }: Grid): [number, number] => [Math.hypot(t[1], t[4]), Math.hypot(t[2], t[5])];

/** The smallest window that holds a grid, out to its cells' edges. */
export function windowOf(grid: Grid): Window {
  const columns = [0, grid.width, 0, grid.width];
  const rows = [0, 0, grid.height, grid.height];
  const xs = columns.map((column, corner) => xAt(grid, column, rows[corner]));
  const ys = columns.map((column, corner) => yAt(grid, column, rows[corner]));
  return { minX: Math.min(...xs), minY: Math.min(...ys), maxX: Math.max(...xs), maxY: Math.max(...ys) };
}

/** The cells that two tiles share. With none, its width or height is 0. */
export function overlapOf(one: Tile, other: Tile): Tile {
  const [column, row] = [Math.max(one.column, other.column), Math.max(one.row, other.row)];
  const width = Math.min(one.column + one.width, other.column + other.width) - column;
  const height = Math.min(one.row + one.height, other.row + other.height) - row;
  return { column, row, width: Math.max(0, width), height: Math.max(0, height) };
}

/** The part of a tile that lies on a grid. */
export const clippedTo = (tile: Tile, { width, height }: { width: number; height: number }): Tile =>
  overlapOf(tile, { column: 0, row: 0, width, height });

/** A tile with so many more cells on each side. */
export const grownBy = ({ column, row, width, height }: Tile, cells: number): Tile => ({
  column: column - cells,
  row: row - cells,
  width: width + 2 * cells,
  height: height + 2 * cells,
});

export const tileCount = ({ width, height }: { width: number; height: number }, side: number): number =>
  Math.ceil(width / side) * Math.ceil(height / side);

/** One of the square tiles that cover a grid, counted row by row. Those at the far edges are cut short. */
export function tileAt({ width, height }: { width: number; height: number }, side: number, index: number): Tile {
  const across = Math.ceil(width / side);
  const column = (index % across) * side;
  const row = Math.floor(index / across) * side;
  return { column, row, width: Math.min(side, width - column), height: Math.min(side, height - row) };
}

type Values = Uint8Array | Float32Array | Float64Array;

/** Copies the cells that two tiles share, or only those of them that lie in `part`. */
export function copyShared(from: Values, fromTile: Tile, to: Values, toTile: Tile, part = toTile): void {
  const tiles = [fromTile, toTile, part];
  const left = Math.max(...tiles.map(({ column }) => column));
  const width = Math.min(...tiles.map((tile) => tile.column + tile.width)) - left;
  const bottom = Math.min(...tiles.map(({ row, height }) => row + height));
  for (let row = Math.max(fromTile.row, toTile.row, part.row); row < bottom && width > 0; row++) {
    const start = (row - fromTile.row) * fromTile.width + left - fromTile.column;
    to.set(from.subarray(start, start + width), (row - toTile.row) * toTile.width + left - toTile.column);
  }
}
