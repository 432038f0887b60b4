import type { Samples } from './samples.ts';
import type { Water } from './water.ts';

/** The kinds of ground in a landscape, in the order of their weights. */
export const LAND_KINDS = ['rock', 'scree', 'soil', 'sand', 'grass', 'forest', 'wet', 'snow', 'river', 'road'] as const;
export type LandKind = (typeof LAND_KINDS)[number];

/** What the finished ground is like under a batch. It lies in kernel memory within the caller's scope. */
export interface Habitat {
  readonly heights: Float64Array;
  readonly water: Water | undefined;
  readonly relief: { readonly gradients: Float32Array };
  /** None on barren ground. `shares` follow `LAND_KINDS`, and `moisture` is 1 where forest has all that it needs. */
  readonly land:
    | { readonly shares: readonly Float32Array[]; readonly temperatureC: Float32Array; readonly moisture: Float32Array }
    | undefined;
  field(name: 'road' | 'river_distance' | 'water_level'): Float32Array | undefined;
}

/** `width` is the length of the rows, if the samples form a lattice. */
export type HabitatReader = (samples: Samples, width?: number) => Habitat;
