import { lerp, smoothstep } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { CLOSURE_DEPTH_M } from './sea-floor.ts';

/** The share of the seaward band that sand may turn to land. */
export const MAX_ADVANCE_SHARE = 0.6;
const BEACH_GRADIENT = 0.025;
const BERM_M = 1.5;
/** The most of its depth that the bed can lose to surplus sand, and the depth past which it gets none. */
const MAX_BAR_SHARE = 0.6;
export const DEEPEST_BAR_M = 150;
/** Water is never shallower, so that its sign tells it from land. */
export const LEAST_DEPTH_M = 0.01;
const PROFILE_STEPS = 1024;

/** Depth ∝ distance^(2/3) (Dean 1977), eased to meet the sea floor level at the band's edge. */
const PROFILE = Float32Array.from({ length: PROFILE_STEPS + 2 }, (_, i) => {
  const t = Math.min(i / PROFILE_STEPS, 1);
  return power(t * (2 - t), 2 / 3);
});

/** The sand that a metre of advance takes, for each metre of shore. */
export const SECTION_M = (CLOSURE_DEPTH_M * PROFILE.reduce((sum, share) => sum + share, 0)) / PROFILE.length;

/** The height of a beach where it meets the old shore. */
export const bermM = (advanceM: number): number => Math.min(BERM_M, BEACH_GRADIENT * advanceM);

/** The bed beyond the beach, whose advance has pressed the profile seaward. */
export function bedM(distanceM: number, advanceM: number, reachM: number, floorM: number): number {
  const along = PROFILE_STEPS * Math.min((distanceM - advanceM) / (reachM - advanceM), 1);
  const step = Math.floor(along);
  return Math.min(floorM * lerp(PROFILE[step], PROFILE[step + 1], along - step), -LEAST_DEPTH_M);
}

/** How much surplus sand a bed at this depth can take. It never comes to the surface. */
export const barRoomM = (depthM: number): number => MAX_BAR_SHARE * depthM * (1 - smoothstep(depthM / DEEPEST_BAR_M));
