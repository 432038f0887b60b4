/** The bare dunes. x runs downwind, and y across the wind. */
import { smoothstep, square } from '../../core/math/curves.formula.ts';

/** Scales the rounded lee at the end of a horn, in horn lengths. */
const APRON = 0.6;

/** A barchan's brink is a parabola in plan (Sauermann et al. 2000), with η = ±1 at the horns. In horn lengths. */
export const brinkLead = (eta: number, asymmetry: number): number => eta * eta * (1 + asymmetry * eta);
/** Its first and second derivatives by η. */
export const brinkDrift = (eta: number, asymmetry: number): number => eta * (2 + 3 * asymmetry * eta);
export const brinkBend = (eta: number, asymmetry: number): number => 2 + 6 * asymmetry * eta;

/** The toe is drawn in toward each horn, which rounds the outline. `fullness` is 1 − η². */
export const stossLength = (stossM: number, leadM: number, fullness: number): number =>
  (stossM + 1.25 * leadM) * Math.sqrt(fullness);

/** The ends of the horns are too low to avalanche, and are rounded instead. A share of the brink's height. */
export function apronShare(aheadM: number, hornM: number, fullness: number): number {
  const apronM = APRON * hornM * Math.sqrt(fullness) * smoothstep(1 - fullness / 0.6);
  return aheadM < apronM ? square(1 - aheadM / apronM) : 0;
}

/** Positive for a point so far ahead of a brink that no sand falls there. */
export const pastSlipFace = (aheadM: number, heightM: number, drift: number, gradient: number): number =>
  square(aheadM * gradient) - 4 * square(heightM) * (1 + square(drift));

/**
 * One step of Newton's method along y, toward the place on a brink whose sand falls to a point. `drift` and `bend` are
 * dx/dy and d²x/dy², and `climb` is the brink's gradient over the slip face's.
 */
export function towardFallLine(aheadM: number, asideM: number, drift: number, bend: number, climb: number): number {
  const perLength = 1 / Math.sqrt(1 + drift * drift);
  const out = (aheadM - asideM * drift) * perLength;
  const along = (aheadM * drift + asideM) * perLength;
  // Below a brink that climbs, the fall line leans away from its higher end.
  const lean = climb * perLength;
  const shift = along + (out * lean) / Math.sqrt(Math.max(0.2, 1 - lean * lean));
  return (shift * perLength) / Math.max(0.7, 1 - out * bend * perLength * perLength * perLength);
}

/** A cubic B-spline, a share t past the second of four nodes. The others are given less that one, to keep digits. */
export const splineRise = (first: number, third: number, fourth: number, t: number): number =>
  (first * square(1 - t) * (1 - t) + fourth * t * t * t) / 6 + third * (2 / 3 - square(1 - t) * (0.5 + t / 2));
export const splineSlope = (first: number, third: number, fourth: number, t: number): number =>
  (fourth * t * t - first * square(1 - t)) / 2 + third * (1 - t) * (0.5 + 1.5 * t);
export const splineBend = (first: number, third: number, fourth: number, t: number): number =>
  first * (1 - t) + third * (1 - 3 * t) + fourth * t;

/** How far sand of a depth draws the ground toward a shape that lies `shiftM` above it: by that depth at most. */
export const settling = (depthM: number, shiftM: number): number =>
  (shiftM * depthM) / Math.max(Math.sqrt(square(depthM) + square(shiftM)), 1e-18);
