/** A bake's rasters at coarser spacings, so that a far view neither aliases nor holds every cell. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { Resampling } from '../../terrain/raster/interpolation.ts';
import type { RasterSampler } from '../../terrain/raster/sampler.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Sheet, TileReader } from './sheet.ts';

/** What stands for several cells: their mean, the largest, or the one in their middle. */
export type Pooling = 'mean' | 'most' | 'middle';

/** The first coarse level has cells of so many of the bake's, and each after it twice the last. */
export const FIRST_FACTOR = 4;
const BLOCK_CELLS = 64;
const MOST_HELD_CELLS = 2 ** 21;

/** Gives a block of the first coarse level, if that has been stored. */
export type StoredLevel = (block: Tile) => Float32Array | undefined;

interface Level {
  readonly grid: PlanetGrid;
  readonly read: TileReader;
  readonly sampler: RasterSampler;
}

export class Levels {
  private readonly levels: Level[];

  constructor(
    private readonly sheet: Sheet,
    read: TileReader,
    private readonly method: Resampling,
    private readonly pooling: Pooling,
    private readonly stored?: StoredLevel,
  ) {
    this.levels = [{ grid: sheet.grid, read, sampler: sheet.sampler(method, read) }];
  }

  /** The coarsest level whose cells are no wider than a spacing. */
  at(spacingM: number): Level {
    const { levels, sheet } = this;
    const { width, height, cellM } = sheet.grid;
    const cells = Math.min(spacingM / cellM, width, height);
    const index = Math.max(0, Math.floor(Math.log2(cells / FIRST_FACTOR) + 1e-6) + 1);
    while (levels.length <= index)
      levels.push(this.above(levels[levels.length - 1], levels.length > 1 ? 2 : FIRST_FACTOR));
    return levels[index];
  }

  sample(samples: Samples, out: Float64Array): void {
    this.at(samples.spacingM).sampler.sample(samples, out);
  }

  private above(finer: Level, factor: number): Level {
    const { sheet } = this;
    const [width, height] = [finer.grid.width, finer.grid.height].map((cells) => Math.ceil(cells / factor));
    const grid = { width, height, cellM: (finer.grid.height * finer.grid.cellM) / height };
    const stored = factor === FIRST_FACTOR ? this.stored : undefined;
    // The cells that a block is pooled from would push it out of the thread's cache, so small levels are held here.
    const held = width * height <= MOST_HELD_CELLS ? new Map<number, Float32Array>() : undefined;
    const make = (block: Tile) => {
      const key = block.row * width + block.column;
      const values = held?.get(key) ?? stored?.(block) ?? pooled(finer, grid, block, this.pooling);
      held?.set(key, values);
      return values;
    };
    const { read } = sheet.kept(BLOCK_CELLS, make, grid);
    return { grid, read, sampler: sheet.sampler(this.method, read, grid) };
  }
}

function pooled(finer: Level, grid: PlanetGrid, tile: Tile, pooling: Pooling): Float32Array {
  const edges = (first: number, count: number, ratio: number) =>
    Int32Array.from({ length: count + 1 }, (_, i) => Math.round((first + i) * ratio));
  const xs = edges(tile.column, tile.width, finer.grid.width / grid.width);
  const ys = edges(tile.row, tile.height, finer.grid.height / grid.height);
  const stride = xs[tile.width] - xs[0];
  const values = finer.read({ column: xs[0], row: ys[0], width: stride, height: ys[tile.height] - ys[0] });
  const out = new Float32Array(tile.width * tile.height);
  for (let j = 0, cell = 0; j < tile.height; j++) {
    for (let i = 0; i < tile.width; i++, cell++) {
      const width = xs[i + 1] - xs[i];
      const height = ys[j + 1] - ys[j];
      const corner = (ys[j] - ys[0]) * stride + xs[i] - xs[0];
      let sum = 0;
      let most = values[corner + (height >> 1) * stride + (width >> 1)];
      for (let y = 0; pooling !== 'middle' && y < height; y++) {
        for (let at = corner + y * stride, end = at + width; at < end; at++) {
          sum += values[at];
          if (values[at] > most) most = values[at];
        }
      }
      out[cell] = pooling === 'mean' ? sum / (width * height) : most;
    }
  }
  return out;
}
