import { lerp } from '../../core/math/curves.ts';
import type { Water } from '../../terrain/water.ts';

/** The red, green and blue that water leaves of the ground's own brightness. */
const SHALLOW = [0.16, 0.42, 0.72];
const DEEP = [0.04, 0.14, 0.4];
/** The depth at which it is half way from one to the other. */
const HALF_DEEP_M = 150;
/** A river narrower than a pixel is drawn stronger than its share of it, as a map would. */
const THIN_RIVER_POWER = 0.4;

export function waterFilter(
  { levelsM, channels }: Water,
  heightsM: Float64Array,
  sample: number,
  band: number,
): number {
  const depthM = levelsM[sample] - heightsM[sample];
  if (depthM > 0) return lerp(SHALLOW[band], DEEP[band], depthM / (depthM + HALF_DEEP_M));
  return channels[sample] > 0 ? lerp(1, SHALLOW[band], channels[sample] ** THIN_RIVER_POWER) : 1;
}
