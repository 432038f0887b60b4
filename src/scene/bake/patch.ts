/** The part of a bake that lies under a window of detail cells, and the way from one grid to the other. */

import type { Tile } from '../../core/geometry/grid.ts';
import { kernels, scratch } from '../../core/kernels/memory.ts';
import type { Fractal } from '../../core/kernels/noise.ts';
import { blur } from '../../core/math/blur.ts';
import { clamp, wrap } from '../../core/math/curves.ts';
import type { RasterFile } from '../../formats/raster/file.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import { CylinderGrid } from '../../processes/cylinder-noise.ts';
import { readAround } from '../../terrain/raster/cells.ts';
import type { RiverFeature } from '../../terrain/water.ts';
import type { River } from './rivers.ts';

/** What detail reads of a bake. */
export interface BakeSource {
  readonly seed: number;
  readonly grid: PlanetGrid;
  readonly circumferenceM: number;
  readonly heights: RasterFile;
  readonly classes: RasterFile;
  readonly reaches: readonly RiverFeature[];
  readonly rivers: readonly River[];
}

export const grown = ({ column, row, width, height }: Tile, by: number): Tile => ({
  column: column - by,
  row: row - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

/** Any rectangle of a bake's raster. Columns wrap, and the rows at the poles repeat beyond them. */
export function readCylinder(raster: RasterFile, tile: Tile): Float64Array {
  const { width, height } = raster.grid;
  const row = clamp(tile.row, 0, height - 1);
  const rows = clamp(tile.row + tile.height - 1, 0, height - 1) - row + 1;
  const cells = { width, height, period: width, read: (part: Tile) => raster.read(0, part) };
  const inside = readAround(cells, { ...tile, row, height: rows });
  if (rows === tile.height) return inside;
  const values = new Float64Array(tile.width * tile.height);
  for (let y = 0; y < tile.height; y++) {
    const start = clamp(tile.row + y - row, 0, rows - 1) * tile.width;
    values.set(inside.subarray(start, start + tile.width), y * tile.width);
  }
  return values;
}

/** Places are rounded to binary fractions, so that counting them from a window's corner is exact. */
const rounded = (value: number, steps: number) => Math.round(value * steps) / steps;

/** The place among `toCount` columns of a place among `fromCount`, the same on every turn round the world. */
function columnAmong(toCount: number, fromCount: number, column: number, shift: number, steps: number): number {
  const place = ((wrap(column, fromCount) + shift + 0.5) * toCount) / fromCount - 0.5;
  return rounded(place, steps) + Math.floor(column / fromCount) * toCount;
}

const BAKE_STEPS = 2 ** 20;
/** Few enough that a place within a window fits a float32. */
const DETAIL_STEPS = 64;

export class Patch {
  /** In cells of the bake. It may run past the seam and the poles. */
  readonly tile: Tile;
  readonly heightsM: Float64Array;
  /** Where each of the window's columns and rows lies among the patch's, less one. */
  readonly us: Float64Array;
  readonly vs: Float64Array;
  private readonly places: CylinderGrid;

  constructor(
    readonly bake: BakeSource,
    readonly detail: PlanetGrid,
    readonly window: Tile,
    marginCells: number,
  ) {
    const us = Float64Array.from({ length: window.width }, (_, x) =>
      columnAmong(bake.grid.width, detail.width, window.column + x, 0, BAKE_STEPS),
    );
    const vs = Float64Array.from({ length: window.height }, (_, y) =>
      rounded(((window.row + y + 0.5) * detail.cellM) / bake.grid.cellM - 0.5, BAKE_STEPS),
    );
    const [column, row] = [Math.floor(us[0]), Math.floor(vs[0])];
    const [width, height] = [Math.floor(us[us.length - 1]) - column + 1, Math.floor(vs[vs.length - 1]) - row + 1];
    this.tile = grown({ column, row, width, height }, marginCells + 2);
    this.us = us.map((u) => u - this.tile.column - 1);
    this.vs = vs.map((v) => v - this.tile.row - 1);
    this.heightsM = scratch.array(Float64Array, this.tile.width * this.tile.height);
    this.heightsM.set(readCylinder(bake.heights, this.tile));
    this.places = new CylinderGrid(bake.grid, this.tile);
  }

  /** A value for each cell of the patch, in kernel memory, starting at 0. */
  field(): Float64Array {
    return scratch.array(Float64Array, this.heightsM.length).fill(0);
  }

  /** A field over part of the window, in kernel memory: by Catmull-Rom splines, or else by straight lines. */
  enlarge(field: Float64Array, { column, row, width, height }: Tile, isCubic = false): Float64Array {
    const out = scratch.array(Float64Array, width * height);
    const stride = this.tile.width;
    const firstRow = Math.floor(this.vs[row]);
    const rows = Math.floor(this.vs[row + height - 1]) - firstRow + 4;
    scratch.scoped(() => {
      const us = scratch.addressOf(this.us.subarray(column, column + width));
      const vs = scratch.addressOf(this.vs.slice(row, row + height).map((v) => v - firstRow));
      const nodes = field.byteOffset + 8 * (firstRow * stride + (isCubic ? 0 : stride + 1));
      const work = scratch.reserve(8 * rows * width);
      kernels.interpolateBlock({ nodes, side: stride, isCubic, us, width, vs, height, work, out, outWidth: width });
    });
    return out;
  }

  /** Reads a field again into what `enlarge` gave, from each cell's own way east and south, in cells of the bake. */
  move(field: Float64Array, part: Tile, [easts, souths]: readonly Float64Array[], enlarged: Float64Array): void {
    scratch.scoped(() => {
      const us = scratch.addressOf(this.us.subarray(part.column, part.column + part.width));
      const vs = scratch.addressOf(this.vs.subarray(part.row, part.row + part.height));
      // biome-ignore format: places, then arrays
      kernels.interpolateMoved({ nodes: field, side: this.tile.width, us, width: part.width, vs, height: part.height, easts, souths, out: enlarged });
    });
  }

  /** A noise at each cell of the patch. */
  noise(fractal: Fractal): Float64Array {
    return this.places.read(fractal);
  }

  /** Whether a field is 0 all over part of the window. */
  isBlank(field: Float64Array, { column, row, width, height }: Tile): boolean {
    const [left, right] = [Math.floor(this.us[column]), Math.floor(this.us[column + width - 1]) + 4];
    for (let y = Math.floor(this.vs[row]); y < Math.floor(this.vs[row + height - 1]) + 4; y++) {
      for (let cell = y * this.tile.width + left, x = left; x < right; x++, cell++) if (field[cell] !== 0) return false;
    }
    return true;
  }

  /** The window's column at a column of the patch, shifted by part of a cell. */
  windowColumn(x: number, shift: number): number {
    const { bake, detail, tile, window } = this;
    return columnAmong(detail.width, bake.grid.width, tile.column + x, shift, DETAIL_STEPS) - window.column;
  }

  windowRow(y: number, shift: number): number {
    const { bake, detail, tile, window } = this;
    return rounded(((tile.row + y + shift + 0.5) * bake.grid.cellM) / detail.cellM - 0.5, DETAIL_STEPS) - window.row;
  }
}

/** `blur` keeps running sums, which are exact, and so the same in any window, only while they span few bits. */
const BLUR_BITS = 25;

/** Blurs shares from 0 to 1, out to three times `radius` cells. The wider the blur, the coarser they are first rounded. */
export function softened(shares: Float32Array, shape: { width: number; height: number }, radius: number): Float32Array {
  const steps = 2 ** Math.max(0, Math.floor(BLUR_BITS - 6 * Math.log2(2 * radius + 1)));
  for (let cell = 0; cell < shares.length; cell++) shares[cell] = Math.floor(shares[cell] * steps + 0.5) / steps;
  return blur(shares, shape, radius);
}

/** The gradient of the bake, held to 1, and softened so that it does not show the bake's cells. */
export function gradientsOf({ tile, bake, heightsM }: Pick<Patch, 'tile' | 'bake' | 'heightsM'>, radius: number) {
  const gradients = new Float32Array(heightsM.length);
  for (let cell = tile.width; cell < gradients.length - tile.width; cell++) {
    const east = heightsM[cell + 1] - heightsM[cell - 1];
    const south = heightsM[cell + tile.width] - heightsM[cell - tile.width];
    gradients[cell] = Math.min(1, Math.sqrt(east * east + south * south) / (2 * bake.grid.cellM));
  }
  return softened(gradients, tile, radius);
}
