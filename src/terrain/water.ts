import type { Vector } from '../core/geometry/cube.ts';
import type { Samples } from './samples.ts';

/** The water at each sample of a batch. Like the batch, it lives in kernel memory. */
export interface Water {
  /** Its surface, in metres; NaN where the ground is dry. */
  readonly levelsM: Float64Array;
  /** The share of each sample's cell that river channels cover, which pictures use to draw those too fine to resolve. */
  readonly channels: Float64Array;
}

/** @internal */
export const noWater = ({ count, scratch }: Samples): Water => ({
  levelsM: scratch.array(Float64Array, count).fill(Number.NaN),
  channels: scratch.array(Float64Array, count).fill(0),
});

/** A stream from a source or a confluence to the next confluence or its mouth. */
export interface RiverLine {
  /** Downstream: surface coordinates, and the height of the valley's floor. */
  readonly points: Vector[];
  /** Drained at its lower end. */
  readonly areaM2: number;
  /** Strahler order on the lattice, and 0 for a creek below it. */
  readonly order: number;
  readonly widthM: number;
  readonly depthM: number;
}

/** Streams in pieces. Only `piece` solves any drainage. */
export interface RiverListing {
  /** At most about this many. */
  readonly expectedCount: number;
  pieceCount(): number;
  piece(index: number): RiverLine[];
}

/** A reach as a bake's rivers.geojson lists it. */
export interface RiverFeature {
  readonly properties: { readonly area_km2: number; readonly order: number; readonly width_m: number };
  readonly geometry: { readonly coordinates: readonly (readonly number[])[] };
}
