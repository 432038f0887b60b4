import { lerp, smoothstep } from '../../core/math/curves.ts';
import type { Band } from './band.ts';
import type { Cylinder } from './cylinder.ts';

/** The share of the seaward band that sand may turn to land. */
export const MAX_ADVANCE_SHARE = 0.6;
const BEACH_GRADIENT = 0.04;
export const BERM_M = 1.5;
/** The hollow between a beach and the old shore, along which the land behind it drains. */
const SWALE_M = 0.02;
/** The most of its depth that the bed off a beach can lose to surplus sand. */
const MAX_BAR_SHARE = 0.85;
/** Water is never shallower, so that its sign tells it from land. */
export const LEAST_DEPTH_M = 0.01;
const PROFILE_STEPS = 1024;

/** Depth ∝ distance^(2/3) (Dean 1977), eased to meet the sea floor level at the band's edge. */
const PROFILE = Float32Array.from({ length: PROFILE_STEPS + 2 }, (_, i) => {
  const t = Math.min(i / PROFILE_STEPS, 1);
  return (t * (2 - t)) ** (2 / 3);
});

/** The mean of the profile: a metre of advance takes this share of the floor's depth in sand. */
export const MEAN_PROFILE = PROFILE.reduce((sum, share) => sum + share, 0) / PROFILE.length;

/** A beach's height at a distance from the old waterline: a ridge, with its steeper face to the sea. */
export function beachM(distanceM: number, advanceM: number, bermM: number): number {
  const t = distanceM / advanceM;
  return SWALE_M + Math.min(bermM, (BEACH_GRADIENT * advanceM) / 4) * (27 / 4) * t * t * (1 - t);
}

/** The bed beyond the beach, whose advance has pressed the profile seaward. */
export function bedM(distanceM: number, advanceM: number, reachM: number, floorM: number): number {
  const along = PROFILE_STEPS * Math.min((distanceM - advanceM) / (reachM - advanceM), 1);
  const step = Math.floor(along);
  return Math.min(floorM * lerp(PROFILE[step], PROFILE[step + 1], along - step), -LEAST_DEPTH_M);
}

/** The factor on every advance at which the beaches hold the supply, by false position; or the most that helps. */
export function closeBudget(laidM3At: (factor: number) => number, supplyM3: number): number {
  let low = { factor: 0, laidM3: 0 };
  let high: typeof low | undefined;
  let factor = 1;
  for (let trial = 0; trial < 8 && supplyM3 > 0; trial++) {
    const laidM3 = laidM3At(factor);
    if (laidM3 <= supplyM3) low = { factor, laidM3 };
    else high = { factor, laidM3 };
    if (low.laidM3 > 0.99 * supplyM3) break;
    // Aimed just short, since more may not be laid than there is.
    const aimM3 = 0.995 * supplyM3;
    factor = high
      ? lerp(low.factor, high.factor, (aimM3 - low.laidM3) / (high.laidM3 - low.laidM3))
      : factor * Math.min((aimM3 / laidM3) ** 1.5, 2);
  }
  return low.factor;
}

/** Lays sand that no beach could take on the bed off every shore, fading out to the band's edge. */
export function layBars({ heightsM, cellM }: Cylinder, { cells, distancesM, reachM }: Band, surplusM3: number): void {
  const roomM = (i: number) =>
    Math.max(-heightsM[cells[i]] - LEAST_DEPTH_M, 0) * MAX_BAR_SHARE * smoothstep(2 * (1 - distancesM[i] / reachM));
  let roomM3 = 0;
  for (let i = 0; i < cells.length; i++) roomM3 += roomM(i) * cellM ** 2;
  if (surplusM3 <= 0 || roomM3 === 0) return;
  const share = Math.min(surplusM3 / roomM3, 1);
  for (let i = 0; i < cells.length; i++) heightsM[cells[i]] += share * roomM(i);
}
