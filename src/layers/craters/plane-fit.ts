/** Planes fitted to the ground under a crater. */

import { powerOfTwoBelow } from '../../core/math/curves.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';
import { DIAMETER, type FeatureTable, X, Y } from '../../terrain/features/table.ts';
import { Samples } from '../../terrain/samples.ts';

/** A surface through a crater: its height at the centre, NaN where no ground was found, and its gradient. */
export interface Datum {
  readonly heightM: number;
  readonly riseEast: number;
  readonly riseNorth: number;
}

export type Offset = readonly [east: number, north: number];

/** The 37 points of a 7 × 7 grid that lie within the unit circle. */
export const FIT_POINTS = Array.from(
  { length: 49 },
  (_, i): Offset => [(2 * (i % 7) + 1) / 7 - 1, (2 * Math.floor(i / 7) + 1) / 7 - 1],
).filter(([east, north]) => Math.hypot(east, north) < 1);

/**
 * Six points on each of two rings, whose r² are the Gauss-Legendre nodes. Their mean is the mean over the unit disc of
 * any polynomial up to the fifth degree (Peirce 1957).
 */
export const FEW_POINTS = Array.from({ length: 12 }, (_, i): Offset => {
  const radius = Math.sqrt(0.5 + (i % 2 ? 0.5 : -0.5) / Math.sqrt(3));
  return [radius * Math.cos((i * Math.PI) / 6), radius * Math.sin((i * Math.PI) / 6)];
});

/** The spacing that a fit reads the ground at: a power of two, and about as far as its points lie apart. */
export const fitSpacingM = (radiusM: number): number => powerOfTwoBelow(radiusM / 2);

const frame = new Frame();
const moved = new Float64Array(2);

/** Points around each of some craters, scaled to so many diameters, as one batch within the caller's scope. */
export function samplesAround(
  body: Body,
  { values }: FeatureTable,
  rows: readonly number[],
  points: readonly Offset[],
  diameters: number,
  spacingM: number,
): Samples {
  const x = body.scratch.array(Float64Array, rows.length * points.length);
  const y = body.scratch.array(Float64Array, x.length);
  for (let row = 0, sample = 0; row < rows.length; row++) {
    const radiusM = diameters * values[rows[row] + DIAMETER];
    body.setFrame(values[rows[row] + X], values[rows[row] + Y], frame);
    for (let i = 0; i < points.length; i++, sample++) {
      body.move(frame, points[i][0] * radiusM, points[i][1] * radiusM, moved);
      x[sample] = moved[0];
      y[sample] = moved[1];
    }
  }
  return new Samples(body, { x, y }, spacingM);
}

/** Least squares over the points with data, whose heights start at `first`. An infinite radius gives their mean level. */
export function fitPlane(points: readonly Offset[], heights: Float64Array, first: number, radiusM: number): Datum {
  let count = 0;
  let e = 0;
  let n = 0;
  let h = 0;
  let ee = 0;
  let en = 0;
  let nn = 0;
  let eh = 0;
  let nh = 0;
  for (let i = 0; i < points.length; i++) {
    const heightM = heights[first + i];
    if (Number.isNaN(heightM)) continue;
    const east = points[i][0];
    const north = points[i][1];
    count++;
    e += east;
    n += north;
    h += heightM;
    ee += east * east;
    en += east * north;
    nn += north * north;
    eh += east * heightM;
    nh += north * heightM;
  }
  ee -= (e * e) / count;
  en -= (e * n) / count;
  nn -= (n * n) / count;
  eh -= (e * h) / count;
  nh -= (n * h) / count;
  const determinant = ee * nn - en * en;
  // Points on one line, at the edge of the data, fix no plane.
  if (!Number.isFinite(radiusM) || !(determinant > 1e-9)) return { heightM: h / count, riseEast: 0, riseNorth: 0 };
  const east = (eh * nn - nh * en) / determinant;
  const north = (nh * ee - eh * en) / determinant;
  return { heightM: (h - east * e - north * n) / count, riseEast: east / radiusM, riseNorth: north / radiusM };
}
