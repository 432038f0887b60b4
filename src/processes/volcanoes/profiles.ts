/** The sections of volcanoes and craters. `out` runs from 0 at the middle to 1 at the painted edge. */
import { lerp, smoothstep } from '../../core/math/curves.ts';

export type VolcanoKind = 'cone' | 'shield' | 'caldera';

/** Where a cone's straight top gives way to its logarithmic foot (Karátson et al. 2010). */
const STRAIGHT = 0.22;

export const coneAt = (out: number): number =>
  (out < STRAIGHT ? 1 + Math.log(1 / STRAIGHT) - out / STRAIGHT : -Math.log(out)) / (1 + Math.log(1 / STRAIGHT));

/** The summit's crater: its radius, and its depth as a share of the volcano's height. */
export const SUMMITS = {
  cone: { rim: 0.045, depth: 0.06, flank: coneAt },
  shield: { rim: 0.09, depth: 0.1, flank: (out: number) => lerp(1 - out, 1 - smoothstep(out), 0.55) },
  caldera: { rim: 0.3, depth: 0.55, flank: coneAt },
};

/** The steepest flank of each kind, as a multiple of its height over its radius. */
export const steepestFlank = (kind: VolcanoKind): number => {
  const { rim, flank } = SUMMITS[kind];
  return Math.max(...[rim, 0.5].map((out) => (flank(out) - flank(out + 0.01)) / 0.01)) / flank(rim);
};

/** From 0 at the foot to 1 on the rim. */
export function volcanoAt(kind: VolcanoKind, out: number): number {
  const { rim, depth, flank } = SUMMITS[kind];
  if (out >= rim) return (flank(out) / flank(rim)) * lerp(1, smoothstep((1 - out) / 0.25), 0.5);
  const wall = Math.max(0, (out / rim - 0.5) / 0.5);
  return 1 - depth * (1 - 0.06 * (out / rim) ** 2 - 0.94 * wall * wall);
}

export interface Crater {
  readonly rim_m: number;
  readonly floor_m: number;
  readonly rim_at: number;
  readonly wall_at: number;
}

/** How far beyond its painted edge a crater's thrown rock lies, in radii, if there is land for it. */
export const APRON_REACH = 0.6;

/** The share of the rim's height over the ground that lies outside it: a blanket that thins as r⁻³ (McGetchin et al. 1973). */
export function blanketAt({ rim_at }: Crater, out: number, apron: number): number {
  const thinning = (radius: number) => ((1 - rim_at) / radius) ** 2 * ((1 - rim_at) / radius);
  const last = thinning(1 + apron);
  return Math.max(0, (thinning(out) - last) / (1 - last));
}

/** Inside the rim: a bowl that steepens all the way from the floor to the crest. */
export function bowlM({ rim_m, floor_m, rim_at, wall_at }: Crater, out: number): number {
  const up = Math.max(0, (out - (1 - wall_at)) / (wall_at - rim_at));
  return lerp(floor_m, rim_m, up * up * (1.25 - 0.25 * up * up));
}
