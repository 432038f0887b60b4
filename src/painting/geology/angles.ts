/** An uplift rate is a slope: at steady state U = K A^m S^n, and at a divide A is one cell. */
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { Fluvial, Manifest } from '../settings/manifest.ts';

const MM_PER_M = 1000;
/** The median gradient of an eroded landscape, over the gradient at its divides. */
const TYPICAL_SHARE = 0.33;

/** What rivers cut in a year at a divide of gradient 1, in mm, in rock of multiplier 1. */
const cutAtDivide = ({ k, m, critical_area_m2 }: Fluvial, cellM: number) =>
  MM_PER_M * k * Math.max(cellM * cellM, critical_area_m2) ** m;

/** The uplift, in mm a year, that holds a divide at the angle of repose in rock of multiplier 1. */
export const reposeUplift = ({ planet, pipeline: { fluvial } }: Manifest): number =>
  cutAtDivide(fluvial, planet.cell_m) * Math.tan(fluvial.repose_deg * RADIANS_PER_DEGREE) ** fluvial.n;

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

export function anglesOf(upliftMmYr: number, kMult: number, { planet, pipeline: { fluvial } }: Manifest): Angles {
  const gradient = (upliftMmYr / (kMult * cutAtDivide(fluvial, planet.cell_m))) ** (1 / fluvial.n);
  const [divide, typical] = [1, TYPICAL_SHARE].map((share) => Math.atan(share * gradient) / RADIANS_PER_DEGREE);
  return {
    divide_deg: divide,
    typical_deg: Math.min(typical, fluvial.repose_deg),
    // The studio also asks about rates that are half typed, and have no angle.
    reads_as: WORDS.find(([below]) => typical < below)?.[1] ?? 'no slope',
    past_repose: divide > fluvial.repose_deg,
  };
}
