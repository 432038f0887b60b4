import { byteLengthOf } from '../../core/cache.ts';
import type { Body, Disc, Lattice } from '../../terrain/bodies/body.ts';
import { CellCache } from '../../terrain/cell-cache.ts';
import { BOUND, LAKE_NODE, LENGTH, SEGMENT } from './layout.ts';
import { chordSquare } from './segment.ts';

/** Cells along the side of a block, whose records are made together. */
export const BLOCK = 8;
/** On a small body, distances in space exceed those that a record measures by up to this factor. */
const CURVATURE = 1.06;

/** A kind of record: its length, and whether one can change anything in a disc. */
export interface Layout {
  readonly stride: number;
  touches(records: Float64Array, at: number, disc: Disc): boolean;
}

/** How far from its chord a segment can change anything, on a sphere of this radius. */
export function segmentReachM(records: Float64Array, at: number, radiusM: number): number {
  const sagM = (records[at + LENGTH] * records[at + LENGTH]) / (8 * radiusM);
  return CURVATURE * (records[at + BOUND] + sagM);
}

export const segmentLayout = (radiusM: number): Layout => ({
  stride: SEGMENT,
  touches(records, at, { x, y, z, radius }) {
    const withinM = segmentReachM(records, at, radiusM) + radius;
    return chordSquare(records, at, x, y, z) < withinM * withinM;
  },
});

export const lakeLayout = (reachM: number): Layout => ({
  stride: LAKE_NODE,
  touches: (records, at, { x, y, z, radius }) =>
    (records[at] - x) ** 2 + (records[at + 1] - y) ** 2 + (records[at + 2] - z) ** 2 < (reachM + radius) ** 2,
});

/** Records that belong to the cells of one lattice, made a block at a time as they are needed, and found by place. */
export class Level {
  /** What `gather` found. */
  records = new Float64Array(1024);
  /** The length of `records` in use. */
  filled = 0;
  readonly blockLattice: Lattice;
  readonly blocks: CellCache<Float64Array>;
  private gathered: Disc | undefined;

  /** No record changes anything more than `marginM` from its cell. `make` is given a block's first cell. */
  constructor(
    body: Body,
    readonly cellM: number,
    readonly marginM: number,
    private readonly layout: Layout,
    make: (face: number, i: number, j: number) => number[],
  ) {
    this.blockLattice = body.lattice(BLOCK * cellM);
    this.blocks = new CellCache<Float64Array>(
      byteLengthOf,
      (face, i, j) => new Float64Array(make(face, i * BLOCK, j * BLOCK)),
    );
  }

  /** Lists all that reach a disc. It takes a little more, which serves the next point along a track too. */
  gather(wanted: Disc): void {
    const last = this.gathered;
    const apartM = last ? Math.hypot(last.x - wanted.x, last.y - wanted.y, last.z - wanted.z) : Infinity;
    if (last && apartM + wanted.radius <= last.radius && last.radius < 2 * wanted.radius + this.cellM) return;
    const disc = { x: wanted.x, y: wanted.y, z: wanted.z, radius: wanted.radius + this.cellM / 4 };
    const { stride } = this.layout;
    this.filled = 0;
    this.blockLattice.cover({ ...disc, radius: disc.radius + this.marginM }, (face, i, j) => {
      const block = this.blocks.get(face, i, j);
      this.makeRoom(block.length);
      const { records, layout } = this;
      for (let at = 0; at < block.length; at += stride) {
        if (!layout.touches(block, at, disc)) continue;
        for (let part = 0; part < stride; part++) records[this.filled + part] = block[at + part];
        this.filled += stride;
      }
    });
    this.gathered = disc;
  }

  private makeRoom(more: number): void {
    if (this.filled + more <= this.records.length) return;
    const records = new Float64Array(2 * (this.filled + more));
    records.set(this.records);
    this.records = records;
  }
}
