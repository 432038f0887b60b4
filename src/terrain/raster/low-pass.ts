import { byteLengthOf } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { wrap } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { CellCache } from '../cell-cache.ts';
import { type Cells, readAround } from './cells.ts';

/** The Gaussian's reach, in standard deviations. */
const REACH = 4;
/** Cells are pooled for as long as a standard deviation spans this many pools, so cost does not grow with it. */
const POOLS_PER_SIGMA = 6;
const BLOCK = 32;

const poolSide = (sigmaCells: number): number =>
  power(2, Math.max(0, Math.floor(Math.log2(sigmaCells / POOLS_PER_SIGMA))));

/** The weights that one cell gives to a run of pools along an axis. */
interface Taps {
  first: number;
  weights: Float64Array;
}

function gaussianTaps(cell: number, sigmaCells: number, side: number, pools: [number, number]): Taps {
  // Pooling has already blurred by the variance of a box.
  const sigma = Math.sqrt(sigmaCells ** 2 - (side * side - 1) / 12) / side;
  const centre = (cell + 0.5) / side - 0.5;
  const first = Math.max(pools[0], Math.ceil(centre - REACH * sigma));
  const last = Math.min(pools[1], Math.floor(centre + REACH * sigma));
  const weights = new Float64Array(last - first + 1).map((_, i) =>
    Math.exp(-0.5 * ((first + i - centre) / sigma) ** 2),
  );
  return { first, weights };
}

/**
 * A raster blurred by a Gaussian. Voids and the outside carry no weight (normalised convolution: Knutsson and Westin
 * 1993), and voids stay void.
 */
export class LowPass implements Cells {
  readonly width: number;
  readonly height: number;
  readonly period: number | undefined;
  private readonly poolWidth: number;
  private readonly poolHeight: number;
  private readonly sigmaRows: number;
  /** For each pool of a block, the sum of its values and their number. */
  private readonly pools: CellCache<Float64Array>;

  constructor(
    private readonly source: Cells,
    sigmaRows: number,
    /** By row, because columns narrow toward a pole. */
    private readonly sigmaColumnsAt: (row: number) => number,
    leastSigmaColumns: number,
  ) {
    ({ width: this.width, height: this.height, period: this.period } = source);
    // Far wider than the raster, any Gaussian gives its mean.
    this.sigmaRows = Math.min(sigmaRows, 100 * this.height);
    this.poolWidth = poolSide(Math.min(leastSigmaColumns, this.width));
    this.poolHeight = poolSide(Math.min(sigmaRows, this.height));
    this.pools = new CellCache(byteLengthOf, (_, i, j) => this.pool(i, j));
  }

  read(tile: Tile): Float64Array {
    const out = this.source.read(tile);
    const poolRows: [number, number] = [0, Math.ceil(this.height / this.poolHeight) - 1];
    const blurredRows = new Map<number, Float64Array>();
    const columnTaps = new Map<number, Taps[]>();
    const sums = new Float64Array(2 * tile.width);
    for (let row = 0; row < tile.height; row++) {
      const { first, weights } = gaussianTaps(tile.row + row, this.sigmaRows, this.poolHeight, poolRows);
      sums.fill(0);
      weights.forEach((weight, tap) => {
        const blurred = blurredRows.get(first + tap) ?? this.blurAcross(first + tap, tile, columnTaps);
        blurredRows.set(first + tap, blurred);
        for (let i = 0; i < sums.length; i++) sums[i] += weight * blurred[i];
      });
      for (let column = 0, at = row * tile.width; column < tile.width; column++, at++) {
        if (!Number.isNaN(out[at])) out[at] = sums[2 * column] / sums[2 * column + 1];
      }
    }
    return out;
  }

  /** One row of pools, blurred along itself and read at the tile's columns: a sum and a weight for each. */
  private blurAcross(poolRow: number, { column, width }: Tile, known: Map<number, Taps[]>): Float64Array {
    const middleRow = Math.min((poolRow + 0.5) * this.poolHeight, this.height - 0.5);
    const sigma = Math.min(this.sigmaColumnsAt(middleRow), this.period ? this.period / 2 : 100 * this.width);
    const limits: [number, number] = this.period
      ? [-Infinity, Infinity]
      : [0, Math.ceil(this.width / this.poolWidth) - 1];
    const taps =
      known.get(sigma) ??
      Array.from({ length: width }, (_, i) => gaussianTaps(column + i, sigma, this.poolWidth, limits));
    known.clear();
    known.set(sigma, taps);

    const start = taps[0].first;
    const line = new Float64Array(2 * (taps[width - 1].first + taps[width - 1].weights.length - start));
    for (let i = 0; i < line.length / 2; i++) {
      const block = this.pools.get(0, Math.floor((start + i) / BLOCK), Math.floor(poolRow / BLOCK));
      const at = 2 * ((poolRow % BLOCK) * BLOCK + wrap(start + i, BLOCK));
      line[2 * i] = block[at];
      line[2 * i + 1] = block[at + 1];
    }
    const blurred = new Float64Array(2 * width);
    taps.forEach(({ first, weights }, i) => {
      let [sum, weight, whole] = [0, 0, 0];
      for (let tap = 0, at = 2 * (first - start); tap < weights.length; tap++, at += 2) {
        sum += weights[tap] * line[at];
        weight += weights[tap] * line[at + 1];
        whole += weights[tap];
      }
      // Rows of different widths must weigh alike.
      blurred[2 * i] = sum / whole;
      blurred[2 * i + 1] = weight / whole;
    });
    return blurred;
  }

  private pool(blockI: number, blockJ: number): Float64Array {
    const { poolWidth, poolHeight } = this;
    const block = new Float64Array(2 * BLOCK * BLOCK);
    const width = BLOCK * poolWidth;
    const top = blockJ * BLOCK * poolHeight;
    const bottom = Math.min(top + BLOCK * poolHeight, this.height);
    for (let row = top; row < bottom; row += BLOCK) {
      const values = readAround(this.source, { column: blockI * width, row, width, height: BLOCK });
      for (let i = 0; i < values.length; i++) {
        if (Number.isNaN(values[i])) continue;
        const poolRow = Math.floor((row - top + Math.floor(i / width)) / poolHeight);
        const at = 2 * (poolRow * BLOCK + Math.floor((i % width) / poolWidth));
        block[at] += values[i];
        block[at + 1]++;
      }
    }
    return block;
  }
}
