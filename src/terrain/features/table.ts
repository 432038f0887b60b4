import type { Disc } from '../bodies/body.ts';

/** The columns that every kind of feature starts with. The first five are as `Body.place` writes them. */
export const X = 0;
export const Y = 1;
export const MAP = 2;
export const DIAMETER = 5;
export const ID = 6;
export const FIRST_OWN_COLUMN = 7;

/** Features as rows of numbers in one array. A row is named by `at`, the index of its first number. */
export class FeatureTable {
  values: Float64Array;
  /** Just past the last row. */
  end = 0;

  constructor(
    readonly stride: number,
    expectedRows = 16,
  ) {
    this.values = new Float64Array(stride * expectedRows);
  }

  get count(): number {
    return this.end / this.stride;
  }

  /** Appends a row and returns where it is. This may replace `values`. */
  add(): number {
    if (this.end === this.values.length) {
      const grown = new Float64Array(2 * this.end + this.stride);
      grown.set(this.values);
      this.values = grown;
    }
    this.end += this.stride;
    return this.end - this.stride;
  }

  dropLast(): void {
    this.end -= this.stride;
  }

  copy(from: FeatureTable, at: number): void {
    const to = this.add();
    for (let column = 0; column < this.stride; column++) this.values[to + column] = from.values[at + column];
  }

  column(index: number): Float64Array {
    const column = new Float64Array(this.count);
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
    for (let at = 0; at < from.end; at += from.stride) {
      const diameterM = from.values[at + DIAMETER];
      if (diameterM > aboveM && from.isNear(at, disc, reachPerDiameter * diameterM)) this.copy(from, at);
    }
  }

  /** As `filtered`, in place. A row may be changed while it is being judged. */
  retain(keep: (at: number) => boolean): this {
    const { end, stride, values } = this;
    this.end = 0;
    for (let at = 0; at < end; at += stride) {
      if (!keep(at)) continue;
      if (at > this.end) values.copyWithin(this.end, at, at + stride);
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
    const rows: number[] = [];
    for (let at = 0; at < this.end; at += this.stride) rows.push(at);
    return rows.sort((first, second) => compare(this.values, first, second));
  }

  sorted(compare: RowComparison): FeatureTable {
    if (this.count < 2) return this;
    const sorted = new FeatureTable(this.stride, this.count);
    for (const at of this.rowsInOrder(compare)) sorted.copy(this, at);
    return sorted;
  }
}

type RowComparison = (values: Float64Array, first: number, second: number) => number;

/** Asks for the features wider than `aboveM` that reach a disc. */
export interface Search {
  readonly disc: Disc;
  readonly aboveM: number;
  /** How far a feature reaches from its centre, in map metres for each metre of its diameter. */
  readonly reachPerDiameter: number;
}
