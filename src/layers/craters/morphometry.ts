/** The measurements of a fresh crater, from its diameter. Published fits are in kilometres; these give metres. */

import { oneOf } from '../../core/input/fields.ts';
import { power } from '../../core/math/power.ts';

export const morphometryField = (description: string) =>
  oneOf(
    {
      lunar: 'Fassett et al. (2022) below 15 km, and Pike (1974, 1977) from there.',
      mars: 'Garvin, Sakimoto and Frawley (2003), capped for small craters; complex from 7 km.',
    },
    'lunar',
    description,
  );

export interface Morphometry {
  /** Craters this wide and wider are complex. */
  readonly transitionM: number;
  /** Diameters at which a fit jumps: the first that each new fit holds for. */
  readonly breaksM: readonly number[];
  /** From the rim to the floor. */
  depthM(diameterM: number): number;
  /** Above the original ground. */
  rimM(diameterM: number): number;
  peakHeightM(diameterM: number): number;
  peakRadiusM(diameterM: number): number;
}

const inKilometres = (coefficient: number, exponent: number, diameterM: number): number =>
  1000 * coefficient * power(diameterM / 1000, exponent);

const justAbove = (diameterM: number): number => diameterM * (1 + 1e-12);

/** The flat floor of a complex crater, over its diameter (Pike 1977). It stands in for Mars too. */
export const floorShare = (diameterM: number): number =>
  Math.min(0.9, inKilometres(0.187, 1.249, diameterM) / diameterM);

/** Depth over diameter steps up at each of these (Fassett et al. 2022, after Stopar et al. 2017). */
const LUNAR_STEPS_M = [justAbove(10), 40, 100, 200, 400];
const LUNAR_DEPTH_RATIOS = [0.1, 0.11, 0.13, 0.15, 0.17, 0.21];
/** The largest craters that each body's peak fits hold for. Beyond, a peak widens but grows no taller. */
const LUNAR_PEAK_LIMIT_M = 51_000;
const MARS_PEAK_LIMIT_M = 100_000;

const lunar: Morphometry = {
  transitionM: 15_000,
  breaksM: [...LUNAR_STEPS_M, 15_000],
  depthM(diameterM) {
    if (diameterM >= 15_000) return inKilometres(1.044, 0.301, diameterM);
    let step = 0;
    while (step < LUNAR_STEPS_M.length && diameterM >= LUNAR_STEPS_M[step]) step++;
    return LUNAR_DEPTH_RATIOS[step] * diameterM;
  },
  rimM: (diameterM) => (diameterM < 15_000 ? 0.036822095 * diameterM : inKilometres(0.236, 0.399, diameterM)),
  // A cone of the height and volume of Hale and Grieve (1982).
  peakHeightM: (diameterM) => inKilometres(0.589e-3, 1.969, Math.min(diameterM, LUNAR_PEAK_LIMIT_M)),
  peakRadiusM(diameterM) {
    const fittedM = Math.min(diameterM, LUNAR_PEAK_LIMIT_M);
    const volumeM3 = 1e6 * inKilometres(0.987e-7, 5.078, fittedM);
    return (Math.sqrt((3 * volumeM3) / (Math.PI * lunar.peakHeightM(fittedM))) * diameterM) / fittedM;
  },
};

/** The caps on small craters are from Daubar et al. (2014) for depth and Sweeney et al. (2018) for the rim. */
const mars: Morphometry = {
  transitionM: 7000,
  breaksM: [7000, justAbove(100_000)],
  depthM: (diameterM) =>
    diameterM < 7000
      ? Math.min(0.23 * diameterM, inKilometres(0.21, 0.81, diameterM))
      : inKilometres(0.36, 0.49, diameterM),
  rimM(diameterM) {
    if (diameterM < 7000) return Math.min(0.03 * diameterM, inKilometres(0.04, 0.31, diameterM));
    return diameterM <= 100_000 ? inKilometres(0.02, 0.84, diameterM) : inKilometres(0.12, 0.35, diameterM);
  },
  peakHeightM: (diameterM) => inKilometres(0.04, 0.51, Math.min(diameterM, MARS_PEAK_LIMIT_M)),
  peakRadiusM(diameterM) {
    const fittedM = Math.min(diameterM, MARS_PEAK_LIMIT_M);
    return (inKilometres(0.125, 1.05, fittedM) * diameterM) / fittedM;
  },
};

export const MORPHOMETRIES = { lunar, mars };
