import type { Body, Disc } from '../bodies/body.ts';
import { isWithinSides } from './sides.ts';

/** The columns that every kind of feature starts with. The first five are as `Body.place` writes them. */
export const X = 0;
export const Y = 1;
export const MAP = 2;
export const DIAMETER = 5;
export const ID = 6;
export const FIRST_OWN_COLUMN = 7;

/** Up to this many rows, insertion is quicker than the built-in sort. */
const SHORT_SORT = 24;
/** In numbers. */
const LARGE = 2 ** 15;
/** Small tables that are kept share arrays of this many numbers, since each array of its own is slow to make and free. */
const SLAB = 2 ** 12;
let [slab, slabEnd] = [new Float64Array(0), 0];

/** Features as rows of numbers in one array. A row is named by `at`, the index of its first number. */
export class FeatureTable {
  values: Float64Array;
  /** Just past the last row. */
  end = 0;

  constructor(
    readonly stride: number,
    /** The number of rows to expect, or an array to hold them. */
    room: number | Float64Array = 16,
  ) {
    this.values = typeof room === 'number' ? new Float64Array(stride * room) : room;
  }

  get count(): number {
    return this.end / this.stride;
  }

  /** Appends a row and returns where it is. This may replace `values`. */
  add(): number {
    if (this.end === this.values.length) this.grow(this.stride);
    this.end += this.stride;
    return this.end - this.stride;
  }

  append({ values, end }: FeatureTable): void {
    if (this.end + end > this.values.length) this.grow(end);
    this.values.set(values.subarray(0, end), this.end);
    this.end += end;
  }

  /** Pages that are never written cost nothing, and each new array does. */
  private grow(more: number): void {
    const grown = new Float64Array((this.end < LARGE ? 8 : 2) * this.end + more);
    grown.set(this.values);
    this.values = grown;
  }

  /** Fills a row's surface coordinates from its map position. */
  locate(at: number, body: Body): void {
    const { values } = this;
    body.coordinatesAt(values[at + MAP], values[at + MAP + 1], values[at + MAP + 2], values, at);
  }

  dropLast(): void {
    this.end -= this.stride;
  }

  copy(from: FeatureTable, at: number): void {
    const to = this.add();
    const { values, stride } = this;
    const source = from.values;
    for (let column = 0; column < stride; column++) values[to + column] = source[at + column];
  }

  /** A copy that takes no more memory than its rows, for a cache. */
  compact(): FeatureTable {
    const { end, values } = this;
    if (slabEnd + end > slab.length) [slab, slabEnd] = [new Float64Array(Math.max(SLAB, end)), 0];
    const copy = new FeatureTable(this.stride, slab.subarray(slabEnd, slabEnd + end));
    if (end > SLAB / 16) slab.set(values.subarray(0, end), slabEnd);
    else for (let i = 0; i < end; i++) slab[slabEnd + i] = values[i];
    slabEnd += end;
    copy.end = end;
    return copy;
  }

  column(index: number, column: Float64Array = new Float64Array(this.count)): Float64Array {
    for (let row = 0; row < column.length; row++) column[row] = this.values[row * this.stride + index];
    return column;
  }

  /** Whether a row's centre is within `reach` of a disc, in map metres. */
  isNear(at: number, disc: Disc, reach: number): boolean {
    const x = this.values[at + MAP] - disc.x;
    const y = this.values[at + MAP + 1] - disc.y;
    const z = this.values[at + MAP + 2] - disc.z;
    const limit = (disc.radius + reach) * (1 + 1e-9);
    return x * x + y * y + z * z <= limit * limit;
  }

  discAt(at: number, radius: number): Disc {
    return { x: this.values[at + MAP], y: this.values[at + MAP + 1], z: this.values[at + MAP + 2], radius };
  }

  /** Appends the rows of `from` that a search finds. */
  collect(from: FeatureTable, { disc, aboveM, reachPerDiameter }: Search): void {
    const { values, end, stride } = from;
    const { x, y, z, radius, sides } = disc;
    for (let at = 0; at < end; at += stride) {
      const diameterM = values[at + DIAMETER];
      const limit = (radius + reachPerDiameter * diameterM) * (1 + 1e-9);
      const squared = (values[at + MAP] - x) ** 2 + (values[at + MAP + 1] - y) ** 2 + (values[at + MAP + 2] - z) ** 2;
      if (!(squared <= limit * limit && diameterM > aboveM)) continue;
      if (!sides || isWithinSides(sides, values[at + MAP], values[at + MAP + 1], values[at + MAP + 2], limit))
        this.copy(from, at);
    }
  }

  /** As `filtered`, in place. A row may be changed while it is being judged. */
  retain(keep: (at: number) => boolean): this {
    const { end, stride, values } = this;
    this.end = 0;
    for (let at = 0; at < end; at += stride) {
      if (!keep(at)) continue;
      for (let column = 0; at > this.end && column < stride; column++) values[this.end + column] = values[at + column];
      this.end += stride;
    }
    return this;
  }

  filtered(keep: (at: number) => boolean): FeatureTable {
    const kept = new FeatureTable(this.stride, this.count);
    for (let at = 0; at < this.end; at += this.stride) if (keep(at)) kept.copy(this, at);
    return kept;
  }

  /** Where each row is, in the order of a comparison. */
  rowsInOrder(compare: RowComparison): number[] {
    const { values, stride, count } = this;
    const rows: number[] = [];
    if (count <= SHORT_SORT) {
      for (let at = 0; at < this.end; at += stride) rows.push(at);
      return sortRun(rows, 0, count, values, compare);
    }
    // A typed array sorts with no calls. Each key is the top half of the leading column's number, then the row's place.
    const keys = new Float64Array(count);
    const halves = new Int32Array(keys.buffer);
    for (let row = 0; row < count; row++) {
      keys[row] = compare.sign * (values[row * stride + compare.column] + 0);
      halves[2 * row] = row;
    }
    keys.sort();
    for (let row = 0, first = 0; row < count; row++) {
      rows.push(halves[2 * row] * stride);
      if (row + 1 < count && halves[2 * row + 3] === halves[2 * first + 1]) continue;
      if (row > first) sortRun(rows, first, row + 1, values, compare);
      first = row + 1;
    }
    return rows;
  }

  sorted(compare: RowComparison): FeatureTable {
    if (this.count < 2) return this;
    const sorted = new FeatureTable(this.stride, this.count);
    for (const at of this.rowsInOrder(compare)) sorted.copy(this, at);
    return sorted;
  }
}

/** It must order rows by `sign` times one finite column, before all else. */
export interface RowComparison {
  (values: Float64Array, first: number, second: number): number;
  readonly column: number;
  readonly sign: number;
}

function sortRun(rows: number[], first: number, end: number, values: Float64Array, compare: RowComparison): number[] {
  if (end - first > SHORT_SORT) {
    const run = rows.slice(first, end).sort((one, other) => compare(values, one, other));
    for (let place = first; place < end; place++) rows[place] = run[place - first];
    return rows;
  }
  for (let next = first + 1; next < end; next++) {
    const row = rows[next];
    let place = next;
    for (; place > first && compare(values, rows[place - 1], row) > 0; place--) rows[place] = rows[place - 1];
    rows[place] = row;
  }
  return rows;
}

/** Asks for the features wider than `aboveM` that reach a disc. */
export interface Search {
  readonly disc: Disc;
  readonly aboveM: number;
  /** How far a feature reaches from its centre, in map metres for each metre of its diameter. */
  readonly reachPerDiameter: number;
}
