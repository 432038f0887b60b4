import { byteLengthOf } from '../core/cache.ts';
import { catmullRom, lerp } from '../core/math/curves.ts';
import type { Axes, Points } from '../core/math/points.ts';
import type { Body, Lattice } from './bodies/body.ts';
import { CellCache } from './cell-cache.ts';
import { Samples } from './samples.ts';

/** Cells along a block's side: a compromise between the cost of one lone read and the overhead of a batch. */
const BLOCK = 32;

/** Cubic has no crease at a cell's edge, which a low sun would show. Both pass through the nodes. */
export type Interpolation = 'linear' | 'cubic';

function isBlank(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] !== 0) return false;
  return true;
}

/**
 * Any function of position, computed at the nodes of a lattice as they are needed and interpolated between them.
 * The lattice is fixed to the world, so a value does not depend on who asked first.
 */
export class CachedField {
  private readonly lattice: Lattice;
  private readonly blocks: CellCache<Float64Array>;
  private readonly located = new Float64Array(5);
  private readonly rows = new Float64Array(4);
  private readonly lastCell: number;
  /** The rings of nodes that a block holds beyond its own cells. */
  private readonly margin: number;
  /** Nodes along a block's side. */
  private readonly side: number;

  /** @internal `compute` gives the values at a batch of nodes, and may leave them in kernel memory. */
  constructor(
    private readonly body: Body,
    private readonly pitchM: number,
    compute: (nodes: Samples) => Float64Array,
    interpolation: Interpolation = 'linear',
  ) {
    this.lattice = body.lattice(pitchM);
    this.lastCell = this.lattice.cellsAcross - 1;
    this.margin = interpolation === 'cubic' ? 1 : 0;
    this.side = BLOCK + 1 + 2 * this.margin;
    this.blocks = new CellCache<Float64Array>(byteLengthOf, (face, i, j) =>
      body.scratch.scoped(() => compute(this.nodesOf(face, i * BLOCK, j * BLOCK)).slice()),
    );
  }

  /** The value at surface coordinates. */
  valueAt(x: number, y: number): number {
    const { located } = this;
    this.body.place(x, y, located, 0);
    return this.valueToward(located[2], located[3], located[4]);
  }

  /** The value at a position in metres, on the datum or anywhere above or below it. */
  valueToward(x: number, y: number, z: number): number {
    this.lattice.locate(x, y, z, this.located);
    this.interpolate(this.located, 0);
    return this.located[0];
  }

  /** Writes the value at each sample. */
  read(samples: Samples, out: Float64Array): void {
    if (samples.positionAxes) this.readOnGrid(samples.positionAxes, out);
    else this.readToward(samples.positions, out);
  }

  /** True only if the value is 0 at every sample. It is quick, and can tell only for a grid on a plane. */
  isBlankUnder({ positionAxes }: Samples): boolean {
    if (!positionAxes) return false;
    const [columns, rows] = this.body.scratch.scoped(() =>
      [positionAxes.xs, positionAxes.ys].map((axis) => this.placeAxis(axis).runs),
    );
    return rows.every((row) => columns.every((column) => isBlank(this.blocks.get(0, column.block, row.block))));
  }

  /** As `valueToward`, for many positions. */
  readToward({ x, y, z }: Points, out: Float64Array): void {
    const { lattice, located } = this;
    for (let i = 0; i < x.length; i++) {
      lattice.locate(x[i], y[i], z ? z[i] : 0, located);
      this.interpolate(out, i);
    }
  }

  /** Writes the value at the place in `located`. Numbers pass through arrays, as returning one would allocate it. */
  private interpolate(out: Float64Array, index: number): void {
    const { located, side, lastCell } = this;
    const i = Math.floor(Math.min(located[1], lastCell));
    const j = Math.floor(Math.min(located[2], lastCell));
    const u = located[1] - i;
    const v = located[2] - j;
    const blockI = Math.floor(i / BLOCK);
    const blockJ = Math.floor(j / BLOCK);
    const block = this.blocks.get(located[0] | 0, blockI, blockJ);
    let at = ((j - blockJ * BLOCK) * side + (i - blockI * BLOCK)) | 0;
    if (this.margin === 0) {
      out[index] = lerp(lerp(block[at], block[at + 1], u), lerp(block[at + side], block[at + side + 1], u), v);
      return;
    }
    const { rows } = this;
    for (let row = 0; row < 4; row++, at += side)
      rows[row] = catmullRom(block[at], block[at + 1], block[at + 2], block[at + 3], u);
    out[index] = catmullRom(rows[0], rows[1], rows[2], rows[3], v);
  }

  /** On a plane, a grid meets each block in a rectangle, which is interpolated along one axis and then the other. */
  private readOnGrid({ xs, ys }: Axes, out: Float64Array): void {
    const { scratch } = this.body;
    const { top } = scratch;
    const { side, margin } = this;
    const [columns, rows] = [this.placeAxis(xs), this.placeAxis(ys)];
    const values = scratch.addressOf(out);
    const nodes = scratch.reserve(side * side * 8);
    const work = scratch.reserve(side * (xs.length + 1) * 8);
    for (const row of rows.runs) {
      for (const column of columns.runs) {
        scratch.float64.set(this.blocks.get(0, column.block, row.block), nodes >>> 3);
        scratch.kernels.interpolateBlock({
          nodes,
          side,
          isCubic: margin === 1,
          us: columns.places + column.first * 8,
          width: column.count,
          vs: rows.places + row.first * 8,
          height: row.count,
          work,
          out: values + (row.first * xs.length + column.first) * 8,
          outWidth: xs.length,
        });
      }
    }
    scratch.copyBack(values, out);
    scratch.top = top;
  }

  /** Splits an axis into runs that share a block, and gives the address of each coordinate's place in it, in cells. */
  private placeAxis(axis: Float64Array) {
    const { scratch } = this.body;
    const places = scratch.reserve(axis.length * 8);
    const runs: { block: number; first: number; count: number }[] = [];
    for (let i = 0; i < axis.length; i++) {
      const place = axis[i] / this.pitchM;
      const block = Math.floor(place / BLOCK);
      // A hair below zero, the difference would round up to the next block.
      scratch.float64[(places >>> 3) + i] = Math.min(place - block * BLOCK, BLOCK - 1e-12);
      if (i === 0 || runs[runs.length - 1].block !== block) runs.push({ block, first: i, count: 0 });
      runs[runs.length - 1].count++;
    }
    return { places, runs };
  }

  private nodesOf(face: number, firstI: number, firstJ: number): Samples {
    const [i, j] = [firstI - this.margin, firstJ - this.margin];
    return new Samples(this.body, this.lattice.axes?.(i, j, this.side - 1) ?? this.listNodes(face, i, j), this.pitchM);
  }

  private listNodes(face: number, firstI: number, firstJ: number): Points {
    const { scratch } = this.body;
    const { lattice, side } = this;
    const last = lattice.cellsAcross + this.margin;
    const placed = new Float64Array(5);
    const [x, y] = [scratch.array(Float64Array, side * side), scratch.array(Float64Array, side * side)];
    for (let node = 0; node < x.length; node++) {
      const i = Math.min(firstI + (node % side), last);
      const j = Math.min(firstJ + Math.floor(node / side), last);
      lattice.place(face, i, j, placed, 0);
      x[node] = placed[0];
      y[node] = placed[1];
    }
    return { x, y };
  }
}
