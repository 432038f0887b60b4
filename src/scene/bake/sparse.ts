/** A map of a bake that is 0 over most of the world, so that most batches need not read it. */
import type { Tile } from '../../core/geometry/grid.ts';
import { wrap } from '../../core/math/curves.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { CellCache } from '../../terrain/cell-cache.ts';
import type { RasterSampler } from '../../terrain/raster/sampler.ts';
import type { Samples } from '../../terrain/samples.ts';
import { BLANK, type Sheet, sampled } from './sheet.ts';

export const BLOCK_CELLS = 64;
/** A batch that is spread over more blocks is simply read. */
const MOST_BLOCKS = 64;

export class SparseMap {
  private readonly blocks: CellCache<Float32Array>;
  readonly sampler: RasterSampler;

  /** `read` gives a tile that lies within the grid, or nothing if it is all 0. */
  constructor(
    private readonly sheet: Sheet,
    private readonly grid: PlanetGrid,
    read: (tile: Tile) => ArrayLike<number> | undefined,
  ) {
    const make = (tile: Tile) => {
      const values = read(tile);
      const block = values && new Float32Array(values);
      return block?.some(Boolean) ? block : BLANK;
    };
    const kept = sheet.kept(BLOCK_CELLS, make, grid);
    this.blocks = kept.blocks;
    this.sampler = sheet.sampler('bilinear', kept.read, grid);
  }

  /** In kernel memory, or undefined if it is 0 at every sample. */
  at(samples: Samples): Float64Array | undefined {
    return this.isBlank(samples) ? undefined : sampled(this.sampler, samples);
  }

  private isBlank({ window }: Samples): boolean {
    const { sheet, grid } = this;
    const [across, down] = [grid.width / sheet.grid.width, sheet.grid.cellM / grid.cellM];
    const left = sheet.columnAt(window.minX) * across;
    const width = ((window.maxX - window.minX) / (sheet.xAt(1) - sheet.xAt(0))) * across;
    const blocksOver = (first: number, last: number, count: number, wraps: boolean) => {
      const found = new Set<number>();
      for (let cell = Math.floor(first) - 1; cell <= last + 1; cell++)
        found.add(Math.floor((wraps ? wrap(cell, count) : Math.max(0, Math.min(count - 1, cell))) / BLOCK_CELLS));
      return [...found];
    };
    const [top, bottom] = [sheet.rowAt(window.maxY) * down, sheet.rowAt(window.minY) * down];
    if ((width + BLOCK_CELLS) * (bottom - top + BLOCK_CELLS) > MOST_BLOCKS * BLOCK_CELLS ** 2) return false;
    const columns = blocksOver(left, left + width, grid.width, sheet.wraps);
    return blocksOver(top, bottom, grid.height, false).every((j) =>
      columns.every((i) => this.blocks.get(0, i, j) === BLANK),
    );
  }
}
