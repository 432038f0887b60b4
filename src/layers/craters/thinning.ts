/** Two ways of keeping fewer craters than the density gives. */

import type { Window } from '../../core/geometry/grid.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Population, Searchable } from '../../terrain/features/population.ts';
import { DIAMETER, FeatureTable, X, Y } from '../../terrain/features/table.ts';
import { largestThenById, MANUAL, STRIDE, youngestFirst } from './columns.ts';
import type { CraterConfig } from './schema.ts';

/**
 * Matérn's (1986) second process: a crater goes if an alike one too near it outranks it, even one that goes itself.
 * So the fate of each depends on its neighbours alone. Manual craters outrank all, and then the younger.
 */
export function spacedOut(
  cell: FeatureTable,
  rivals: Searchable[],
  spacing: CraterConfig['spacing'],
  body: Body,
): FeatureTable {
  const { diameter_ratio: ratio, separation } = spacing;
  const found = new FeatureTable(STRIDE);
  const { values } = cell;
  return cell.filtered((at) => {
    const diameterM = values[at + DIAMETER];
    const disc = cell.discAt(at, separation * ratio * diameterM * body.stretch);
    found.end = 0;
    for (const source of rivals)
      source.search({ disc, aboveM: (diameterM / ratio) * (1 - 1e-12), reachPerDiameter: 0 }, found);
    for (let other = 0; other < found.end; other += STRIDE) {
      const otherM = found.values[other + DIAMETER];
      if (otherM > ratio * diameterM) continue;
      if (!found.values[other + MANUAL] && youngestFirst(values, at, other, found.values) <= 0) continue;
      const distanceM = body.distanceM(
        values[at + X],
        values[at + Y],
        found.values[other + X],
        found.values[other + Y],
      );
      if (distanceM < separation * Math.max(diameterM, otherM)) return false;
    }
    return true;
  });
}

const MAX_RANKED = 2e6;

/** The last crater kept when only the largest `count` that reach a window are; undefined if there are no more. */
export function smallestKept(
  count: number,
  population: Population,
  window: Window,
  { body, reachRadii, minM, maxM }: { body: Body; reachRadii(diameterM: number): number; minM: number; maxM: number },
): Float64Array | undefined {
  const disc = body.discAround(window);
  const nearest = new Float64Array(2);
  for (let aboveM = maxM / 2; ; aboveM /= Math.SQRT2) {
    if (population.perM2(aboveM) * body.areaM2(window) > MAX_RANKED) {
      refuse(
        'max_craters',
        `would need more than ${formatNumber(MAX_RANKED)} craters to be ranked; raise min_diameter instead`,
      );
    }
    const found = new FeatureTable(STRIDE);
    population.search({ disc, aboveM, reachPerDiameter: (reachRadii(maxM) / 2) * body.stretch }, found);
    const reaching = found.filtered((at) => {
      const [x, y, diameterM] = [found.values[at + X], found.values[at + Y], found.values[at + DIAMETER]];
      body.nearestIn(window, x, y, nearest);
      return body.distanceM(x, y, nearest[0], nearest[1]) <= (reachRadii(diameterM) * diameterM) / 2;
    });
    if (reaching.count >= count)
      return reaching.sorted(largestThenById).values.slice((count - 1) * STRIDE, count * STRIDE);
    if (aboveM < minM) return undefined;
  }
}
