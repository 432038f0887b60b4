/** Size distributions that change from place to place with one number. */

import { formatNumber, refuse } from '../../../core/input/errors.ts';
import { clamp } from '../../../core/math/curves.ts';
import { power } from '../../../core/math/power.ts';
import type { SizeBand, SizeDistribution } from '../../../terrain/features/sizes.ts';
import { scaled } from '../../shared/density-map.ts';
import { powerLaws } from '../../sizes/laws.ts';
import type { GolombekRapp } from './golombek-rapp.ts';

export interface SizeFamily {
  /** The least and greatest that the number can be. */
  readonly range: readonly [number, number];
  /** Whether each member's density is in proportion to the number. */
  readonly isScaled?: boolean;
  /** Has at least as many of every size as any member. */
  readonly envelope: SizeDistribution;
  member(value: number): SizeDistribution;
  /** A member's density at a diameter, over the envelope's. */
  share(value: number, diameterM: number): number;
  /** No less than that share, for any value in a range and any diameter in a band. */
  mostShare(range: readonly [number, number], band: SizeBand): number;
}

/** The number multiplies the density. */
export function scaledFamily(sizes: SizeDistribution, peak: number): SizeFamily {
  return {
    range: [0, peak],
    isScaled: true,
    envelope: scaled(sizes, peak),
    member: (factor) => scaled(sizes, factor),
    share: (factor) => factor / peak,
    mostShare: ([, factor]) => factor / peak,
  };
}

/** The number multiplies k, so rich ground also has larger rocks. */
export function golombekRappFamily(sizes: GolombekRapp, peak: number): SizeFamily {
  const richest = sizes.times(peak);
  if (richest.k >= 1) {
    const reached = `patches, bedrock or a density map raise it to ${formatNumber(richest.k)}`;
    refuse('coverage', `${reached}, but rocks cannot cover all the ground; lower it or them`);
  }
  if (!sizes.growsWithK) return scaledFamily(sizes, peak);
  return {
    range: [0, peak],
    envelope: richest,
    member: (factor) => sizes.times(factor),
    share: (factor, diameterM) => richest.ratio(factor / peak, diameterM),
    mostShare: ([, factor], { lowM }) => richest.ratio(Math.min(1, factor / peak), lowM),
  };
}

/** The number is the exponent α of N(D) = N₀ (D / D₀)^−α, whose density is (α / D) N(D). */
export function powerLawFamily(perM2: number, referenceM: number, range: readonly [number, number]): SizeFamily {
  const [gentlest, steepest] = range;
  const segment = (start: number, exponent: number, count = perM2) => ({
    start,
    coefficient: count * power(referenceM, exponent),
    exponent,
  });
  // The steepest law has the most small rocks, and the gentlest the most large ones once its density is raised to match.
  const raised = (perM2 * steepest) / gentlest;
  const [below, above] = [powerLaws([segment(0, steepest)]), powerLaws([segment(0, gentlest, raised)])];
  const share = (exponent: number, diameterM: number) =>
    (exponent / steepest) * power(diameterM / referenceM, (diameterM < referenceM ? steepest : gentlest) - exponent);
  return {
    range,
    envelope: {
      ...below,
      breaksM: [referenceM],
      cumulative: (diameterM) =>
        diameterM < referenceM ? below.cumulative(diameterM) + raised - perM2 : above.cumulative(diameterM),
    },
    member: (exponent) => powerLaws([segment(0, exponent)]),
    share,
    mostShare([low, high], { lowM, highM }) {
      const diameterM = clamp(referenceM, lowM, highM);
      return diameterM <= referenceM ? share(high, diameterM) : (share(low, diameterM) * high) / low;
    },
  };
}
