import { smoothstep, square } from '../../core/math/curves.formula.ts';
import { angleTurns, cosTurns, sawtooth } from '../../core/math/waves.formula.ts';

/** The outer share of a patch's radius, over which it dies away. */
const FRINGE = 0.35;
/** A crest is whole where the patches' summed wave has one over this of its full strength. */
const COHERENCE = 2.5;

/** From 1 at a patch's middle to 0 at its edge, which is 1 + `outline` times the mean radius away. */
export const depthInPatch = (radii: number, outline: number): number => Math.max(0, 1 - radii / (1 + outline));

export const patchMask = (depth: number): number => smoothstep(depth / FRINGE);

export const waveWeight = (depth: number): number => depth * depth * depth;

/**
 * From 0 in a trough to 1 on a crest. The patches' mean wave, cos + i sin, is multiplied by 1 + a complex noise, which
 * ends a crest wherever it is zero, and is shifted by `bend` wavelengths.
 */
export function crestProfile(
  cos: number,
  sin: number,
  noiseReal: number,
  noiseImaginary: number,
  bend: number,
  leeFraction: number,
): number {
  const real = cos * (1 + noiseReal) - sin * noiseImaginary;
  const imaginary = cos * noiseImaginary + sin * (1 + noiseReal);
  const climbed = sawtooth(angleTurns(imaginary, real) + bend, leeFraction);
  // Where the wave vanishes its angle means nothing, so the crest sinks to the mean level.
  const coherence = smoothstep(COHERENCE * Math.sqrt(square(real) + square(imaginary)));
  return Math.max(0, 1 - coherence * cosTurns(climbed / 2)) / 2;
}
