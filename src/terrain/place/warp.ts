import type { Window } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import type { Pair } from '../../formats/projection.ts';
import { CellCache } from '../cell-cache.ts';

/** The edges of a window within a cell that passed bow out by less than this share of its size. */
const BULGE = 0.05;
/** Where a cell is tested, as shares of its side: between the nodes, where a parabola strays most. */
const PROBES = [
  [0.21, 0.21],
  [0.79, 0.21],
  [0.21, 0.79],
  [0.79, 0.79],
];

/**
 * A change of coordinates made cheap: it is worked out at three by three nodes in each cell of a lattice, with parabolas
 * between them. The lattice is fixed to the world, so tiles agree. Where parabolas will not do, as round a pole, every
 * point is projected.
 */
export class Warp {
  /** For x and then y, the factors of 1, v and v² for each of 1, u and u². Empty for a cell that failed its test. */
  private readonly cells = new CellCache(
    () => 0,
    (_face, i, j) => this.fit(i, j),
  );

  constructor(
    private readonly project: (x: number, y: number) => Pair,
    private readonly pitch: number,
    /** In the units of the result. */
    private readonly tolerance: number,
    /** Of the result's x. Between nodes it runs on past a seam. */
    private readonly period = Number.POSITIVE_INFINITY,
  ) {}

  /** Writes the two new coordinates from `at` on. */
  at(x: number, y: number, out: Float64Array, at: number): void {
    const [i, j] = [Math.floor(x / this.pitch), Math.floor(y / this.pitch)];
    const cell = this.cells.get(0, i, j);
    if (cell.length === 0) {
      out.set(this.project(x, y), at);
      return;
    }
    out[at] = surface(cell, 0, x / this.pitch - i, y / this.pitch - j);
    out[at + 1] = surface(cell, 9, x / this.pitch - i, y / this.pitch - j);
  }

  /** As `at`, for many points. */
  atEach({ x, y }: Points, out: Points): void {
    const { pitch } = this;
    for (let at = 0; at < x.length; at++) {
      const u = x[at] / pitch;
      const v = y[at] / pitch;
      const i = Math.floor(u);
      const j = Math.floor(v);
      const cell = this.cells.get(0, i, j);
      if (cell.length === 0) [out.x[at], out.y[at]] = this.project(x[at], y[at]);
      else {
        out.x[at] = surface(cell, 0, u - i, v - j);
        out.y[at] = surface(cell, 9, u - i, v - j);
      }
    }
  }

  /** As `at`, for a grid, row by row. */
  on(scratch: KernelMemory, { xs, ys }: Axes, { x, y }: Points): void {
    const { pitch } = this;
    const columns = xs.map((east) => Math.floor(east / pitch));
    const { top, float64 } = scratch;
    const shares = scratch.addressOf(xs.map((east, column) => east / pitch - columns[column]));
    const results = [scratch.addressOf(x), scratch.addressOf(y)];
    for (let first = 0, end = 0; first < xs.length; first = end) {
      while (end < xs.length && columns[end] === columns[first]) end++;
      for (let row = 0; row < ys.length; row++) {
        const j = Math.floor(ys[row] / pitch);
        const cell = this.cells.get(0, columns[first], j);
        const start = row * xs.length;
        for (let i = first; cell.length === 0 && i < end; i++)
          [float64[results[0] / 8 + start + i], float64[results[1] / 8 + start + i]] = this.project(xs[i], ys[row]);
        const v = ys[row] / pitch - j;
        for (let at = 0; at < cell.length; at += 9) {
          const out = results[at / 9] + 8 * (start + first);
          scratch.kernels.parabolaAt({
            us: shares + 8 * first,
            count: end - first,
            a: parabola(cell, at, v),
            b: parabola(cell, at + 3, v),
            c: parabola(cell, at + 6, v),
            out,
          });
        }
      }
    }
    scratch.copyBack(results[0], x);
    scratch.copyBack(results[1], y);
    scratch.top = top;
  }

  /** What a window becomes, or a little more. Nothing, if it is too large or too bent to tell from its corners. */
  windowOf({ minX, minY, maxX, maxY }: Window): Window | undefined {
    if (Math.max(maxX - minX, maxY - minY) > this.pitch) return undefined;
    const corners = new Float64Array(8);
    for (let corner = 0; corner < 4; corner++) {
      const [x, y] = [corner & 1 ? maxX : minX, corner & 2 ? maxY : minY];
      if (this.cells.get(0, Math.floor(x / this.pitch), Math.floor(y / this.pitch)).length === 0) return undefined;
      this.at(x, y, corners, 2 * corner);
    }
    const [[west, east], [south, north]] = [0, 1].map((axis) => {
      const values = corners.filter((_, at) => at % 2 === axis);
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return [low - BULGE * (high - low), high + BULGE * (high - low)];
    });
    return { minX: west, minY: south, maxX: east, maxY: north };
  }

  private fit(i: number, j: number): Float64Array {
    const { pitch, period } = this;
    const [middle] = this.project((i + 0.5) * pitch, (j + 0.5) * pitch);
    const exact = (u: number, v: number) => {
      const [x, y] = this.project((i + u) * pitch, (j + v) * pitch);
      return [period < Infinity ? x - period * Math.round((x - middle) / period) : x, y];
    };
    const cell = new Float64Array(18);
    for (let node = 0; node < 9; node++) [cell[node], cell[9 + node]] = exact(Math.floor(node / 3) / 2, (node % 3) / 2);
    for (let line = 0; line < 6; line++) toFactors(cell, 3 * line, 1);
    for (let line = 0; line < 6; line++) toFactors(cell, line < 3 ? line : line + 6, 3);
    const isClose = PROBES.every(([u, v]) =>
      exact(u, v).every((value, axis) => Math.abs(value - surface(cell, 9 * axis, u, v)) <= this.tolerance),
    );
    return isClose ? cell : new Float64Array(0);
  }
}

/** Turns three values, at 0, ½ and 1, into the factors of the parabola through them. */
function toFactors(values: Float64Array, at: number, step: number): void {
  const [half, whole] = [values[at + step] - values[at], values[at + 2 * step] - values[at]];
  values[at + step] = 4 * half - whole;
  values[at + 2 * step] = 2 * whole - 4 * half;
}

const parabola = (factors: Float64Array, at: number, t: number): number =>
  factors[at] + t * (factors[at + 1] + t * factors[at + 2]);

const surface = (cell: Float64Array, at: number, u: number, v: number): number =>
  parabola(cell, at, v) + u * (parabola(cell, at + 3, v) + u * parabola(cell, at + 6, v));
