import { kernels, scratch } from '../../kernels/memory.ts';
import type { CellCache } from '../cell-cache.ts';
import { APRON, BLOCK, STRIDE } from './blocks.ts';

/** Beyond so many cells for each place, copying them costs more than the kernel saves. */
const MOST_CELLS_PER_PLACE = 8;

/**
 * Cubic convolution at places that lie close together, given in cells from the first cell's centre, and NaN off the
 * raster. They lie in kernel memory. Returns false, and does nothing, if they are spread too thin.
 */
export function resampleScattered(
  blocks: CellCache<Float64Array>,
  columns: Float64Array,
  rows: Float64Array,
  out: Float64Array,
): boolean {
  const [[left, right], [top, bottom]] = [cellsRead(columns), cellsRead(rows)];
  if (left > right) {
    out.fill(Number.NaN);
    return true;
  }
  const [width, height] = [right - left, bottom - top];
  if (width * height > MOST_CELLS_PER_PLACE * out.length) return false;
  const patch = scratch.array(Float64Array, width * height);
  const blockOf = (cell: number) => Math.max(0, Math.floor(cell / BLOCK));
  for (let j = blockOf(top + 1); j <= blockOf(bottom - 3); j++) {
    for (let i = blockOf(left + 1); i <= blockOf(right - 3); i++) {
      const block = blocks.get(0, i, j);
      const [column, row] = [i * BLOCK - APRON, j * BLOCK - APRON];
      const [first, end] = [Math.max(left, column), Math.min(right, column + STRIDE)];
      for (let line = Math.max(top, row); line < Math.min(bottom, row + STRIDE); line++) {
        const from = (line - row) * STRIDE - column;
        patch.set(block.subarray(from + first, from + end), (line - top) * width + first - left);
      }
    }
  }
  const address = scratch.addressOf(out);
  kernels.resampleAt(patch.byteOffset, left, top, width, columns.byteOffset, rows.byteOffset, out.length, address);
  scratch.copyBack(address, out);
  return true;
}

/** The first cell that any place reads, and one past the last. */
function cellsRead(places: Float64Array): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < places.length; i++) {
    if (places[i] < low) low = places[i];
    if (places[i] > high) high = places[i];
  }
  return [Math.floor(low) - 1, Math.floor(high) + 3];
}
