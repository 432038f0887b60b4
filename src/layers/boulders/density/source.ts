import type { SizeBand } from '../../../terrain/features/sizes.ts';
import type { Area } from '../../../terrain/features/uneven-population.ts';
import type { Samples } from '../../../terrain/samples.ts';
import type { SizeFamily } from './families.ts';

/** A source's boulders at each sample: the family's member for `values`, times `factors`. All lie in kernel memory. */
export interface Conditions {
  readonly values: Float64Array;
  readonly factors: Float64Array;
  /** If the source sets its boulders' wear. */
  readonly wears?: Float64Array;
}

/** What need not be told apart: much smaller clusters are averaged, and craters no wider are left out. */
export interface Blur {
  readonly clustersM: number;
  readonly cratersM: number;
}

export const SHARP: Blur = { clustersM: 0, cratersM: 0 };

/** One Poisson process of boulders, whose density varies from place to place. */
export interface Source {
  readonly name: string;
  readonly family: SizeFamily;
  /** The greatest of `factors` anywhere. */
  readonly peak: number;
  at(samples: Samples, blur: Blur): Conditions;
  /** No less than a band's share of the family's envelope, times the factor, in an area. Unset if nothing varies. */
  readonly mostIn?: (area: Area, band: SizeBand) => number;
}

export const filled = (samples: Samples, value: number) =>
  samples.scratch.array(Float64Array, samples.count).fill(value);
