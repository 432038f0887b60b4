import { formatNumber } from '../../input/errors.ts';

/** Ranges are suggested in whole numbers of these metres. */
const RANGE_STEP_M = 16;

/** Says that a PNG's range clips some ground, and names one that would hold it with `spareM` to spare. */
export function clippingOf([lowM, highM]: readonly number[], lowestM: number, highestM: number, spareM = 0): string {
  const range = [
    Math.min(lowM, RANGE_STEP_M * Math.floor((lowestM - spareM) / RANGE_STEP_M)),
    Math.max(highM, RANGE_STEP_M * Math.ceil((highestM + spareM) / RANGE_STEP_M)),
  ];
  const ground = `${formatNumber(Math.floor(lowestM))} to ${formatNumber(Math.ceil(highestM))} m`;
  return `clips ground that runs from ${ground}; [${range.join(', ')}] would hold it all`;
}
