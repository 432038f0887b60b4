/** Planes fitted to the ground under a crater. */

import { type Body, Frame } from '../../terrain/bodies/body.ts';
import { type FeatureTable, X, Y } from '../../terrain/features/table.ts';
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
 * The ground is read at a spacing of between a 16th and a 32nd of the fit's radius. Tied to the crater and not to the
 * output, this gives one datum at every resolution, and a basin need not look at the pits on its floor.
 */
const SAMPLES_PER_RADIUS = 16;

const frame = new Frame();
const moved = new Float64Array(2);

/** Points around a crater's centre, scaled to a radius, as a batch within the caller's scope. */
export function samplesAround(
  body: Body,
  { values }: FeatureTable,
  at: number,
  points: readonly Offset[],
  radiusM: number,
): Samples {
  const { scratch } = body;
  const [x, y] = [scratch.array(Float64Array, points.length), scratch.array(Float64Array, points.length)];
  body.setFrame(values[at + X], values[at + Y], frame);
  for (let i = 0; i < points.length; i++) {
    body.move(frame, points[i][0] * radiusM, points[i][1] * radiusM, moved);
    x[i] = moved[0];
    y[i] = moved[1];
  }
  return new Samples(body, { x, y }, 2 ** Math.floor(Math.log2(radiusM / SAMPLES_PER_RADIUS)));
}

/** Least squares over the points with data. An infinite radius gives the level plane at their mean. */
export function fitPlane(points: readonly Offset[], heights: Float64Array, radiusM: number): Datum {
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
    if (Number.isNaN(heights[i])) continue;
    const east = points[i][0];
    const north = points[i][1];
    count++;
    e += east;
    n += north;
    h += heights[i];
    ee += east * east;
    en += east * north;
    nn += north * north;
    eh += east * heights[i];
    nh += north * heights[i];
  }
  ee -= (e * e) / count;
  en -= (e * n) / count;
  nn -= (n * n) / count;
  eh -= (e * h) / count;
  nh -= (n * h) / count;
  const determinant = ee * nn - en * en;
  // Points on one line, at the edge of the data, fix no plane.
  if (!Number.isFinite(radiusM) || !(determinant > 1e-9)) return { heightM: h / count, riseEast: 0, riseNorth: 0 };
  const [east, north] = [(eh * nn - nh * en) / determinant, (nh * ee - eh * en) / determinant];
  return { heightM: (h - east * e - north * n) / count, riseEast: east / radiusM, riseNorth: north / radiusM };
}
