/** A bake's cells, and where they lie on its body. */

import { clippedTo, type Grid, type Tile } from '../../core/geometry/grid.ts';
import type { Fractal, Octave } from '../../core/kernels/noise.ts';
import { clamp, smoothstep, wrap } from '../../core/math/curves.ts';
import type { Points } from '../../core/math/points.ts';
import { readChunked } from '../../formats/raster/file.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { WorldForm } from '../../processes/land.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { sphere } from '../../terrain/bodies/figures.ts';
import { Globe } from '../../terrain/bodies/globe.ts';
import { Plane } from '../../terrain/bodies/plane.ts';
import { CellCache } from '../../terrain/cell-cache.ts';
import type { Field } from '../../terrain/fields.ts';
import { BLOCK } from '../../terrain/raster/blocks.ts';
import { readAround } from '../../terrain/raster/cells.ts';
import type { Resampling } from '../../terrain/raster/interpolation.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';
import type { Samples } from '../../terrain/samples.ts';

/** Gives the values of a tile, row by row. */
export type TileReader = (tile: Tile) => Float64Array;

/** A block that is all 0. */
export const BLANK = new Float32Array(0);

/** Near a pole, a cell is taken to be at least this wide for its height. */
const LEAST_SQUEEZE = 0.05;

/**
 * A cylinder or a flat world lies on a plane, with x east of its first column and y negative south of its first row.
 * A sphere is in degrees, from 180° W. Columns and rows count from the north-west corner, so centres lie at halves.
 */
export class Sheet {
  readonly body: Body;
  readonly wraps: boolean;
  private readonly transform: Grid['transform'];

  /** `circumferenceM` need not be a whole number of a draft's cells, which are then squeezed to fit. */
  constructor(
    readonly shape: WorldForm,
    readonly grid: PlanetGrid,
    readonly circumferenceM: number,
  ) {
    this.body = shape === 'sphere' ? new Globe(sphere(circumferenceM / (2 * Math.PI))) : new Plane();
    this.wraps = shape !== 'flat';
    this.transform = this.fitted(grid).transform;
  }

  /** Cells of any size over the whole world, as files place them. */
  gridOf({ width, height, cellM }: PlanetGrid): Grid {
    if (this.shape !== 'sphere') return { width, height, transform: [0, cellM, 0, 0, 0, -cellM] };
    return { width, height, transform: [-180, 360 / width, 0, 90, 0, -180 / height] };
  }

  /** The same, as they are sampled. */
  fitted(cells: PlanetGrid): Grid {
    if (this.shape === 'sphere') return this.gridOf(cells);
    return { ...this.gridOf(cells), transform: [0, this.circumferenceM / cells.width, 0, 0, 0, -cells.cellM] };
  }

  columnAt(x: number): number {
    const column = (x - this.transform[0]) / this.transform[1];
    return this.wraps ? wrap(column, this.grid.width) : column;
  }

  rowAt(y: number): number {
    return (y - this.transform[3]) / this.transform[5];
  }

  xAt(column: number): number {
    return this.transform[0] + column * this.transform[1];
  }

  yAt(row: number): number {
    return this.transform[3] + row * this.transform[5];
  }

  /** Surface coordinates, within their usual range. */
  pointsAt(columns: Float64Array, rows: Float64Array): Points {
    const { width, height } = this.grid;
    return {
      x: columns.map((column) => this.xAt(this.wraps ? wrap(column, width) : column)),
      y: rows.map((row) => this.yAt(clamp(row, 0, height))),
    };
  }

  /** Noises in three dimensions, which so have no seam, at some places. They lie in kernel memory. */
  noisesAt(places: Points, noises: readonly Fractal[]): Float64Array[] {
    return this.noisesIn(this.inSpace(places), noises);
  }

  /** The same, at some of a batch's samples. */
  noisesAmong(samples: Samples, chosen: Int32Array, noises: readonly Fractal[]): Float64Array[] {
    const { axes } = samples;
    if (this.shape !== 'cylinder' || !axes) return this.noisesAt(placesAmong(samples, chosen), noises);
    // Each column has one place round the cylinder.
    const round = this.inSpace({ x: axes.xs, y: axes.xs });
    const [x, y, z] = [0, 1, 2].map(() => samples.scratch.array(Float64Array, chosen.length));
    for (let at = 0, width = axes.xs.length; at < chosen.length; at++) {
      x[at] = round.x[chosen[at] % width];
      y[at] = round.y[chosen[at] % width];
      z[at] = axes.ys[(chosen[at] / width) | 0];
    }
    return this.noisesIn({ x, y, z }, noises);
  }

  private noisesIn(positions: Points, noises: readonly Fractal[]): Float64Array[] {
    const { scratch } = this.body;
    return noises.map((noise) => {
      const values = scratch.array(Float64Array, positions.x.length).fill(0);
      noise.addAtPoints(scratch, positions, values);
      return values;
    });
  }

  private inSpace({ x, y }: Points): Points {
    if (this.shape === 'flat') return { x, y, z: new Float64Array(x.length) };
    const radiusM = this.circumferenceM / (2 * Math.PI);
    const out = { x: new Float64Array(x.length), y: new Float64Array(x.length), z: y.slice() };
    const period = Math.max(1, x.indexOf(x[0], 1));
    if (this.shape === 'sphere') this.body.positionsAt(x, y, out);
    for (let i = 0; this.shape === 'cylinder' && i < x.length; i++) {
      // In a grid, each row repeats the first.
      if (i >= period && x[i] === x[i - period]) {
        out.x[i] = out.x[i - period];
        out.y[i] = out.y[i - period];
        continue;
      }
      const angle = wrap(x[i], this.circumferenceM) / radiusM;
      out.x[i] = radiusM * Math.cos(angle);
      out.y[i] = radiusM * Math.sin(angle);
    }
    return out;
  }

  /** A cell's true width over its height. */
  squeezeAt(row: number): number {
    return this.shape === 'sphere' ? Math.max(LEAST_SQUEEZE, Math.sin((Math.PI * row) / this.grid.height)) : 1;
  }

  /** Reads any tile of a raster of the whole world. Columns wrap if the world does; past any other edge, it repeats. */
  endless(read: TileReader, { width, height }: Pick<Grid, 'width' | 'height'> = this.grid): TileReader {
    const cells = { width, height, period: this.wraps ? width : undefined, read };
    const inside = (first: number, count: number, most: number) => {
      const start = clamp(first, 0, most - 1);
      return [start, clamp(first + count - 1, 0, most - 1) - start + 1];
    };
    return (tile) => {
      const [row, rows] = inside(tile.row, tile.height, height);
      const [column, columns] = this.wraps ? [tile.column, tile.width] : inside(tile.column, tile.width, width);
      const isInside = column >= 0 && column + columns <= width;
      const found = { column, row, width: columns, height: rows };
      const values = isInside ? read(found) : readAround(cells, found);
      return rows === tile.height && columns === tile.width ? values : extended(values, found, tile);
    };
  }

  /** Keeps what `make` gives for fixed blocks of a grid, so that it need not agree between windows. */
  kept(side: number, make: (block: Tile) => Float32Array, grid = this.grid) {
    const blocks = new CellCache<Float32Array>(
      (block) => (block === BLANK ? 0 : block.byteLength),
      (_face, i, j) =>
        this.body.scratch.scoped(() =>
          make(clippedTo({ column: i * side, row: j * side, width: side, height: side }, grid)),
        ),
    );
    const blockAt = ({ column, row }: Tile) => blocks.get(0, column / side, row / side);
    return { blocks, read: this.endless((tile) => readChunked(this.gridOf(grid), [side, side], tile, blockAt), grid) };
  }

  /** `read` must give any tile. On a plane the sampler serves a whole turn beyond the world, as layers read around. */
  sampler(method: Resampling, read: TileReader, cells = this.grid): RasterSampler {
    const grid = this.fitted(cells);
    const { width, height, transform } = grid;
    if (this.shape === 'sphere')
      return new RasterSampler({ width, height, period: width, read }, grid, this.body, method);
    const pad = 4 * BLOCK * Math.ceil(width / (4 * BLOCK) + 1);
    const size = { width: width + 2 * pad, height: height + 2 * pad };
    const [, stepX, , , , stepY] = transform;
    return new RasterSampler(
      { ...size, period: undefined, read: (tile) => read({ ...tile, column: tile.column - pad, row: tile.row - pad }) },
      { ...size, transform: [-pad * stepX, stepX, 0, -pad * stepY, 0, stepY] },
      this.body,
      method,
    );
  }
}

/** The samples whose share is above `least`, and which are on dry land if `dry` is given. All lie in kernel memory. */
export function chosenOf(samples: Samples, shares: Float64Array, least: number, dry = shares): Int32Array {
  const { scratch, count } = samples;
  const chosen = scratch.array(Int32Array, count);
  return chosen.subarray(0, scratch.kernels.listOnLand({ shares, dry, count, least, chosen }));
}

/** The surface coordinates of some of a batch's samples, in kernel memory. */
export function placesAmong(samples: Samples, chosen: Int32Array): Points {
  const { axes, scratch } = samples;
  const [x, y] = [0, 1].map(() => scratch.array(Float64Array, chosen.length));
  const [xs, ys] = axes ? [axes.xs, axes.ys] : [samples.coordinates.x, samples.coordinates.y];
  for (let at = 0; at < chosen.length; at++) {
    x[at] = xs[chosen[at] % xs.length];
    y[at] = ys[axes ? (chosen[at] / xs.length) | 0 : chosen[at]];
  }
  return { x, y };
}

/** The values of one tile over another, with those at its edges repeated outward. */
function extended(values: Float64Array, from: Tile, to: Tile): Float64Array {
  const out = new Float64Array(to.width * to.height);
  const first = clamp(from.column - to.column, 0, to.width - from.width);
  for (let y = 0, at = 0; y < to.height; y++, at += to.width) {
    const start = clamp(to.row + y - from.row, 0, from.height - 1) * from.width;
    out.fill(values[start], at, at + first);
    out.set(values.subarray(start, start + from.width), at + first);
    out.fill(values[start + from.width - 1], at + first + from.width, at + to.width);
  }
  return out;
}

/** A raster's value at each sample, in kernel memory within the caller's scope. */
export function sampled(sampler: Pick<RasterSampler, 'sample'>, samples: Samples): Float64Array {
  const values = samples.scratch.array(Float64Array, samples.count);
  sampler.sample(samples, values);
  return values;
}

export const fieldOf =
  (sampler: Pick<RasterSampler, 'sample'>): Field =>
  (samples, out) =>
    samples.scratch.scoped(() => out.set(sampled(sampler, samples)));

/** Each octave fades in between two and four samples across. */
export const shown = (octaves: Octave[], spacingM: number): Octave[] =>
  octaves
    .filter(({ wavelengthM }) => wavelengthM > 2 * spacingM)
    .map(({ wavelengthM, amplitude }) => ({
      wavelengthM,
      amplitude: amplitude * smoothstep(wavelengthM / spacingM / 2 - 1),
    }));
