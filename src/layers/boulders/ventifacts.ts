/** Facets that wind-blown sand grinds into rocks. */

import { isOn } from '../../core/input/conditions.ts';
import { refuse } from '../../core/input/errors.ts';
import { group, number, optional, type Parsed, when } from '../../core/input/fields.ts';
import { lerp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { attribute } from '../../terrain/features/population.ts';
import { DIAMETER, ID } from '../../terrain/features/table.ts';
import { checkOrder } from '../shared/check-order.ts';
import { PARENT, WEAR } from './columns.ts';
import type { HalfSpace } from './shapes/clip.ts';

const slope = (degrees: number, description: string) =>
  number({ default: degrees * RADIANS_PER_DEGREE, above: 0, below: Math.PI / 2, unit: 'rad' }, description);

export const ventifactsSchema = group('Ventifacts', {
  share: number({ default: 0, min: 0, max: 1 }, 'The share of whole boulders with a facet. In Gale crater it is 0.39.'),
  ...when(isOn('share'), {
    wind_azimuth: number({ default: 0, unit: 'rad' }, 'Which way the wind goes, counter-clockwise from east.'),
    min_angle: slope(50, 'The least slope of a facet. It faces into the wind.'),
    max_angle: slope(60, 'The greatest.'),
    ...when(isOn('keel_share'), {
      second_wind_azimuth: optional(number({ unit: 'rad' }), 'Which way another wind goes.'),
    }),
    keel_share: number({ default: 0, min: 0, max: 1 }, 'The share of ventifacts that it gives a second facet.'),
  }),
});

const NONE: HalfSpace[] = [];

export class Ventifacts {
  private readonly draws: ((id: number) => number)[];

  constructor(
    private readonly config: Parsed<typeof ventifactsSchema>,
    seed: number,
  ) {
    checkOrder(config, 'min_angle', 'max_angle');
    if (config.keel_share > 0 && config.second_wind_azimuth === null)
      refuse('second_wind_azimuth', 'missing; keel_share needs a second wind');
    this.draws = ['facet', 'keel', 'facet slope', 'keel slope'].map((name) => attribute(seed, `boulder ${name}`));
  }

  /**
   * What the wind leaves of a boulder, in metres east, north and up from the ground at its centre: z ≤ (p − s) tan α,
   * with s the distance upwind. The facet's foot, p = (D / 2)(1 − wear), moves in as the boulder wears.
   */
  facetsOf(values: Float64Array, at: number): HalfSpace[] {
    const { share, wind_azimuth, second_wind_azimuth, keel_share, min_angle, max_angle } = this.config;
    const id = values[at + ID];
    if (share === 0 || values[at + PARENT] > 0 || this.draws[0](id) >= share) return NONE;
    const winds = this.draws[1](id) < keel_share ? [wind_azimuth, second_wind_azimuth as number] : [wind_azimuth];
    return winds.map((azimuth, index) => {
      const rise = Math.tan(lerp(min_angle, max_angle, this.draws[2 + index](id)));
      const footM = (values[at + DIAMETER] / 2) * (1 - values[at + WEAR]);
      return { normal: [-rise * Math.cos(azimuth), -rise * Math.sin(azimuth), 1], distance: footM * rise };
    });
  }
}
