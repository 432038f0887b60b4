import type { Tile } from '../../core/geometry/grid.ts';
import { wrap } from '../../core/math/curves.ts';

/** A raster's values in metres, with NaN for no data. */
export interface Cells {
  readonly width: number;
  readonly height: number;
  /** The number of columns after which the raster repeats, if it rings a body. */
  readonly period: number | undefined;
  /** The tile must lie inside the raster. */
  read(tile: Tile): Float64Array;
}

/** Any rectangle of cells. Columns wrap if the raster does; all else outside it is NaN. */
export function readAround(cells: Cells, { column, row, width, height }: Tile): Float64Array {
  const out = new Float64Array(width * height).fill(Number.NaN);
  const firstRow = Math.max(row, 0);
  const rows = Math.min(row + height, cells.height) - firstRow;
  const end = cells.period ? column + width : Math.min(column + width, cells.width);
  for (let at = cells.period ? column : Math.max(column, 0); at < end && rows > 0; ) {
    const source = cells.period ? wrap(at, cells.period) : at;
    const run = Math.min(end - at, (cells.period ?? cells.width) - source);
    const values = cells.read({ column: source, row: firstRow, width: run, height: rows });
    for (let j = 0; j < rows; j++) {
      out.set(values.subarray(j * run, (j + 1) * run), (firstRow - row + j) * width + at - column);
    }
    at += run;
  }
  return out;
}
