import type { Body } from '../../bodies/body.ts';
import { type Grid, isRotated, windowOf, yAt } from '../../bodies/grid.ts';
import { scratch } from '../../kernels/memory.ts';
import { clamp, lerp } from '../../math/curves.ts';
import type { Axes } from '../../math/points.ts';
import type { CellCache } from '../cell-cache.ts';
import type { Samples } from '../samples.ts';
import { APRON, BLOCK, paddedBlocks, STRIDE } from './blocks.ts';
import type { Cells } from './cells.ts';
import { besideVoid, type Resampling, setWeights, weigh } from './interpolation.ts';

/** In cells. Rounding must not move a sample off a cell's centre, nor out past the raster's edge. */
const SNAP = 1e-7;

/** Where a sample falls along one axis of the raster. */
class Stencil {
  /** NaN outside the raster. */
  block = 0;
  /** Within the padded block, of the cell centre at or before the sample. */
  cell = 0;
  fraction = 0;
  readonly weights = new Float64Array(4);

  set(position: number, cells: number, method: Resampling): this {
    const centred =
      Math.abs(position - 0.5 - Math.round(position - 0.5)) < SNAP ? Math.round(position - 0.5) : position - 0.5;
    const before = Math.floor(centred);
    this.block =
      position >= -SNAP && position <= cells + SNAP ? Math.floor(clamp(before, 0, cells - 1) / BLOCK) : Number.NaN;
    this.cell = before - this.block * BLOCK + APRON;
    this.fraction = centred - before;
    setWeights(method, this.fraction, this.weights, 0);
    return this;
  }
}

/** A raster as a function of position. Outside it, and in its voids, the value is NaN. */
export class RasterSampler {
  private readonly blocks: CellCache<Float64Array>;
  private readonly west: number;
  /** The first and last rows, where they border a pole. */
  private readonly poles: { latitude: number; row: number; mean?: number }[];
  private readonly across = new Stencil();
  private readonly down = new Stencil();
  private readonly rowValues = new Float64Array(4);

  constructor(
    private readonly cells: Cells,
    private readonly grid: Grid,
    private readonly body: Body,
    private readonly method: Resampling,
  ) {
    this.blocks = paddedBlocks(cells, method === 'cubic');
    this.west = windowOf(grid).minX;
    const cellDegrees = Math.abs(grid.transform[5]);
    this.poles = (cells.period ? [0, grid.height - 1] : [])
      .map((row) => ({ latitude: yAt(grid, 0, row + 0.5), row }))
      .filter(({ latitude }) => 90 - Math.abs(latitude) < 0.51 * cellDegrees);
  }

  sample(samples: Samples, out: Float64Array): void {
    if (samples.axes && !isRotated(this.grid)) {
      this.sampleGrid(samples.axes, out);
      return;
    }
    const { x, y } = samples.coordinates;
    for (let i = 0; i < out.length; i++) out[i] = this.valueAt(x[i], y[i]);
  }

  valueAt(x: number, y: number): number {
    const t = this.grid.transform;
    const east = this.eastOfOrigin(x);
    const north = this.northOfOrigin(y);
    const rotated = t[2] !== 0 || t[4] !== 0;
    const area = t[1] * t[5] - t[2] * t[4];
    const across = this.setAcross(this.across, rotated ? (east * t[5] - north * t[2]) / area : east / t[1]);
    const down = this.down.set(
      rotated ? (north * t[1] - east * t[4]) / area : north / t[5],
      this.grid.height,
      this.method,
    );
    if (Number.isNaN(across.block + down.block)) return Number.NaN;
    const block = this.blocks.get(0, across.block, down.block);
    const at = down.cell * STRIDE + across.cell;
    for (let row = 0; row < 4; row++)
      this.rowValues[row] = weigh(block, at + (row - 1) * STRIDE - 1, 1, across.weights, 0);
    const value = weigh(this.rowValues, 0, 1, down.weights, 0);
    return this.towardPole(
      y,
      Number.isNaN(value) ? besideVoid(this.method, block, at, STRIDE, across.fraction, down.fraction) : value,
    );
  }

  private setAcross(stencil: Stencil, column: number): Stencil {
    const { period } = this.cells;
    // A raster that rings the body may still fall short of 360 degrees by its rounding.
    return stencil.set(period ? clamp(column, 0, this.grid.width) : column, this.grid.width, this.method);
  }

  /** A longitude is first brought into the raster's own turn, so that one from 0 to 360 serves negative ones. */
  private eastOfOrigin(x: number): number {
    const { period } = this.body;
    const turns = Number.isFinite(period) ? Math.floor((x - this.west) / period + 1e-12) * period : 0;
    return x - turns - this.grid.transform[0];
  }

  private northOfOrigin(y: number): number {
    let latitude = y;
    for (const pole of this.poles) if (y / pole.latitude > 1) latitude = pole.latitude;
    return latitude - this.grid.transform[3];
  }

  /** Past the last row of centres, values ease to that row's mean, so that the pole has one height. */
  private towardPole(y: number, value: number): number {
    for (const pole of this.poles) {
      const share = (Math.abs(y) - Math.abs(pole.latitude)) / (90 - Math.abs(pole.latitude));
      if (y / pole.latitude <= 1 || !(share > SNAP) || this.method === 'nearest') continue;
      pole.mean ??= mean(this.cells.read({ column: 0, row: pole.row, width: this.cells.period as number, height: 1 }));
      return lerp(value, pole.mean, Math.min(share, 1));
    }
    return value;
  }

  /** Interpolates each raster row along x once, for all the sample rows that use it. The sums are `valueAt`'s. */
  private sampleGrid({ xs, ys }: Axes, out: Float64Array): void {
    const { transform, height } = this.grid;
    const columns = Array.from(xs, (x) => this.setAcross(new Stencil(), this.eastOfOrigin(x) / transform[1]));
    const rows = Array.from(ys, (y) => new Stencil().set(this.northOfOrigin(y) / transform[5], height, this.method));
    out.fill(Number.NaN);
    const lines = scratch.array(Float64Array, STRIDE * xs.length);
    for (const [firstRow, endRow] of runsByBlock(rows)) {
      for (const [first, end] of runsByBlock(columns)) {
        const block = this.blocks.get(0, columns[first].block, rows[firstRow].block);
        const isDone = new Uint8Array(STRIDE);
        for (let row = firstRow; row < endRow; row++) {
          const { cell, weights, fraction } = rows[row];
          for (let line = cell - 1; line <= cell + 2; line++) {
            for (let i = first; i < end && !isDone[line]; i++) {
              lines[line * xs.length + i] = weigh(block, line * STRIDE + columns[i].cell - 1, 1, columns[i].weights, 0);
            }
            isDone[line] = 1;
          }
          for (let i = first; i < end; i++) {
            const value = weigh(lines, (cell - 1) * xs.length + i, xs.length, weights, 0);
            out[row * xs.length + i] = Number.isNaN(value)
              ? besideVoid(this.method, block, cell * STRIDE + columns[i].cell, STRIDE, columns[i].fraction, fraction)
              : value;
          }
        }
      }
    }
    ys.forEach((y, row) => {
      if (!this.poles.some(({ latitude }) => y / latitude > 1)) return;
      for (let at = row * xs.length; at < (row + 1) * xs.length; at++) out[at] = this.towardPole(y, out[at]);
    });
  }
}

/** The stretches of consecutive stencils that fall in one block, as [first, end). */
function runsByBlock(stencils: Stencil[]): [number, number][] {
  const runs: [number, number][] = [];
  stencils.forEach(({ block }, i) => {
    if (block === stencils[i - 1]?.block) runs[runs.length - 1][1]++;
    else if (!Number.isNaN(block)) runs.push([i, i + 1]);
  });
  return runs;
}

function mean(values: Float64Array): number {
  const known = values.filter((value) => !Number.isNaN(value));
  return known.reduce((sum, value) => sum + value, 0) / known.length;
}
