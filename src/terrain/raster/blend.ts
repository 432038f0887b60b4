/**
 * A DEM laid in other ground with no step. The DEM keeps every cell. The ground round it, and in its voids, is moved
 * to meet it by the difference along its rim, which dies away with distance (delta surface fill: Grohman et al. 2006).
 */

import { type Grid, isRotated, middleOf, type Tile, xAt, yAt } from '../../core/geometry/grid.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import { type Body, type Disc, discsMeet } from '../bodies/body.ts';
import { radiusOf } from '../bodies/planets.ts';
import { Samples } from '../samples.ts';
import { type Cells, readAround } from './cells.ts';
import type { Resampling } from './interpolation.ts';
import { gridAround } from './mosaic.ts';
import type { Placement } from './placement.ts';
import { RasterSampler } from './sampler.ts';
import { spread, type Weighted, widestWeight } from './spread.ts';

export interface Heights {
  sample(samples: Samples, heights: Float64Array): void;
}

export interface Dem {
  readonly cells: Cells;
  readonly placement: Placement;
  readonly resampling: Resampling;
}

/** A blend has all but died away this many nodes of the spread's last level from the rim, and wholly at four. */
export const REACH_NODES = 3;
/** The weight of "no difference" against the rim's. This one makes the fall about as gentle as a smoothstep. */
const STIFFNESS = 0.35;
/** Where the share of the difference is less than this, samples ease from the DEM's lattice to the ground itself. */
const EASING_SHARE = 0.02;
/** In radii. */
const WIDEST_DISC = 0.05;
const WHOLE = 1 - 1e-9;

export class Blend implements Heights {
  private readonly differences: Weighted[];
  private readonly stiffness: number;
  /** On the DEM's lattice, widened: its heights with the moved ground round them; how far to trust those; the move. */
  private readonly filled: RasterSampler;
  private readonly trust: RasterSampler;
  /** The move on each level of the spread. */
  private readonly moves: RasterSampler[];
  private readonly own: RasterSampler;
  /** Holds all that the DEM changes. */
  private readonly reach: Disc;

  constructor(
    private readonly dem: Dem,
    private readonly beneath: Heights,
    private readonly body: Body,
    levels: number,
  ) {
    this.differences = spread((tile) => this.rimOf(tile), levels);
    this.stiffness = STIFFNESS * widestWeight(levels);
    const { column, row, ...grid } = widened(dem, 4 * 2 ** levels + 2);
    const samplerOf = (read: (tile: Tile) => Float64Array, method: Resampling) => {
      const moved = (tile: Tile) => read({ ...tile, column: tile.column + column, row: tile.row + row });
      return new RasterSampler({ ...grid, period: dem.cells.period, read: moved }, grid, dem.placement, method);
    };
    this.filled = samplerOf((tile) => this.fill(tile), dem.resampling);
    this.trust = samplerOf((tile) => this.trustIn(tile), 'cubic');
    this.reach = discOver(grid, dem.placement, body);
    this.own = new RasterSampler(dem.cells, dem.placement.grid, dem.placement, dem.resampling);
    this.moves = this.differences.slice(0, dem.cells.period ? 1 : undefined).map((_, level) => {
      const nodes = thinned(dem.placement.grid, { ...grid, column, row }, 2 ** level);
      const read = (tile: Tile) =>
        this.movesIn({ ...tile, column: tile.column + nodes.column, row: tile.row + nodes.row }, level) ??
        new Float64Array(tile.width * tile.height);
      return new RasterSampler({ ...nodes, period: dem.cells.period, read }, nodes, dem.placement, 'bilinear');
    });
  }

  sample(samples: Samples, heights: Float64Array): void {
    const level = Math.min(
      this.moves.length - 1,
      Math.floor(Math.log2(samples.spacingM / this.dem.placement.spacingM)),
    );
    if (samples.count > 1 && !discsMeet(this.body.discAround(samples.window), this.reach))
      this.beneath.sample(samples, heights);
    else if (level > 0) samples.scratch.scoped(() => this.sampleCoarsely(samples, heights, level));
    else this.sampleFinely(samples, heights);
  }

  /** A view to the horizon crosses all of the blend, which on the DEM's own lattice is millions of cells. */
  private sampleCoarsely(samples: Samples, heights: Float64Array, level: number): void {
    this.own.sample(samples, heights);
    if (!heights.includes(Number.NaN)) return;
    this.beneath.sample(samples, heights);
    const [own, moves] = [this.own, this.moves[level]].map((sampler) => {
      const values = samples.scratch.array(Float64Array, samples.count);
      sampler.sample(samples, values);
      return values;
    });
    for (let i = 0; i < heights.length; i++) heights[i] = Number.isNaN(own[i]) ? heights[i] + (moves[i] || 0) : own[i];
  }

  private sampleFinely(samples: Samples, heights: Float64Array): void {
    // Borrowing `heights` holds no memory while the ground beneath, which may be a long chain, is sampled.
    this.trust.sample(samples, heights);
    let [isNear, isWithin] = [false, true];
    for (let i = 0; i < heights.length; i++) {
      if (heights[i] > 0) isNear = true;
      if (!(heights[i] >= WHOLE)) isWithin = false;
    }
    if (isWithin) {
      this.filled.sample(samples, heights);
      if (!heights.includes(Number.NaN)) return;
    }
    this.beneath.sample(samples, heights);
    if (isNear) samples.scratch.scoped(() => this.layOver(samples, heights));
  }

  private layOver(samples: Samples, heights: Float64Array): void {
    const [trust, filled] = [this.trust, this.filled].map((sampler) => {
      const values = samples.scratch.array(Float64Array, samples.count);
      sampler.sample(samples, values);
      return values;
    });
    for (let i = 0; i < heights.length; i++) {
      if (!(trust[i] > 0)) continue;
      // The lattice's cells cannot follow the outline of the ground beneath exactly.
      if (Number.isNaN(filled[i])) {
        if (!Number.isNaN(heights[i]))
          heights[i] += this.moves[0].valueAt(samples.coordinates.x[i], samples.coordinates.y[i]);
      } else
        heights[i] = trust[i] >= WHOLE || Number.isNaN(heights[i]) ? filled[i] : lerp(heights[i], filled[i], trust[i]);
    }
  }

  /** The cells with data that touch one without, each with how far it stands above the ground beneath. */
  private rimOf({ column, row, width, height }: Tile): Float64Array | undefined {
    const { cells } = this.dem;
    const isBeside = !cells.period && (column + width <= 0 || column >= cells.width);
    if (isBeside || row + height <= 0 || row >= cells.height) return undefined;
    const stride = width + 2;
    const around = readAround(cells, { column: column - 1, row: row - 1, width: stride, height: height + 2 });
    if (!around.includes(Number.NaN)) return undefined;
    const centreOf = (cell: number) => (Math.floor(cell / width) + 1) * stride + (cell % width) + 1;
    const rim: number[] = [];
    for (let cell = 0; cell < width * height; cell++) {
      const at = centreOf(cell);
      const sides = around[at - 1] + around[at + 1] + around[at - stride] + around[at + stride];
      if (Number.isNaN(sides) && !Number.isNaN(around[at])) rim.push(cell);
    }
    if (rim.length === 0) return undefined;
    const ground = this.beneathAt({ column, row, width, height }, rim);
    const out = new Float64Array(2 * width * height);
    // With no ground beneath, as where two tiles only meet, nothing is known to differ.
    for (const [index, cell] of rim.entries()) out.set([1, around[centreOf(cell)] - ground[index] || 0], 2 * cell);
    return out;
  }

  /** The ground beneath the centres of some of a tile's cells. */
  private beneathAt({ column, row, width }: Tile, cells: number[]): Float64Array {
    const { grid, toSurface, spacingM } = this.dem.placement;
    const [x, y, heights] = [0, 1, 2].map(() => new Float64Array(cells.length));
    for (const [index, cell] of cells.entries()) {
      const [across, down] = [column + (cell % width) + 0.5, row + Math.floor(cell / width) + 0.5];
      [x[index], y[index]] = toSurface(xAt(grid, across, down), yAt(grid, across, down));
    }
    this.body.scratch.scoped(() => this.beneath.sample(new Samples(this.body, { x, y }, spacingM), heights));
    return heights;
  }

  private movesIn(tile: Tile, level = 0): Float64Array | undefined {
    const [sums, stiffness] = [this.differences[level](tile), this.stiffness * 4 ** level];
    return sums && new Float64Array(sums.length / 2).map((_, i) => sums[2 * i + 1] / (sums[2 * i] + stiffness));
  }

  private fill(tile: Tile): Float64Array {
    const values = readAround(this.dem.cells, tile);
    const moves = values.includes(Number.NaN) ? this.movesIn(tile) : undefined;
    if (!moves) return values;
    const gaps: number[] = [];
    for (let cell = 0; cell < values.length; cell++) if (Number.isNaN(values[cell])) gaps.push(cell);
    const ground = this.beneathAt(tile, gaps);
    for (const [index, cell] of gaps.entries()) values[cell] = ground[index] + moves[cell];
    return values;
  }

  private trustIn(tile: Tile): Float64Array {
    const values = readAround(this.dem.cells, tile);
    const sums = values.includes(Number.NaN) ? this.differences[0](tile) : undefined;
    for (let i = 0; i < values.length; i++) {
      const weight = sums ? sums[2 * i] : 0;
      const share = Number.isNaN(values[i]) ? clamp(weight / (weight + this.stiffness) / EASING_SHARE, 0, 1) : 1;
      values[i] = share * share * (3 - 2 * share);
    }
    return values;
  }
}

/** A DEM's grid with a margin. In degrees that stops at the poles, and short of meeting itself round the body. */
function widened({ cells, placement: { grid, period } }: Dem, margin: number): Grid & Tile {
  const [, stepX, , top, , stepY] = grid.transform;
  const within = (room: number) =>
    period < Infinity && !isRotated(grid) ? clamp(Math.floor(room + 1e-6), 0, margin) : margin;
  const side = cells.period ? 0 : within((period / Math.abs(stepX) - grid.width) / 2);
  const rowsToEquator = -top / stepY;
  const [before, after] = [
    within(90 / Math.abs(stepY) - rowsToEquator),
    within(90 / Math.abs(stepY) + rowsToEquator - grid.height),
  ];
  return gridAround(grid, [
    { column: -side, row: -before, width: grid.width + 2 * side, height: grid.height + before + after },
  ]);
}

/** Generously around a grid. For one so wide that its cells' size may vary much, it is endless. */
function discOver(grid: Grid, { toSurface, cellM }: Placement, body: Body): Disc {
  const [x, y] = toSurface(...middleOf(grid));
  const radius = Math.hypot(grid.width, grid.height) * Math.max(...cellM) * body.stretch;
  const isSmall = radius < WIDEST_DISC * radiusOf(body);
  return { ...body.discAround({ minX: x, minY: y, maxX: x, maxY: y }), radius: isSmall ? radius : Infinity };
}

/** One cell in every `step` of a tile, counted from the grid's first, as the middles of wider cells. */
function thinned(grid: Grid, tile: Tile, step: number): Grid & Tile {
  const [column, row] = [Math.floor(tile.column / step), Math.floor(tile.row / step)];
  const [width, height] = [
    Math.ceil((tile.column + tile.width) / step) - column,
    Math.ceil((tile.row + tile.height) / step) - row,
  ];
  const [left, top] = [xAt, yAt].map((at) => at(grid, (column - 0.5) * step + 0.5, (row - 0.5) * step + 0.5));
  const t = grid.transform;
  return { column, row, width, height, transform: [left, t[1] * step, t[2] * step, top, t[4] * step, t[5] * step] };
}
