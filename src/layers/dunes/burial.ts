import { falloff } from '../../core/math/curves.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { settling } from './dunes.formula.ts';

/** The ground as seen at half a dune's height, in kernel memory, and how much of the way sand draws the ground to it. */
export function restingGround(ground: Ground, duneHeightM: number, samples: Samples, weight: number) {
  const pitchM = duneHeightM / 2;
  // A grid nearly as coarse as that has nothing finer to hide.
  const share = weight * falloff('smoothstep', samples.spacingM, pitchM / 4, pitchM / 2);
  if (share === 0) return undefined;
  const heights = ground.scratch.array(Float64Array, samples.count);
  ground.cached(pitchM, 'cubic').read(samples, heights);
  return { heights, share };
}

/**
 * Sand rests on the broad shape of the ground, or every crack and pebble would show through a slip face. So the
 * ground is drawn toward that shape, by at most the depth of sand, and not at all without it.
 */
export function bury(
  ground: Ground,
  duneHeightM: number,
  samples: Samples,
  depthsM: Float64Array,
  weight: number,
  heights: Float64Array,
): void {
  const resting = restingGround(ground, duneHeightM, samples, weight);
  if (!resting) return;
  const { heights: smooth, share } = resting;
  for (let i = 0; i < heights.length; i++) {
    if (depthsM[i] > 0) heights[i] += share * settling(depthsM[i], smooth[i] - heights[i]) || 0;
  }
}
