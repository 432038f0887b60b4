import { clamp } from '../../core/math/curves.ts';
import type { Ages } from './ages.ts';
import type { DegradationConfig } from './degradation.ts';
import { floorShare, type Morphometry } from './morphometry.ts';
import type { Measurements, Profile } from './profiles.ts';
import type { Terms } from './terms.ts';

/** A crater as it now stands. */
export interface Dimensions {
  /** Below the original ground. */
  floorDepthM: number;
  /** Above the original ground. */
  rimHeightM: number;
  /** From rim to floor, over the diameter. */
  depthRatio: number;
  /** Depth over fresh depth. */
  freshness: number;
}

/** The shape of a crater of any size and age. `wear` is one number that stands for its age, in the model's own terms. */
export interface Relief {
  /** `rate` is how many times as fast as usual the crater wears. */
  wearOf(diameterM: number, ageGyr: number, rate?: number): number;
  reachRadii(diameterM: number): number;
  /** Hands over the terms of the profile, times a weight. */
  describe(diameterM: number, wear: number, weight: number, terms: Terms): void;
  measure(diameterM: number, wear: number): Dimensions;
  /** The `freshness` of `measure`, without the cost of the rest. */
  freshness(diameterM: number, wear: number): number;
}

export function freshMeasurements(diameterM: number, morphometry: Morphometry, profile: Profile): Measurements {
  const isComplex = profile.isComplex(diameterM);
  return {
    diameterM,
    freshDepthM: morphometry.depthM(diameterM),
    freshRimM: morphometry.rimM(diameterM),
    freshness: 1,
    isComplex,
  };
}

/** The lowest and highest points of a selected profile. They lie where two of its pieces meet. */
export function extremesOf(profile: Profile, diameterM: number): [floorDepthM: number, rimHeightM: number] {
  const heightsM = profile.heightsAt([0, Math.min(0.7, floorShare(diameterM)), 0.98, 0.980001, 1]);
  return [-Math.min(heightsM[0], heightsM[1]), Math.max(heightsM[2], heightsM[3], heightsM[4])];
}

/**
 * Craters that keep their fresh form and only shrink. Wear is the share of depth and rim that is left, the erosion
 * factor of Martin, Parkes and Dunstan (2014): e = c + (1 − c)(1 − age / lifetime), with c the share at the cutoff.
 */
export class ScaledRelief implements Relief {
  constructor(
    private readonly config: Exclude<DegradationConfig, { type: 'diffusion' }>,
    private readonly profile: Profile,
    private readonly morphometry: Morphometry,
    private readonly ages: Ages,
  ) {}

  wearOf(diameterM: number, ageGyr: number, rate = 1): number {
    if (this.config.type === 'none') return 1;
    const lifetimeGyr = this.ages.lifetimeGyr(diameterM);
    const spent = lifetimeGyr > 0 ? clamp((rate * ageGyr) / lifetimeGyr, 0, 1) : 0;
    const cutoff = Math.min(1, (this.config.cutoff_depth_ratio * diameterM) / this.morphometry.depthM(diameterM));
    return 1 - (1 - cutoff) * spent;
  }

  reachRadii(diameterM: number): number {
    return this.profile.reachRadii(diameterM);
  }

  describe(diameterM: number, wear: number, weight: number, terms: Terms): void {
    terms.pieces(this.profile.select(this.measurements(diameterM, wear)), weight);
  }

  measure(diameterM: number, wear: number): Dimensions {
    const crater = this.measurements(diameterM, wear);
    const [floorDepthM, rimHeightM] = extremesOf(this.profile.select(crater), diameterM);
    return { floorDepthM, rimHeightM, depthRatio: (wear * crater.freshDepthM) / diameterM, freshness: wear };
  }

  freshness(_diameterM: number, wear: number): number {
    return wear;
  }

  private measurements(diameterM: number, wear: number): Measurements {
    const crater = freshMeasurements(diameterM, this.morphometry, this.profile);
    crater.freshness = wear;
    if (this.config.type === 'none' && this.config.depth_ratio !== null)
      crater.freshDepthM = this.config.depth_ratio * diameterM;
    return crater;
  }
}
