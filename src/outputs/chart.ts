/** For rasters whose cells depend on the ground around them: a block of cells, laid flat, with as much more as is wanted. */
import { Cache } from '../core/cache.ts';
import {
  columnAndRowOf,
  copyShared,
  type Grid,
  middleOf,
  overlapOf,
  type Tile,
  tileAt,
  tileCount,
  xAt,
  yAt,
} from '../core/geometry/grid.ts';
import { clamp, lerp } from '../core/math/curves.ts';
import type { Axes, Points } from '../core/math/points.ts';
import type { Pair } from '../formats/projection.ts';
import { type Body, Frame } from '../terrain/bodies/body.ts';
import { Footprint } from '../terrain/features/footprint.ts';
import { placesOf } from '../terrain/ground.ts';
import { BATCH_SIDE, Samples } from '../terrain/samples.ts';
import type { Coverage } from './output.ts';

export type GridCoverage = Coverage & { grid: Grid };

/** In radii: a wider block of a whole body would not lie flat. */
const WIDEST_BLOCK = 0.15;

/** A grid with straight rows over a block. On a plane it is the block's own; elsewhere its values are interpolated. */
export class Chart {
  readonly width: number;
  readonly height: number;
  /** At the middle. */
  readonly frame = new Frame();
  /** Metres east and north, in that frame, for a step of one column and of one row. */
  readonly perColumnM: Pair;
  readonly perRowM: Pair;
  private readonly body: Body;
  /** In surface coordinates if it is the block's own, and otherwise in metres from the middle. */
  private readonly grid: Grid;
  /** Where the block's cells are, if it is not their own. */
  private readonly blockCells: Points | undefined;
  /** Places on an irregular body are costly, and are often read several times. */
  private last: { key: string; places: Axes | Points } | undefined;

  constructor({ grid, ground: { body }, spacingM }: GridCoverage, block: Tile) {
    const [, ...t] = grid.transform;
    const corner = [xAt, yAt].map((coordinate) => coordinate(grid, block.column, block.row));
    const own: Grid = { ...block, transform: [corner[0], t[0], t[1], corner[1], t[3], t[4]] };
    this.body = body;
    body.setFrame(...middleOf(own), this.frame);
    this.grid = own;
    if (!body.isRectilinear) {
      const offsets = this.offsetsOf(placesOf(grid, block));
      const [width, height] = [offsets.x, offsets.y].map(
        (alongM) => 2 * Math.ceil(alongM.reduce((most, each) => Math.max(most, Math.abs(each)), 0) / spacingM) + 2,
      );
      this.grid = {
        width,
        height,
        transform: [(-width * spacingM) / 2, spacingM, 0, (height * spacingM) / 2, 0, -spacingM],
      };
      this.blockCells = this.cellsAt(offsets);
    }
    const [perX, perY] = body.isRectilinear ? [body.metresPerX, body.metresPerUnit] : [1, 1];
    const { width, height, transform } = this.grid;
    [this.width, this.height] = [width, height];
    this.perColumnM = [transform[1] * perX, transform[4] * perY];
    this.perRowM = [transform[2] * perX, transform[5] * perY];
  }

  /** The middles of some cells, which may lie beyond the block, and be `stride` of its cells wide. */
  private placesOn(tile: Tile, stride: number): Axes | Points {
    const [left, a, b, top, c, d] = this.grid.transform;
    const grid: Grid = { ...this.grid, transform: [left, a * stride, b * stride, top, c * stride, d * stride] };
    const places = placesOf(grid, tile);
    if (!this.blockCells) return places;
    const { xs, ys } = places as Axes;
    const [x, y, moved] = [xs.length * ys.length, xs.length * ys.length, 2].map((count) => new Float64Array(count));
    for (let i = 0; i < x.length; i++) {
      this.body.move(this.frame, xs[i % xs.length], ys[Math.floor(i / xs.length)], moved);
      x[i] = moved[0];
      y[i] = moved[1];
    }
    return { x, y };
  }

  /** Values over such cells, row by row. `valuesOf` may leave those of a batch in kernel memory. */
  read(tile: Tile, stride: number, spacingM: number, valuesOf: (samples: Samples) => Float64Array): Float64Array {
    const values = new Float64Array(tile.width * tile.height);
    for (let index = 0; index < tileCount(tile, BATCH_SIDE); index++) {
      const part = tileAt(tile, BATCH_SIDE, index);
      const placed = { ...part, column: tile.column + part.column, row: tile.row + part.row };
      const key = JSON.stringify([placed, stride]);
      if (this.last?.key !== key) this.last = { key, places: this.placesOn(placed, stride) };
      const { places } = this.last;
      this.body.scratch.scoped(() =>
        copyShared(valuesOf(new Samples(this.body, places, spacingM)), placed, values, tile),
      );
    }
    return values;
  }

  /** The column and row of each point, with 0 at the middle of the first. */
  cellsOf(points: Points): Points {
    return this.cellsAt(this.blockCells ? this.offsetsOf(points) : points);
  }

  /** From a value for each of its cells to one for each of the block's. */
  toBlock(values: Float32Array): Float32Array {
    const { blockCells, width, height } = this;
    if (!blockCells) return values;
    return new Float32Array(blockCells.x.length).map((_, cell) => {
      const [column, row] = [blockCells.x[cell], blockCells.y[cell]];
      const [i, j] = [clamp(Math.floor(column), 0, width - 2), clamp(Math.floor(row), 0, height - 2)];
      const along = (at: number) => lerp(values[at], values[at + 1], column - i);
      return lerp(along(j * width + i), along((j + 1) * width + i), row - j);
    });
  }

  private cellsAt({ x, y }: Points): Points {
    const along = (axis: number) => x.map((_, i) => columnAndRowOf(this.grid, x[i], y[i])[axis] - 0.5);
    return { x: along(0), y: along(1) };
  }

  private offsetsOf(places: Axes | Points): Points {
    const { scratch } = this.body;
    return scratch.scoped(() => {
      const samples = new Samples(this.body, places, 1);
      const footprint = new Footprint(samples);
      const [x, y] = [new Float64Array(samples.count), new Float64Array(samples.count)];
      for (let i = footprint.gather(this.frame, Infinity) - 1; i >= 0; i--) {
        const sample = scratch.int32[footprint.indices + i];
        x[sample] = scratch.float64[footprint.easts + i];
        y[sample] = scratch.float64[footprint.norths + i];
      }
      return { x, y };
    });
  }
}

/** The side of the blocks that a grid is worked out in. */
export function blockSideOf({ ground: { body }, spacingM }: GridCoverage): number {
  const radiusM = body.isRectilinear ? Infinity : (body.projection?.radiiM[0] ?? body.meanRadiusM);
  return clamp(2 ** Math.floor(Math.log2((WIDEST_BLOCK * radiusM) / spacingM)), 1, BATCH_SIDE);
}

/** Bands over any tile, from blocks that are fixed to the grid, so that a file's own tiles change nothing. */
export function byBlocks(
  coverage: GridCoverage,
  bandsOf: (block: Tile) => Float32Array[],
): (tile: Tile) => Float64Array[] {
  const side = blockSideOf(coverage);
  const blocks = new Cache<string, Float32Array[]>((bands) => bands.length * bands[0].byteLength);
  const whole = { ...coverage.grid, column: 0, row: 0 };
  return (tile) => {
    let out: Float64Array[] | undefined;
    for (let row = tile.row - (tile.row % side); row < tile.row + tile.height; row += side) {
      for (let column = tile.column - (tile.column % side); column < tile.column + tile.width; column += side) {
        const block = overlapOf({ column, row, width: side, height: side }, whole);
        const bands = blocks.remember(`${column} ${row}`, () => coverage.ground.scratch.scoped(() => bandsOf(block)));
        out ??= bands.map(() => new Float64Array(tile.width * tile.height));
        for (const [index, band] of bands.entries()) copyShared(band, block, out[index], tile);
      }
    }
    return out as Float64Array[];
  };
}
