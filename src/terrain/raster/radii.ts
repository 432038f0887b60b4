/** DEMs whose values are distances from the body's centre. */

import { formatNumber, InputError } from '../../core/input/errors.ts';
import type { Pair } from '../../formats/projection.ts';
import type { Band } from './mosaic.ts';
import { surveyOf } from './survey.ts';

/** No ground on a body this large stands half a radius high, so each cell speaks for itself. */
const LARGE_RADIUS_M = 200_000;
/** Radii lie within this factor of the mean one. */
const SPREAD = 2;

/** On a small body a height may be as large as the radius, but then other ground is low. */
function holdsRadii(band: Band, radiusM: number): boolean {
  const known = surveyOf(band.grid).flatMap((tile) => [...band.read(tile).filter(Number.isFinite)]);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  return Math.abs(mean / radiusM - 1) < 0.25 && known.every((value) => value > radiusM / SPREAD / 2);
}

/**
 * Turns radii into heights above a sphere, and leaves heights as they are. `datumM` is the datum's mean and least
 * radius.
 */
export function aboveDatum(band: Band, datumM: Pair): Band {
  const [radiusM] = datumM;
  const isLarge = radiusM >= LARGE_RADIUS_M;
  if (!isLarge && !holdsRadii(band, radiusM)) return band;
  const leastM = isLarge ? radiusM / SPREAD : -Infinity;
  function toHeight(value: number): number {
    if (datumM[1] === radiusM && (!isLarge || value < SPREAD * radiusM)) return value - radiusM;
    throw new InputError(
      `its values, such as ${formatNumber(value)} m, look like radii, but not of a sphere that the config or its CRS gives; use such a sphere as the body, or set "offset" to make them heights`,
      { file: band.name },
    );
  }
  return {
    ...band,
    read(tile) {
      const values = band.read(tile);
      for (let i = 0; i < values.length; i++) if (values[i] > leastM) values[i] = toHeight(values[i]);
      return values;
    },
  };
}
