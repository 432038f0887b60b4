/** The heights that the ends of a 16-bit PNG stand for. */
import { formatNumber } from '../../core/input/errors.ts';

export const USUAL_RANGE_M = [-1024, 3072];
const STEP_M = 16;

/** The range, with either end moved out to a round height if the ground, with `spareM` to spare, lies beyond it. */
export const widened = ([lowM, highM]: readonly number[], lowestM: number, highestM: number, spareM = 0): number[] => [
  lowestM - spareM < lowM ? STEP_M * Math.floor((lowestM - spareM) / STEP_M) : lowM,
  highestM + spareM > highM ? STEP_M * Math.ceil((highestM + spareM) / STEP_M) : highM,
];

/** Says that a range clips some ground, and names one that would hold it. */
export function clippingOf(rangeM: readonly number[], lowestM: number, highestM: number, spareM = 0): string {
  const ground = `${formatNumber(Math.floor(lowestM))} to ${formatNumber(Math.ceil(highestM))} m`;
  return `clips ground that runs from ${ground}; [${widened(rangeM, lowestM, highestM, spareM).join(', ')}] would hold it all`;
}
