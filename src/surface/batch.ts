import { type Grid, type Tile, tileAt, tileCount } from '../core/geometry/grid.ts';
import type { Cover } from '../terrain/cover.ts';
import type { HeightSource } from '../terrain/device/ground.ts';
import { type Ground, placesOf, sweepOf } from '../terrain/ground.ts';
import { BATCH_SIDE, Samples } from '../terrain/samples.ts';
import { noWater, type Water } from '../terrain/water.ts';
import type { Materials } from './materials.ts';

/**
 * The ground under a batch, evaluated once for all who read it, and only if any does. The results lie in kernel memory,
 * so they must be asked for in the batch's own scope.
 */
export class GroundBatch {
  private evaluated: { heights: Float64Array; cover: Cover | undefined; water: Water | undefined } | undefined;
  private given: Float64Array | undefined;

  constructor(
    readonly samples: Samples,
    private readonly ground: Ground,
    /** Needed for `cover`. */
    private readonly materials?: Pick<Materials, 'startingCover'>,
    /** Gives the heights, if they were worked out elsewhere. */
    private readonly known?: HeightSource,
  ) {}

  private evaluate() {
    if (this.evaluated) return this.evaluated;
    const cover = this.materials?.startingCover(this.samples);
    const water = this.ground.hasWater ? noWater(this.samples) : undefined;
    const heights = this.ground.evaluate(this.samples, cover, water);
    for (let i = 0; cover && i < heights.length; i++) {
      if (!Number.isNaN(heights[i])) continue;
      for (let at = i; at < cover.values.length; at += cover.count) cover.values[at] = Number.NaN;
    }
    this.evaluated = { heights, cover, water };
    return this.evaluated;
  }

  get heights(): Float64Array {
    this.given ??= this.known?.(this.samples);
    return this.given ?? this.evaluate().heights;
  }

  /** There is none on ground with no layer that holds water. */
  get water(): Water | undefined {
    return this.ground.hasWater ? this.evaluate().water : undefined;
  }

  /** Its shares are NaN where the heights are. */
  get cover(): Cover {
    return this.evaluate().cover as Cover;
  }
}

/** The batches of part of a grid: where each lies within that part, and its samples' places in rows of `width`. */
export const batchesOf = (grid: Grid, tile: Tile) =>
  Array.from({ length: tileCount(tile, BATCH_SIDE) }, (_, index) => {
    const part = tileAt(tile, BATCH_SIDE, index);
    const places = placesOf(grid, { ...part, column: tile.column + part.column, row: tile.row + part.row });
    return { part, places, width: part.width };
  });

/**
 * Visits the batches of part of a grid, each in a scope of its own, with its place within that part. `sweep` is the
 * larger part, if any, that this thread is going through.
 */
export function forEachBatch(
  { body }: Ground,
  grid: Grid,
  tile: Tile,
  spacingM: number,
  visit: (samples: Samples, part: Tile, index: number) => void,
  sweep = tile,
): void {
  for (const [index, { part, places }] of batchesOf(grid, tile).entries()) {
    body.scratch.scoped(() => {
      const samples = new Samples(body, places, spacingM);
      samples.sweep = sweepOf(grid, sweep);
      visit(samples, part, index);
    });
  }
}

/** Copies a part's values, row by row, to their place in a whole of the given width. */
export function paste(values: Float64Array | Float32Array, part: Tile, whole: Float32Array, width: number): void {
  for (let row = 0; row < part.height; row++)
    whole.set(values.subarray(row * part.width, (row + 1) * part.width), (part.row + row) * width + part.column);
}
