/** Turns a density map's values into factors on the layer's own sizes. */

import { formatNumber, refuse } from '../../../core/input/errors.ts';
import { lerp } from '../../../core/math/curves.ts';
import { power } from '../../../core/math/power.ts';
import type { SizeDistribution } from '../../../terrain/features/sizes.ts';
import type { DensityMap } from '../../shared/density-map.ts';
import type { SizeFamily } from './families.ts';
import { GolombekRapp } from './golombek-rapp.ts';
import { tabulated } from './table.ts';

/** The factor that makes a map's value, given the local exponent if there is one. It never falls as the value rises. */
export type Richness = (value: number, exponent: number) => number;

const STEPS = 512;
const LEAST_K = 1e-4;
const MOST_K = 0.999;

/** For Golombek-Rapp sizes the factor is on k, which must be solved for. */
export function richnessOf(map: DensityMap, sizes: SizeDistribution): Richness {
  const { measure, min_diameter, max_diameter } = map.config;
  if (measure === 'scale' || !(sizes instanceof GolombekRapp) || !sizes.growsWithK) return (value) => value / map.own;
  const factors = Array.from({ length: STEPS + 1 }, (_, step) => (MOST_K * power(LEAST_K, 1 - step / STEPS)) / sizes.k);
  const values = factors
    .map((factor) => sizes.times(factor))
    .map((law) =>
      measure === 'count' ? map.measureOf(law) : law.cover(min_diameter) - law.cover(max_diameter ?? Infinity),
    );
  const highest = map.field.range()[1];
  if (highest > values[STEPS])
    refuse(
      'field',
      `reaches ${formatNumber(highest)}, but golombek_rapp sizes give at most ${formatNumber(values[STEPS])}`,
    );
  return (value) => {
    if (value <= values[0]) return value > 0 ? (factors[0] * value) / values[0] : 0;
    let [low, high] = [0, STEPS];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (values[middle] < value) low = middle;
      else high = middle;
    }
    return lerp(factors[low], factors[high], Math.min(1, (value - values[low]) / (values[high] - values[low])));
  };
}

/** Under a slope map, the local power law is what is measured. Its cover is counted up to the layer's largest size. */
export function slopedRichnessOf(map: DensityMap, family: SizeFamily, largestM: number) {
  const { measure, min_diameter, max_diameter } = map.config;
  const maxM = measure === 'count' ? Infinity : (max_diameter ?? Math.max(largestM, 2 * min_diameter));
  const logarithm = tabulated(
    (exponent) => Math.log(map.measureOf({ ...family.member(exponent), maxM })),
    family.range,
    32,
  );
  const richness: Richness = (value, exponent) => value * Math.exp(-logarithm(exponent));
  const poorest = Math.min(...Array.from({ length: 33 }, (_, step) => logarithm(lerp(...family.range, step / 32))));
  return { richness, most: (value: number) => value * Math.exp(-poorest) };
}
