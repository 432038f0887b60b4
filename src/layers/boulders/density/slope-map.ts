/** A map of how steeply the number of boulders falls with their size. */
import type { Window } from '../../../core/geometry/grid.ts';
import { refuse } from '../../../core/input/errors.ts';
import { group, nested, number, oneOf, type Parsed } from '../../../core/input/fields.ts';
import { clamp } from '../../../core/math/curves.ts';
import { type ScalarField, scalarFieldSchema } from '../../shared/scalar-field.ts';

export const slopeMapSchema = group('Size slope map', {
  field: nested(scalarFieldSchema, {}, 'The values. Where there is none, the sizes keep their own shape.'),
  measure: oneOf(
    {
      exponent: 'The exponent of the power law.',
      mean_diameter: 'The mean diameter, in metres, of the boulders at least as wide as reference_diameter.',
    },
    'exponent',
    'What the values mean.',
  ),
  reference_diameter: number(
    { default: 1, above: 0, unit: 'm' },
    'The number of boulders at least this wide stays as the sizes give it.',
  ),
  min_exponent: number({ default: 1, above: 0 }, 'Lower exponents are raised to this.'),
  max_exponent: number({ default: 6, above: 0 }, 'Higher ones are lowered to this.'),
});

export class SlopeMap {
  readonly referenceM: number;
  /** The least and greatest exponent anywhere; NaN if the map is empty. */
  readonly range: readonly [number, number];

  constructor(
    private readonly config: Parsed<typeof slopeMapSchema>,
    private readonly field: ScalarField,
  ) {
    const { min_exponent, max_exponent } = config;
    if (max_exponent <= min_exponent)
      refuse('max_exponent', `must be above min_exponent (${min_exponent}), not ${max_exponent}`);
    this.referenceM = config.reference_diameter;
    this.range = this.between(...field.range());
  }

  /** The mean of a power law from D₀ up is D₀ α / (α − 1), so α = mean / (mean − D₀). */
  private exponentOf(value: number): number {
    const { measure, min_exponent, max_exponent } = this.config;
    const fromMean = value <= this.referenceM ? Infinity : value / (value - this.referenceM);
    return clamp(measure === 'exponent' ? value : fromMean, min_exponent, max_exponent);
  }

  private between(lowest: number, highest: number): [number, number] {
    const [one, other] = [this.exponentOf(lowest), this.exponentOf(highest)];
    return [Math.min(one, other), Math.max(one, other)];
  }

  /** NaN where the map has no value. */
  exponentAt(x: number, y: number): number {
    return this.exponentOf(this.field.valueAt(x, y));
  }

  rangeIn(window: Window): { exponents: readonly [number, number]; hasGaps: boolean } {
    const [lowest, highest, hasGaps] = this.field.rangeIn(window);
    return { exponents: this.between(lowest, highest), hasGaps };
  }
}
