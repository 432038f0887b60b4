import type { RasterShape } from '../../core/math/distance.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';

/**
 * The connected patches of a raster's chosen cells, corners counting as contact. Cells are kept as runs along rows,
 * so cost follows the length of the patches' edges more than their area.
 */
export class Patches {
  /** Cells in each patch. Patches are numbered as they are first met, row by row. */
  readonly areas: number[] = [];
  private readonly rowStart: Int32Array;
  private readonly from: number[] = [];
  private readonly to: number[] = [];
  private readonly patch: Int32Array;

  /** `chosen` has a flag for each value that the raster may hold. */
  constructor(raster: Uint8Array, chosen: ArrayLike<number>, shape: RasterShape) {
    const { from, to } = this;
    const { width, height } = shape;
    this.rowStart = new Int32Array(height + 1);
    const view = viewOf(raster);
    for (let y = 0; y < height; y++) {
      const [base, last] = [y * width, (y + 1) * width];
      for (let at = base, end = base, wasChosen = false; at < last; at = end) {
        end = runEnd(view, at, last);
        if (chosen[raster[at]] && !wasChosen) from.push(at - base);
        wasChosen = Boolean(chosen[raster[at]]);
        if (wasChosen) to[from.length - 1] = end - base;
      }
      this.rowStart[y + 1] = from.length;
    }
    this.patch = this.joinRuns(shape);
    // A run's parent always comes before it, and so has its number already.
    this.patch.forEach((parent, run, patch) => {
      patch[run] = parent === run ? this.areas.push(0) - 1 : patch[parent];
      this.areas[patch[run]] += to[run] - from[run];
    });
  }

  /** Union-find over runs that touch. */
  private joinRuns({ width, height, wrapsX }: RasterShape): Int32Array {
    const { from, to, rowStart } = this;
    const parent = Int32Array.from(from.keys());
    const root = (start: number) => {
      let run = start;
      for (; parent[run] !== run; run = parent[run]) parent[run] = parent[parent[run]];
      return run;
    };
    const join = (a: number, b: number) => {
      const [first, second] = [root(a), root(b)];
      parent[Math.max(first, second)] = Math.min(first, second);
    };
    const joinOverSeam = (westRow: number, eastRow: number) => {
      const [west, east] = [rowStart[westRow], rowStart[eastRow + 1] - 1];
      if (west === rowStart[westRow + 1] || east < rowStart[eastRow]) return;
      if (from[west] === 0 && to[east] === width) join(west, east);
    };
    for (let y = 0; y < height; y++) {
      if (wrapsX) joinOverSeam(y, y);
      if (y === 0) continue;
      if (wrapsX) joinOverSeam(y, y - 1);
      if (wrapsX) joinOverSeam(y - 1, y);
      for (let above = rowStart[y - 1], run = rowStart[y]; above < rowStart[y] && run < rowStart[y + 1]; ) {
        if (from[above] <= to[run] && from[run] <= to[above]) join(above, run);
        if (to[above] < to[run]) above++;
        else run++;
      }
    }
    return parent;
  }

  /** The patch that holds a cell, or −1. */
  at(x: number, y: number): number {
    for (let low = this.rowStart[y], high = this.rowStart[y + 1]; low < high; ) {
      const run = (low + high) >> 1;
      if (x < this.from[run]) high = run;
      else if (x >= this.to[run]) low = run + 1;
      else return this.patch[run];
    }
    return -1;
  }

  /** Visits each run: the cells of row `y` from `from` up to, and not including, `to`. */
  forEachRun(visit: (patch: number, y: number, from: number, to: number) => void): void {
    for (let y = 0, run = 0; y < this.rowStart.length - 1; y++) {
      for (; run < this.rowStart[y + 1]; run++) visit(this.patch[run], y, this.from[run], this.to[run]);
    }
  }
}
