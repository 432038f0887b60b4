/** Cubic convolution at places that lie close together, though not along a raster's rows. */
import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { CellCache } from '../cell-cache.ts';
import { APRON, BLOCK, STRIDE } from './blocks.ts';
import { SNAP } from './stencil.ts';

/** Beyond so many cells for each place, copying them costs more than the kernel saves. */
const MOST_CELLS_PER_PLACE = 8;

/** One of a raster's axes, in its own coordinates. */
interface Axis {
  readonly origin: number;
  readonly step: number;
  readonly cells: number;
  /** For longitudes: they are first brought within a turn east of `west`. A raster that rings the body has no edge. */
  readonly turn?: { readonly west: number; readonly period: number; readonly isRing: boolean };
}

/** Places along an axis, in cells from the first cell's centre, and NaN off the raster; and the extremes of the rest. */
interface Along {
  readonly places: Float64Array;
  readonly low: number;
  readonly high: number;
}

export function placedAlong(scratch: KernelMemory, { origin, step, cells, turn }: Axis, values: Float64Array): Along {
  const [places, range] = [scratch.array(Float64Array, values.length), scratch.array(Float64Array, 2)];
  const [from, slack] = [scratch.addressOf(values), turn?.isRing ? 1 : SNAP];
  const [west, period] = turn ? [turn.west, turn.period] : [0, 0];
  scratch.kernels.placeInCells({
    values: from,
    count: values.length,
    west,
    period,
    origin,
    step,
    cells,
    slack,
    out: places,
    range,
  });
  return { places, low: range[0], high: range[1] };
}

/** Returns whether it gave every place on the raster its value: not if they are spread too thin, or meet a void. */
export function resampleScattered(
  scratch: KernelMemory,
  blocks: CellCache<Float64Array>,
  across: Along,
  down: Along,
  out: Float64Array,
) {
  if (across.low > across.high || down.low > down.high) {
    out.fill(Number.NaN);
    return true;
  }
  const [left, top] = [Math.floor(across.low + SNAP) - 1, Math.floor(down.low + SNAP) - 1];
  const [right, bottom] = [Math.floor(across.high + SNAP) + 3, Math.floor(down.high + SNAP) + 3];
  const [width, height] = [right - left, bottom - top];
  if (width * height > MOST_CELLS_PER_PLACE * out.length) {
    out.fill(Number.NaN);
    return false;
  }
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
  const [columns, rows, address] = [across.places.byteOffset, down.places.byteOffset, scratch.addressOf(out)];
  const metVoid = scratch.kernels.resampleAt({
    patch,
    left,
    top,
    stride: width,
    columns,
    rows,
    count: out.length,
    out: address,
  });
  scratch.copyBack(address, out);
  return !metVoid;
}
