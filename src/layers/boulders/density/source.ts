import { scratch } from '../../../kernels/memory.ts';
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

/** One Poisson process of boulders, whose density varies from place to place. */
export interface Source {
  readonly name: string;
  readonly family: SizeFamily;
  /** The greatest of `factors` anywhere. */
  readonly peak: number;
  /** With `blurM`, what varies over less than about that distance may be averaged or left out. */
  at(samples: Samples, blurM: number): Conditions;
  /** No less than a band's share of the family's envelope, times the factor, in an area. Unset if nothing varies. */
  readonly mostIn?: (area: Area, band: SizeBand) => number;
}

export const filled = (samples: Samples, value: number) => scratch.array(Float64Array, samples.count).fill(value);
