/** A map that says how common a layer's features are from place to place. */

import { is } from '../../core/input/conditions.ts';
import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import { boolean, group, nested, number, oneOf, optional, type Parsed, when } from '../../core/input/fields.ts';
import { power } from '../../core/math/power.ts';
import type { SizeDistribution } from '../../terrain/features/sizes.ts';
import type { RasterContext } from '../../terrain/raster/open.ts';
import { checkDiameter } from '../sizes/laws.ts';
import { ENDLESS, openScalarField, type ScalarField, scalarFieldSchema } from './scalar-field.ts';

export const densityMapSchema = group('Density map', {
  field: nested(scalarFieldSchema, {}, 'The values.'),
  measure: oneOf(
    {
      scale: "A multiple of the layer's own density.",
      count: 'How many features of the given sizes lie in one area_unit.',
      areal_fraction: 'How much of the ground features of the given sizes cover, from 0 to 1.',
    },
    'scale',
    'What the values mean.',
  ),
  ...when(is('measure', 'count', 'areal_fraction'), {
    min_diameter: number({ default: 0, unit: 'm' }, 'The narrowest that a count or areal fraction takes in. Above 0.'),
    max_diameter: optional(number({ unit: 'm' }), 'It takes in none this wide.'),
  }),
  ...when(is('measure', 'count'), {
    area_unit: number(
      { default: 1, above: 0, unit: 'm^2' },
      'The area that a count is for: 1e6 if a square kilometre.',
    ),
  }),
  ...when(is('measure', 'count', 'areal_fraction'), {
    total: boolean(
      true,
      'Whether a count or areal fraction includes secondaries or ejected blocks, so that the layer need only make up the rest.',
    ),
  }),
});

export type DensityMapConfig = Parsed<typeof densityMapSchema>;

/**
 * Draw features from `scaled(sizes, map.peak)`, and keep each with a chance of `map.factorAt(x, y) / map.peak`.
 */
export class DensityMap {
  /** What the layer's own distribution measures, in the map's units. */
  readonly own: number;
  /** The greatest factor anywhere, and at least 1. */
  readonly peak: number;
  /** Whether features from other sources are to be taken off the map's values. */
  readonly includesOthers: boolean;

  /** Its errors name no field, so call it inside `within`. */
  static async open(config: DensityMapConfig, sizes: SizeDistribution, context: RasterContext): Promise<DensityMap> {
    return new DensityMap(config, await within('field', () => openScalarField(config.field, context)), sizes);
  }

  private constructor(
    readonly config: DensityMapConfig,
    readonly field: ScalarField,
    sizes: SizeDistribution,
  ) {
    if (config.measure !== 'scale') checkRange(config, sizes);
    this.includesOthers = config.total && config.measure !== 'scale';
    this.own = this.measureOf(sizes);
    if (this.own === Infinity) refuse('max_diameter', 'missing; with no limit, these sizes would cover endless ground');
    if (!(this.own > 0))
      refuse('min_diameter', "the layer's distribution has nothing of the sizes that the map measures");
    const highest = field.range()[1];
    if (highest >= ENDLESS) refuse('field', 'holds an infinite value; mark such cells as no-data');
    if (config.measure === 'areal_fraction' && highest > 1)
      refuse(
        'field',
        `reaches ${formatNumber(highest)}, but a fraction is at most 1; for percentages, set scale to 0.01`,
      );
    this.peak = highest > this.own ? highest / this.own : 1;
  }

  /** What the map would read where features follow a distribution. */
  measureOf(sizes: SizeDistribution): number {
    const { measure, min_diameter: minM, max_diameter, area_unit } = this.config;
    const maxM = Math.min(max_diameter ?? Infinity, sizes.maxM);
    if (measure === 'scale') return 1;
    return measure === 'count' ? countBetween(sizes, minM, maxM) * area_unit : coverBetween(sizes, minM, maxM);
  }

  /** The local density over the layer's own. `others` is what other sources supply there, in the map's units. */
  factorAt(x: number, y: number, others = 0): number {
    const value = this.field.valueAt(x, y);
    return Number.isNaN(value) ? 1 : Math.max(0, (value - others) / this.own);
  }
}

function checkRange({ measure, min_diameter, max_diameter }: DensityMapConfig, sizes: SizeDistribution): void {
  if (min_diameter <= 0) refuse('min_diameter', `must be above 0 for the ${measure} measure, not ${min_diameter}`);
  checkDiameter('min_diameter', min_diameter, sizes, "the layer's distribution");
  if (max_diameter !== null && max_diameter <= min_diameter)
    refuse('max_diameter', `must be above min_diameter (${min_diameter}), not ${max_diameter}`);
}

export const scaled = (sizes: SizeDistribution, factor: number): SizeDistribution => ({
  minM: sizes.minM,
  maxM: sizes.maxM,
  breaksM: sizes.breaksM,
  cumulative: (diameterM) => factor * sizes.cumulative(diameterM),
});

/** Per square metre. `maxM` may be infinite. */
export const countBetween = (sizes: SizeDistribution, minM: number, maxM: number): number =>
  maxM > minM ? sizes.cumulative(minM) - (maxM < Infinity ? sizes.cumulative(maxM) : 0) : 0;

const STEPS_PER_OCTAVE = 256;
const MAX_OCTAVES = 80;

/** The share of the ground covered, ∫ (π/4) D² n(D) dD. With an infinite `maxM` it may be infinite. */
function coverBetween(sizes: SizeDistribution, minM: number, maxM: number): number {
  const lastBreakM = Math.max(minM, ...sizes.breaksM);
  let cover = 0;
  for (let octave = 0; octave < MAX_OCTAVES; octave++) {
    const before = cover;
    for (let step = 0; step < STEPS_PER_OCTAVE; step++) {
      const lowM = minM * power(2, octave + step / STEPS_PER_OCTAVE);
      if (lowM >= maxM) return cover;
      const highM = Math.min(maxM, minM * power(2, octave + (step + 1) / STEPS_PER_OCTAVE));
      cover += (Math.PI / 4) * lowM * highM * countBetween(sizes, lowM, highM);
    }
    if (maxM === Infinity && minM * 2 ** octave > lastBreakM && cover - before <= 1e-6 * cover) return cover;
  }
  return Infinity;
}
