import { scratch } from '../../kernels/memory.ts';
import { falloff } from '../../math/curves.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';

/**
 * Sand rests on the broad shape of the ground, or every crack and pebble would show through a slip face. So the
 * ground is drawn toward itself as seen at half a dune's height, by at most the depth of sand, and not at all without it.
 */
export function bury(
  ground: Ground,
  duneHeightM: number,
  samples: Samples,
  depthsM: Float64Array,
  weight: number,
  heights: Float64Array,
): void {
  const pitchM = duneHeightM / 2;
  // A grid nearly as coarse as that has nothing finer to hide.
  const share = weight * falloff('smoothstep', samples.spacingM, pitchM / 4, pitchM / 2);
  if (share === 0) return;
  const smooth = scratch.array(Float64Array, samples.count);
  ground.cached(pitchM, 'cubic').read(samples, smooth);
  for (let i = 0; i < heights.length; i++) {
    const depthM = depthsM[i];
    const shiftM = smooth[i] - heights[i];
    if (depthM > 0 && !Number.isNaN(shiftM))
      heights[i] += (share * shiftM * depthM) / Math.sqrt(depthM * depthM + shiftM * shiftM);
  }
}
