import { within } from '../../../core/input/errors.ts';
import type { Body } from '../../../terrain/bodies/body.ts';
import type { SizeBand, SizeDistribution } from '../../../terrain/features/sizes.ts';
import type { Area } from '../../../terrain/features/uneven-population.ts';
import type { Samples } from '../../../terrain/samples.ts';
import type { DensityMap } from '../../shared/density-map.ts';
import type { Ejecta } from './ejecta.ts';
import { golombekRappFamily, powerLawFamily, scaledFamily } from './families.ts';
import { GolombekRapp } from './golombek-rapp.ts';
import { type Richness, richnessOf, slopedRichnessOf } from './richness.ts';
import type { SlopeMap } from './slope-map.ts';
import { type Blur, filled, type Source } from './source.ts';
import type { Variations } from './variations.ts';

/** The boulders between craters. */
export class Between {
  /** What the blocks on a fresh rim add to the map's values. */
  private readonly rimValue: number;

  constructor(
    private readonly body: Body,
    private readonly variations: Variations,
    private readonly map: DensityMap | undefined,
    private readonly blocks: { ejecta: Ejecta; sizes: SizeDistribution } | undefined,
  ) {
    this.rimValue = blocks && map?.includesOthers ? Math.min(Number.MAX_VALUE, map.measureOf(blocks.sizes)) : 0;
  }

  /** The boulders of the layer's own size law, which lie wherever no slope map has a value. */
  withOwnSizes(sizes: SizeDistribution, slopes: SlopeMap | undefined): Source {
    const { variations, map } = this;
    const richness = map ? within('density_map', () => richnessOf(map, sizes)) : () => 1;
    const most = (value: number) => richness(value, Number.NaN);
    const peak = this.mostRichness(most);
    const family = sizes instanceof GolombekRapp ? golombekRappFamily(sizes, peak) : scaledFamily(sizes, peak);
    const mostIn = (area: Area, band: SizeBand) =>
      slopes?.rangeIn(this.windowOf(area)).hasGaps === false
        ? 0
        : family.mostShare([0, this.mostRichness(most, area)], band) * variations.mostGathering(area);
    return {
      name: 'boulders',
      family,
      peak: variations.peakGathering,
      at: (samples, blur) => {
        const exponents = slopes && this.exponentsAt(slopes, samples);
        const { richnesses, gatherings } = this.factorsAt(samples, blur, richness, exponents);
        for (let i = 0; exponents && i < samples.count; i++) if (!Number.isNaN(exponents[i])) gatherings[i] = 0;
        return { values: richnesses, factors: gatherings };
      },
      mostIn: map || slopes || variations.isVaried ? mostIn : undefined,
    };
  }

  /** The boulders whose exponent a slope map sets, which lie wherever it has a value. */
  withPowerLaws(sizes: SizeDistribution, slopes: SlopeMap, largestM: number): Source {
    const { variations, map } = this;
    const family = powerLawFamily(sizes.cumulative(slopes.referenceM), slopes.referenceM, slopes.range);
    const { richness, most } = map ? slopedRichnessOf(map, family, largestM) : { richness: () => 1, most: () => 1 };
    return {
      name: 'sloped boulders',
      family,
      peak: this.mostRichness(most) * variations.peakGathering,
      at: (samples, blur) => {
        const exponents = this.exponentsAt(slopes, samples);
        const { richnesses, gatherings } = this.factorsAt(samples, blur, richness, exponents);
        for (let i = 0; i < samples.count; i++) gatherings[i] *= Number.isNaN(exponents[i]) ? 0 : richnesses[i];
        return { values: exponents, factors: gatherings };
      },
      mostIn: (area, band) =>
        (family.mostShare(slopes.rangeIn(this.windowOf(area)).exponents, band) || 0) *
        this.mostRichness(most, area) *
        variations.mostGathering(area),
    };
  }

  private windowOf({ x, y, disc }: Area) {
    return this.body.windowAround(x, y, disc.radius);
  }

  private exponentsAt(slopes: SlopeMap, samples: Samples): Float64Array {
    const [{ x, y }, exponents] = [samples.coordinates, filled(samples, 0)];
    for (let i = 0; i < samples.count; i++) exponents[i] = slopes.exponentAt(x[i], y[i]);
    return exponents;
  }

  /** The greatest richness in an area or, without one, anywhere. */
  private mostRichness(most: (value: number) => number, area?: Area): number {
    if (!this.map) return this.variations.peakRichness;
    const { field } = this.map;
    const [, highest, hasGaps] = area ? field.rangeIn(this.windowOf(area)) : [...field.range(), true];
    return Math.max(hasGaps ? 1 : 0, highest > 0 ? most(Math.min(highest, field.range()[1])) : 0);
  }

  private factorsAt(samples: Samples, blur: Blur, richness: Richness, exponents: Float64Array | undefined) {
    const [richnesses, gatherings] = [filled(samples, 1), filled(samples, 1)];
    this.variations.multiply(samples, blur, richnesses, gatherings);
    const shares = this.rimValue > 0 ? this.blocks?.ejecta.at(samples, blur.cratersM).shares : undefined;
    for (let i = 0; this.map && i < samples.count; i++) {
      const value = this.map.field.valueAt(samples.coordinates.x[i], samples.coordinates.y[i]);
      const wanted = Math.max(0, value - (shares ? shares[i] * this.rimValue : 0));
      if (!Number.isNaN(value)) richnesses[i] = richness(wanted, exponents ? exponents[i] : Number.NaN);
    }
    return { richnesses, gatherings };
  }
}
