import { byteLengthOf } from '../../core/cache.ts';
import { CellCache } from '../cell-cache.ts';
import { type Cells, readAround } from './cells.ts';

/** Cells along a block's side. */
export const BLOCK = 128;
/** Cells beyond a block on every side, so that any sample in it finds its sixteen there. */
export const APRON = 2;
export const STRIDE = BLOCK + 2 * APRON;

/**
 * A raster in square blocks with aprons, in a bounded cache. Past the raster's edge an apron repeats the last cell or,
 * with `extrapolate`, carries its slope on, so that a smooth interpolation does not flatten there.
 */
export function paddedBlocks(cells: Cells, extrapolate: boolean): CellCache<Float64Array> {
  const continueFrom = (block: Float64Array, edge: number, outward: number, room: number) => {
    const slope = extrapolate ? block[edge] - block[edge - outward] || 0 : 0;
    for (let step = 1; step <= Math.min(APRON, room); step++) block[edge + step * outward] = block[edge] + step * slope;
  };
  const make = (_face: number, i: number, j: number): Float64Array => {
    const [column, row] = [i * BLOCK - APRON, j * BLOCK - APRON];
    const block = readAround(cells, { column, row, width: STRIDE, height: STRIDE });
    const [lastColumn, lastRow] = [cells.width - 1 - column, cells.height - 1 - row];
    for (let line = 0; line < STRIDE && !cells.period; line++) {
      if (i === 0) continueFrom(block, line * STRIDE + APRON, -1, APRON);
      continueFrom(block, line * STRIDE + lastColumn, 1, STRIDE - 1 - lastColumn);
    }
    for (let line = 0; line < STRIDE; line++) {
      if (j === 0) continueFrom(block, APRON * STRIDE + line, -STRIDE, APRON);
      continueFrom(block, lastRow * STRIDE + line, STRIDE, STRIDE - 1 - lastRow);
    }
    return block;
  };
  return new CellCache(byteLengthOf, make);
}
