/**
 * Spreads values from scattered cells over all cells near them, with weights that fall as distance⁻⁴ (Shepard 1968).
 * The kernel is a sum of B-splines that double in width, so a pyramid gives it at a fixed cost for each cell (Farbman
 * et al. 2011). Its levels are lattices fixed to the raster, so any window gives the same values.
 */

import { byteLengthOf } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { power } from '../../core/math/power.ts';
import { CellCache } from '../cell-cache.ts';

/** Two numbers for each cell of a tile: a weight, and a value times that weight. Nothing stands for all zeros. */
export type Weighted = (tile: Tile) => Float64Array | undefined;

const BLOCK_CELLS = 64;
const REDUCE = [1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16];
/** For a node that the coarser level shares, and one between two of those. */
const EXPAND = [
  [1 / 8, 6 / 8, 1 / 8],
  [0, 1 / 2, 1 / 2],
];

function cached(level: number, make: Weighted): Weighted {
  // Small blocks on coarse levels keep the ground that is read close to the kernel's reach.
  const side = Math.max(4, BLOCK_CELLS >> level);
  const blocks = new CellCache(byteLengthOf, (_, i, j) =>
    make({ column: i * side, row: j * side, width: side, height: side }),
  );
  return ({ column, row, width, height }) => {
    let out: Float64Array | undefined;
    for (let top = Math.floor(row / side) * side; top < row + height; top += side) {
      for (let left = Math.floor(column / side) * side; left < column + width; left += side) {
        const block = blocks.get(0, left / side, top / side);
        if (!block) continue;
        out ??= new Float64Array(2 * width * height);
        const [first, end] = [Math.max(left, column), Math.min(left + side, column + width)];
        for (let line = Math.max(top, row); line < Math.min(top + side, row + height); line++) {
          const from = 2 * ((line - top) * side + first - left);
          out.set(block.subarray(from, from + 2 * (end - first)), 2 * ((line - row) * width + first - column));
        }
      }
    }
    return out;
  };
}

/** Filters each of so many rows to `count` nodes, and turns rows into columns, so that twice does both axes. */
function filtered(
  values: Float64Array,
  rows: number,
  count: number,
  tapsAt: (node: number) => [number, number[]],
): Float64Array {
  const out = new Float64Array(2 * rows * count);
  const stride = values.length / rows;
  for (let node = 0; node < count; node++) {
    const [first, taps] = tapsAt(node);
    for (let row = 0, to = 2 * node * rows; row < rows; row++, to += 2) {
      for (let tap = 0, from = row * stride + 2 * first; tap < taps.length; tap++, from += 2) {
        out[to] += taps[tap] * values[from];
        out[to + 1] += taps[tap] * values[from + 1];
      }
    }
  }
  return out;
}

function reduced(finer: Weighted, { column, row, width, height }: Tile): Float64Array | undefined {
  const values = finer({ column: 2 * column - 2, row: 2 * row - 2, width: 2 * width + 3, height: 2 * height + 3 });
  if (!values?.some((value) => value !== 0)) return undefined;
  const tapsAt = (node: number): [number, number[]] => [2 * node, REDUCE];
  return filtered(filtered(values, 2 * height + 3, width, tapsAt), width, height, tapsAt);
}

/** The tile starts on a node of the coarser level, and has even sides. */
function expanded(coarser: Weighted, { column, row, width, height }: Tile): Float64Array | undefined {
  const values = coarser({ column: column / 2 - 1, row: row / 2 - 1, width: width / 2 + 2, height: height / 2 + 2 });
  if (!values?.some((value) => value !== 0)) return undefined;
  const tapsAt = (node: number): [number, number[]] => [node >> 1, EXPAND[node & 1]];
  return filtered(filtered(values, height / 2 + 2, width, tapsAt), width, height, tapsAt);
}

/**
 * Nothing spreads further than 4 · 2^`levels` cells. Gives the sums on each level. Level k has a node on every 2^k-th
 * cell, lacks the splines that are narrower than that, and is 4^k times as large.
 */
export function spread(source: Weighted, levels: number): Weighted[] {
  const sums: Weighted[] = [];
  const from = (level: number, own: Weighted): Weighted => {
    const coarser =
      level < levels
        ? from(
            level + 1,
            cached(level + 1, (tile) => reduced(own, tile)),
          )
        : undefined;
    sums[level] = cached(level, (tile) => {
      const [near, far] = [own(tile), coarser && expanded(coarser, tile)];
      // A level's nodes are means over four times the area, so a quarter makes its kernel a sixteenth as high.
      return near || far
        ? ((near ?? far) as Float64Array).map((_, i) => (near?.[i] ?? 0) + (far?.[i] ?? 0) / 4)
        : undefined;
    });
    return sums[level];
  };
  from(0, cached(0, source));
  return sums;
}

/** The weight that the widest spline alone gives beside a straight line of cells, as a Gaussian of its variance. */
export const widestWeight = (levels: number): number => power(8, -levels) / Math.sqrt((2 * Math.PI * 2) / 3);
