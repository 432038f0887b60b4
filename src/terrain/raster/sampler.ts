import { type Grid, isRotated, windowOf, yAt } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import { CellCache } from '../cell-cache.ts';
import type { Samples } from '../samples.ts';
import { APRON, BLOCK, paddedBlocks, STRIDE } from './blocks.ts';
import type { Cells } from './cells.ts';
import { besideVoid, type Resampling, weigh } from './interpolation.ts';
import type { RasterFrame } from './placement.ts';
import { placedAlong, resampleScattered } from './scattered.ts';
import { runsByBlock, SNAP, STENCIL, setStencil } from './stencil.ts';

/** Making a block costs about as much as reading this many samples' own cells. */
const VISITS_PER_BLOCK = 32;

/** A first or last row that borders a pole. */
interface PolarRow {
  readonly latitude: number;
  readonly row: number;
  mean?: number;
}

/** A raster as a function of position. Outside it, and in its voids, the value is NaN. */
export class RasterSampler {
  readonly blocks: CellCache<Float64Array>;
  private readonly visits = new CellCache(
    () => 0,
    () => ({ count: 0 }),
  );
  private readonly west: number;
  /** Whether the raster's rows and columns run along the surface's x and y. */
  readonly isAligned: boolean;
  private readonly isRotated: boolean;
  private readonly moved = new Float64Array(2);
  private readonly polarRows: PolarRow[];
  private readonly across = new Float64Array(STENCIL.length);
  private readonly down = new Float64Array(STENCIL.length);

  constructor(
    private readonly cells: Cells,
    private readonly grid: Grid,
    private readonly frame: RasterFrame,
    private readonly method: Resampling,
  ) {
    this.blocks = paddedBlocks(cells, method === 'cubic');
    this.west = windowOf(grid).minX;
    this.isRotated = isRotated(grid);
    this.isAligned = !this.isRotated && !frame.warp;
    this.polarRows = (cells.period ? [0, grid.height - 1] : [])
      .map((row) => ({ latitude: yAt(grid, 0, row + 0.5), row }))
      .filter(({ latitude }) => 90 - Math.abs(latitude) < 0.51 * Math.abs(grid.transform[5]));
  }

  sample(samples: Samples, out: Float64Array): void {
    const { axes, scratch } = samples;
    const { warp } = this.frame;
    if (axes && this.isAligned && !this.isSparse(axes)) {
      scratch.scoped(() => this.sampleGrid(scratch, axes, out));
    } else if (warp && (axes || out.length >= VISITS_PER_BLOCK)) {
      scratch.scoped(() => {
        const own = { x: scratch.array(Float64Array, out.length), y: scratch.array(Float64Array, out.length) };
        if (axes) warp.on(scratch, axes, own);
        else warp.atEach(samples.coordinates, own);
        this.sampleOwn(scratch, own, out);
      });
    } else if (out.length >= VISITS_PER_BLOCK) {
      scratch.scoped(() => this.sampleOwn(scratch, samples.coordinates, out));
    } else {
      const { x, y } = samples.coordinates;
      for (let i = 0; i < out.length; i++) out[i] = this.valueAt(x[i], y[i]);
    }
  }

  private isSparse({ xs, ys }: Axes): boolean {
    const t = this.grid.transform;
    return Math.abs(((xs[1] - xs[0]) / t[1]) * ((ys[1] - ys[0]) / t[5])) * VISITS_PER_BLOCK > BLOCK * BLOCK;
  }

  /** At surface coordinates. */
  valueAt(x: number, y: number): number {
    const { moved, frame } = this;
    if (!frame.warp) return this.ownValueAt(x, y);
    frame.warp.at(x, y, moved, 0);
    return this.ownValueAt(moved[0], moved[1]);
  }

  /** At places in the raster's own coordinates. Quickest if they lie close together, as a grid's do. */
  private sampleOwn(scratch: KernelMemory, { x, y }: Points, out: Float64Array): void {
    const { width, height, transform: t } = this.grid;
    const { west, frame, cells } = this;
    const turn =
      frame.period < Infinity ? { west, period: frame.period, isRing: cells.period !== undefined } : undefined;
    const across = placedAlong(scratch, { origin: t[0], step: t[1], cells: width, turn }, x);
    const down = placedAlong(scratch, { origin: t[3], step: t[5], cells: height }, y);
    const meetsPole = this.polarRows.length > 0 && (down.low < 0 || down.high > height - 1);
    if (this.method !== 'cubic' || this.isRotated || meetsPole) {
      for (let i = 0; i < x.length; i++) out[i] = this.ownValueAt(x[i], y[i]);
    } else if (!resampleScattered(scratch, this.blocks, across, down, out)) {
      for (let i = 0; i < x.length; i++) if (Number.isNaN(out[i])) out[i] = this.ownValueAt(x[i], y[i]);
    }
  }

  /** At the raster's own coordinates. */
  ownValueAt(x: number, y: number): number {
    const { across, down, method } = this;
    const t = this.grid.transform;
    const polar = this.polarRowBefore(y);
    const east = this.eastOfOrigin(x);
    const north = (polar ? polar.latitude : y) - t[3];
    const area = t[1] * t[5] - t[2] * t[4];
    this.setAcross(this.isRotated ? (east * t[5] - north * t[2]) / area : east / t[1], across, 0);
    setStencil(method, this.isRotated ? (north * t[1] - east * t[4]) / area : north / t[5], this.grid.height, down, 0);
    if (across[STENCIL.block] < 0 || down[STENCIL.block] < 0) return Number.NaN;
    const i = across[STENCIL.block] | 0;
    const j = down[STENCIL.block] | 0;
    const cellI = across[STENCIL.cell] | 0;
    const cellJ = down[STENCIL.cell] | 0;
    const own = this.ownCells(i, j, i * BLOCK + cellI - APRON, j * BLOCK + cellJ - APRON);
    const block = own ?? this.blocks.get(0, i, j);
    const stride = own ? 4 : STRIDE;
    const at = own ? 5 : cellJ * STRIDE + cellI;
    let value = 0;
    for (let row = 0; row < 4; row++) value += down[row] * weigh(block, at + (row - 1) * stride - 1, across);
    if (Number.isNaN(value))
      value = besideVoid(method, block, at, stride, across[STENCIL.fraction], down[STENCIL.fraction]);
    return polar ? this.towardPole(polar, y, value) : value;
  }

  /** The sixteen cells around one, read alone, unless they meet an edge or their block has become worth making. */
  private ownCells(i: number, j: number, column: number, row: number): Float64Array | undefined {
    const { cells } = this;
    const visits = this.visits.get(0, i, j);
    if (visits.count >= VISITS_PER_BLOCK) return undefined;
    visits.count++;
    const isInside = column > 0 && row > 0 && column + 2 < cells.width && row + 2 < cells.height;
    return isInside ? cells.read({ column: column - 1, row: row - 1, width: 4, height: 4 }) : undefined;
  }

  private setAcross(column: number, out: Float64Array, at: number): void {
    const { width } = this.grid;
    // A raster that rings the body may still fall short of 360 degrees by its rounding.
    setStencil(this.method, this.cells.period ? clamp(column, 0, width) : column, width, out, at);
  }

  /** A longitude is first brought into the raster's own turn, so that one from 0 to 360 serves negative ones. */
  private eastOfOrigin(x: number): number {
    const { period } = this.frame;
    const turns = period < Infinity ? Math.floor((x - this.west) / period + 1e-12) * period : 0;
    return x - turns - this.grid.transform[0];
  }

  /** The last row of centres, for a latitude that lies between it and the pole. */
  polarRowBefore(y: number): PolarRow | undefined {
    const { polarRows } = this;
    for (let i = 0; i < polarRows.length; i++) if (y / polarRows[i].latitude > 1) return polarRows[i];
    return undefined;
  }

  /** Past the last row of centres, values ease to that row's mean, so that the pole has one height. */
  private towardPole(polar: PolarRow, y: number, value: number): number {
    const share = (Math.abs(y) - Math.abs(polar.latitude)) / (90 - Math.abs(polar.latitude));
    if (!(share > SNAP) || this.method === 'nearest') return value;
    polar.mean ??= mean(this.cells.read({ column: 0, row: polar.row, width: this.cells.period as number, height: 1 }));
    return lerp(value, polar.mean, Math.min(share, 1));
  }

  /** The stencils of a grid's columns and of its rows, in kernel memory. The raster must be aligned. */
  stencilsOn(scratch: KernelMemory, { xs, ys }: Axes): [Float64Array, Float64Array] {
    const { transform: t, height } = this.grid;
    const width = xs.length;
    const columns = scratch.array(Float64Array, width * STENCIL.length);
    const rows = scratch.array(Float64Array, ys.length * STENCIL.length);
    for (let i = 0; i < width; i++) this.setAcross(this.eastOfOrigin(xs[i]) / t[1], columns, i * STENCIL.length);
    for (let j = 0; j < ys.length; j++)
      setStencil(this.method, (ys[j] - t[3]) / t[5], height, rows, j * STENCIL.length);
    return [columns, rows];
  }

  /** Interpolates each raster row along x once, for all the sample rows that use it. */
  private sampleGrid(scratch: KernelMemory, axes: Axes, out: Float64Array): void {
    const width = axes.xs.length;
    const [columns, rows] = this.stencilsOn(scratch, axes);
    const cells = scratch.array(Float64Array, STRIDE * STRIDE);
    const lines = scratch.reserve(STRIDE * (8 * width + 1));
    const [columnRuns, rowRuns] = [runsByBlock(columns), runsByBlock(rows)];
    if (lengthOf(columnRuns) * lengthOf(rowRuns) < out.length) out.fill(Number.NaN);
    const address = scratch.addressOf(out);
    let needsCare = this.polarRows.length > 0;
    for (const down of rowRuns) {
      const [from, to] = linesUnder(rows, down.first, down.end);
      for (const { block, first, end } of columnRuns) {
        cells.set(this.blocks.get(0, block, down.block).subarray(from * STRIDE, to * STRIDE), from * STRIDE);
        const metVoid = scratch.kernels.resampleBlock({
          block: cells,
          side: STRIDE,
          columns: columns.byteOffset + 8 * STENCIL.length * first,
          width: end - first,
          rows: rows.byteOffset + 8 * STENCIL.length * down.first,
          height: down.end - down.first,
          lines,
          out: address + 8 * (down.first * width + first),
          outWidth: width,
        });
        needsCare ||= metVoid;
      }
    }
    scratch.copyBack(address, out);
    if (needsCare) this.mend(axes, out);
  }

  /** Voids and poles are rare enough to be left to the path for points. */
  private mend({ xs, ys }: Axes, out: Float64Array): void {
    for (let row = 0, at = 0; row < ys.length; row++) {
      const isPolar = this.polarRowBefore(ys[row]) !== undefined;
      for (let i = 0; i < xs.length; i++, at++)
        if (isPolar || Number.isNaN(out[at])) out[at] = this.ownValueAt(xs[i], ys[row]);
    }
  }
}

const lengthOf = (runs: { first: number; end: number }[]): number =>
  runs.reduce((sum, { first, end }) => sum + end - first, 0);

/** The range of a block's rows that some stencils read. */
function linesUnder(stencils: Float64Array, first: number, end: number): [number, number] {
  let low = STRIDE;
  let high = 0;
  for (let row = first; row < end; row++) {
    low = Math.min(low, stencils[row * STENCIL.length + STENCIL.cell]);
    high = Math.max(high, stencils[row * STENCIL.length + STENCIL.cell]);
  }
  return [low - 1, high + 3];
}

function mean(values: Float64Array): number {
  const known = values.filter((value) => !Number.isNaN(value));
  return known.reduce((sum, value) => sum + value, 0) / known.length;
}
