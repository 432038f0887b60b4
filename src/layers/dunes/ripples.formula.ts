/** The small forms on a dune: ripples, whose model is set out in ripples.ts, and grainflows. */
import { smoothstep, square } from '../../core/math/curves.formula.ts';
import { sawtooth } from '../../core/math/waves.formula.ts';

/**
 * A fork is one crest between two ends, a and −a. The angle that they subtend at p is that of the complex number
 * (p − a) · conj(p + a), so the angles of any number of forks are added by multiplying. This is its real part, scaled
 * to be 1 at the fork's reach.
 */
export function forkReal(east: number, north: number, endEast: number, endNorth: number, reach: number): number {
  const endSquared = square(endEast) + square(endNorth);
  return (square(east) + square(north) - endSquared) / (square(reach) - endSquared);
}

/** Outside the circle through both ends the real part is positive, so the angle can fade to nothing. */
export function forkImaginary(east: number, north: number, endEast: number, endNorth: number, reach: number): number {
  const fade = Math.max(0, 1 - forkReal(east, north, endEast, endNorth, reach));
  return (
    (2 * (north * endEast - east * endNorth) * square(fade)) / (square(reach) - square(endEast) - square(endNorth))
  );
}

/** The share of its height that a crest keeps, which is 0 at either end of a fork. */
export function forkShare(east: number, north: number, endEast: number, endNorth: number, core: number): number {
  const toFirst = square(east - endEast) + square(north - endNorth);
  const toEnd = Math.min(1, Math.min(toFirst, square(east + endEast) + square(north + endNorth)) / square(core));
  return toEnd * (2 - toEnd);
}

/** From 0 on level or windward ground to 1 on a flank. `windRise` is the gradient along the wind. */
export const flankShare = (steepness: number, windRise: number, stossGradient: number): number =>
  smoothstep(steepness / stossGradient) * (1 - Math.max(0, windRise / (steepness + 1e-12)));

/** A sharp crest over a rounded trough, c² (2 − c), which sinks to its mean where a crest ends. */
export function rippleProfile(phase: number, leeFraction: number, crestShare: number): number {
  const climbed = sawtooth(phase, leeFraction);
  return 0.4 + crestShare * (square(climbed) * (2 - climbed) - 0.4);
}

/** The ripples' share of their full height. The waves are the phase's gradient, which is 1 long on level ground. */
export function rippleVigour(noise: number, slipShare: number, wavesEast: number, wavesNorth: number): number {
  const crowding = Math.sqrt(Math.max(1, square(wavesEast) + square(wavesNorth)));
  return ((0.7 + noise) * (1 - 0.8 * smoothstep(2 * slipShare - 1))) / crowding;
}

/** A grainflow's scar, a share t down it and `across` half-widths aside. */
export const scarDepth = (t: number, across: number): number => smoothstep(t / 0.15) * (1 - t) * (1 - square(across));

/** Likewise its lobe, whose last two fifths close as an ellipse. */
export const lobeHeight = (t: number, across: number): number =>
  smoothstep(t / 0.25) * (1 - square(Math.max(0, t - 0.6) / 0.4) - square(across));
