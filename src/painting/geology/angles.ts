/** An uplift rate is a slope: the steady slope of a hillside, by the erosion law. */

import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { DEPOSITION, hillsideM, type Law, limited } from '../../processes/erosion/law.ts';
import type { Manifest } from '../settings/manifest.ts';

const MM_PER_M = 1000;
/** The median gradient of an eroded landscape, over the gradient at the head of a stream and over the limit. */
const TYPICAL_SHARE = 0.3;
const TYPICAL_OF_LIMIT = 0.75;

export const lawOf = ({ pipeline: { fluvial } }: Manifest): Law => ({
  k: fluvial.k,
  m: fluvial.m,
  n: fluvial.n,
  diffusivityM2PerYr: fluvial.diffusivity_m2_yr,
  criticalAreaM2: fluvial.critical_area_m2,
});

/** The gradient that hillsides approach. Harder rock stands steeper. */
export const limitOf = (reposeDeg: number, kMult: number): number =>
  Math.tan(reposeDeg * RADIANS_PER_DEGREE) * power(kMult, -0.3);

/** The uplift, in mm a year, that gives the head of a stream a gradient of 1, in rock of multiplier 1. */
function cutAtHead(manifest: Manifest): number {
  const law = lawOf(manifest);
  return (MM_PER_M * law.k * power(Math.max(hillsideM(law) ** 2, law.criticalAreaM2, 64), law.m)) / (1 + DEPOSITION);
}

/** The uplift, in mm a year, that holds the head of a stream at the angle of repose in rock of multiplier 1. */
export const reposeUplift = (manifest: Manifest): number =>
  cutAtHead(manifest) * power(limitOf(manifest.pipeline.fluvial.repose_deg, 1), manifest.pipeline.fluvial.n);

export interface Angles {
  /** The steepest ground that the rate makes, were there no angle of repose. */
  divide_deg: number;
  /** The median slope. */
  typical_deg: number;
  reads_as: string;
  /** Landslides, not rivers, shape its divides. */
  past_repose: boolean;
}

const WORDS: [belowDeg: number, word: string][] = [
  [2.5, 'plain'],
  [7, 'rolling'],
  [15, 'hill country'],
  [Infinity, 'mountains'],
];

export function anglesOf(
  upliftMmYr: number,
  kMult: number,
  manifest: Manifest,
  ownReposeDeg: number | null = null,
): Angles {
  const { n, repose_deg } = manifest.pipeline.fluvial;
  const reposeDeg = ownReposeDeg ?? repose_deg;
  const gradient = power(upliftMmYr / (kMult * cutAtHead(manifest)), 1 / n);
  const usual = limited(TYPICAL_SHARE * gradient, TYPICAL_OF_LIMIT * limitOf(reposeDeg, kMult));
  const [divide, typical] = [gradient, usual].map((slope) => Math.atan(slope) / RADIANS_PER_DEGREE);
  return {
    divide_deg: divide,
    typical_deg: typical,
    // The studio also asks about rates that are half typed, and have no angle.
    reads_as: WORDS.find(([below]) => typical < below)?.[1] ?? 'no slope',
    past_repose: divide > reposeDeg,
  };
}
