/** A map of a bake that is 0 over most of the world, so that most batches need not read it. */
import type { Tile } from '../../core/geometry/grid.ts';
import { clamp, wrap } from '../../core/math/curves.ts';
import { Reader } from '../../layers/refine/reading.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { CellCache } from '../../terrain/cell-cache.ts';
import type { Samples } from '../../terrain/samples.ts';
import { BLANK, type Sheet, type TileReader } from './sheet.ts';

export const BLOCK_CELLS = 64;
/** A batch that is spread over more blocks is simply read. */
const MOST_BLOCKS = 64;
const SPLINE_CELLS = 2;

export class SparseMap {
  private readonly read: TileReader;
  private readonly blocks: CellCache<Float32Array>;
  private readonly reader: Reader;

  /** `read` gives a tile that lies within the grid, or nothing if it is all 0. No value lies outside `range`. */
  constructor(
    private readonly sheet: Sheet,
    private readonly grid: PlanetGrid,
    read: (tile: Tile) => ArrayLike<number> | undefined,
    private readonly range: readonly [least: number, most: number] = [0, 1],
  ) {
    const kept = sheet.kept(BLOCK_CELLS, (tile) => blockOf(read(tile)), grid);
    this.blocks = kept.blocks;
    this.read = kept.read;
    const [left, stepX, , top, , stepY] = sheet.fitted(grid).transform;
    const [columnOf, rowOf] = [(x: number) => (x - left) / stepX, (y: number) => (y - top) / stepY];
    this.reader = new Reader(
      {
        locate({ coordinates: { x, y } }, i, out) {
          out[0] = 0;
          out[1] = columnOf(x[i]);
          out[2] = rowOf(y[i]);
        },
        axesOf: ({ xs, ys }) => ({ xs: xs.map(columnOf), ys: ys.map(rowOf) }),
      },
      { scratch: sheet.body.scratch, read: (_face, tile) => this.inKernelMemory(tile) },
    );
  }

  /** In kernel memory, or undefined if it is 0 at every sample. Straight lines between cells would show as creases. */
  at(samples: Samples): Float64Array | undefined {
    if (this.isBlank(samples)) return undefined;
    if (samples.count === 1) {
      const { scratch } = samples;
      const value = clamp(this.reader.atLone(samples), this.range[0], this.range[1]);
      const lone = scratch.numbersAt(scratch.reserve(8), 1);
      lone[0] = value;
      return lone;
    }
    const values = this.reader.at(samples);
    samples.scratch.kernels.holdWithin({ values, count: values.length, least: this.range[0], most: this.range[1] });
    return values;
  }

  isBlank({ window }: Samples): boolean {
    const { sheet, grid } = this;
    const across = grid.width / sheet.grid.width;
    const down = sheet.grid.cellM / grid.cellM;
    const left = sheet.columnAt(window.minX) * across;
    const width = ((window.maxX - window.minX) / (sheet.xAt(1) - sheet.xAt(0))) * across;
    const top = sheet.rowAt(window.maxY) * down;
    const bottom = sheet.rowAt(window.minY) * down;
    if ((width + BLOCK_CELLS) * (bottom - top + BLOCK_CELLS) > MOST_BLOCKS * BLOCK_CELLS ** 2) return false;
    const i = onlyBlockOver(left, left + width, grid.width);
    const j = onlyBlockOver(top, bottom, grid.height);
    if (i >= 0 && j >= 0) return this.blocks.get(0, i, j) === BLANK;
    const columns = blocksOver(left, left + width, grid.width, sheet.wraps);
    return blocksOver(top, bottom, grid.height, false).every((j) =>
      columns.every((i) => this.blocks.get(0, i, j) === BLANK),
    );
  }

  private inKernelMemory(tile: Tile): Float64Array {
    const values = this.sheet.body.scratch.array(Float64Array, tile.width * tile.height);
    values.set(this.read(tile));
    return values;
  }
}

function blockOf(values: ArrayLike<number> | undefined): Float32Array {
  for (let i = 0; values && i < values.length; i++) if (values[i]) return new Float32Array(values);
  return BLANK;
}

/** The block along one axis that places from the first to the last read, or −1 if it takes more to say. */
function onlyBlockOver(first: number, last: number, count: number): number {
  const block = Math.floor((first - SPLINE_CELLS) / BLOCK_CELLS);
  return last + SPLINE_CELLS < Math.min(count, (block + 1) * BLOCK_CELLS) ? block : -1;
}

/** The blocks along one axis that places from the first to the last read. */
function blocksOver(first: number, last: number, count: number, wraps: boolean): number[] {
  const found: number[] = [];
  for (let cell = Math.floor(first) - SPLINE_CELLS; cell <= last + SPLINE_CELLS; cell++) {
    const block = Math.floor((wraps ? wrap(cell, count) : Math.max(0, Math.min(count - 1, cell))) / BLOCK_CELLS);
    if (block !== found[found.length - 1]) found.push(block);
  }
  return found;
}
