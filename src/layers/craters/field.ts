import type { Body, Disc } from '../../bodies/body.ts';
import type { Window } from '../../bodies/grid.ts';
import { refuse, within } from '../../input/errors.ts';
import { stream } from '../../math/hash.ts';
import { Fade } from '../../terrain/fade.ts';
import { Catalogue } from '../../terrain/features/catalogue.ts';
import { attribute, Population, type PopulationOptions } from '../../terrain/features/population.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import { checkDiameter } from '../sizes/laws.ts';
import { manualTable } from '../sizes/manual.ts';
import { type Ages, createAges } from './ages.ts';
import { AGE, type Comparison, largestThenById, MANUAL, ORDERS, STRIDE, WEAR } from './columns.ts';
import { createDiffusionAge } from './degradation.ts';
import { createDensity } from './density.ts';
import { DiffusedRelief } from './diffused-relief.ts';
import { MORPHOMETRIES } from './morphometry.ts';
import { Profile } from './profiles.ts';
import { type Relief, ScaledRelief } from './relief.ts';
import type { CraterConfig } from './schema.ts';
import { smallestKept, spacedOut } from './thinning.ts';

/** A crater as lists give it. */
export type Crater = {
  /** The centre, in surface coordinates. */
  x: number;
  y: number;
  /** From rim to rim, in metres. */
  diameter: number;
  age_gyr: number;
  id: number;
  manual: boolean;
  /** Metres below the original ground. */
  floor_depth: number;
  /** Metres above it. */
  rim_height: number;
  /** Depth from rim to floor, over the diameter. */
  depth_ratio: number;
  /** Depth over fresh depth. */
  freshness: number;
  complex: boolean;
};

/** Past this, the solution's nodes are too far apart to hold a rim. */
const MAX_DIFFUSION_RADII = 30;

/** Which craters a layer has: where they are, how large and how worn. */
export class CraterField implements FeatureSource {
  readonly kind = 'craters';
  readonly relief: Relief;
  readonly fade: Fade;
  /** The order of cutting. */
  readonly order: Comparison;
  /** No crater reaches farther than this many map metres for each metre of its diameter. */
  readonly reachPerDiameter: number;
  /** No rim lies farther from its centre than this many radii. */
  readonly widestOutline: number = 1;
  private readonly body: Body;
  private readonly profile: Profile;
  private readonly manual: Catalogue;
  private readonly generated: Population | undefined;
  /** With `max_craters`, the row of the last generated crater that is kept. */
  private readonly lastKept: Float64Array | undefined;

  constructor(
    private readonly config: CraterConfig,
    context: LayerContext,
  ) {
    const { body } = context;
    this.body = body;
    this.fade = within('apply', () => new Fade(config.apply.fade));
    this.order = ORDERS[config.apply.order];
    this.profile = new Profile(config.profile, MORPHOMETRIES[config.morphometry]);
    const largestM = config.manual.reduce(
      (most, { diameter }) => Math.max(most, diameter),
      config.generate ? config.max_diameter : 0,
    );
    const ages = createAges(config.ages);
    this.relief = within('degradation', () => this.createRelief(ages, largestM));
    this.reachPerDiameter = (this.reachRadii(largestM) / 2) * body.stretch;

    let placed = 0;
    const manual = manualTable(config.manual, STRIDE, context, ({ values }, at, { diameter, age_gyr }) => {
      if (config.degradation.type === 'freshness' && age_gyr > 0)
        checkDiameter('diameter', diameter, ages, "the ages' production function");
      values[at + AGE] = age_gyr;
      values[at + WEAR] =
        age_gyr > 0 || config.degradation.type === 'diffusion' ? this.relief.wearOf(diameter, age_gyr) : 1;
      values[at + MANUAL] = ++placed;
    });
    this.manual = new Catalogue(manual, body);
    this.generated = config.generate ? this.generate(ages) : undefined;
    if (this.generated && config.max_craters > 0) {
      const site =
        context.site() ??
        refuse('max_craters', 'needs an extent to count in; give the config a base, or an output with a region');
      const limits = {
        body,
        reachRadii: (diameterM: number) => this.reachRadii(diameterM),
        minM: config.min_diameter,
        maxM: config.max_diameter,
      };
      this.lastKept = smallestKept(config.max_craters, this.generated, site, limits);
    }
  }

  private createRelief(ages: Ages, largestM: number): Relief {
    const { config, profile } = this;
    const { degradation } = config;
    const morphometry = MORPHOMETRIES[config.morphometry];
    if (degradation.type !== 'diffusion') return new ScaledRelief(degradation, profile, morphometry, ages);
    const { reach_radii: reach } = degradation;
    if (reach < profile.reachRadii(largestM) || reach > MAX_DIFFUSION_RADII) {
      refuse(
        'reach_radii',
        `must be from ${profile.reachRadii(largestM)}, where the fresh profile ends, to ${MAX_DIFFUSION_RADII}, not ${reach}`,
      );
    }
    return new DiffusedRelief(
      createDiffusionAge(degradation, config.ages, config.morphometry === 'mars'),
      reach,
      profile,
      morphometry,
    );
  }

  private generate(ages: Ages): Population {
    const { config, body, relief } = this;
    const { min_diameter, max_diameter, spacing } = config;
    if (max_diameter <= min_diameter)
      refuse('max_diameter', `must be above min_diameter (${min_diameter}), not ${max_diameter}`);
    const sizes = within('density', () => createDensity(config.density));
    for (const field of ['min_diameter', 'max_diameter'] as const) {
      checkDiameter(field, config[field], sizes, `the ${config.density.type} density`);
      checkDiameter(field, config[field], ages, "the ages' production function");
    }
    const ageShare = attribute(config.seed, 'crater age');
    const options: PopulationOptions = {
      body,
      sizes,
      seed: stream(config.seed, 'craters'),
      minDiameterM: min_diameter,
      maxDiameterM: max_diameter,
      stride: STRIDE,
      complete({ values }, at) {
        values[at + AGE] = ages.ageGyr(ages.lifetimeGyr(values[at + DIAMETER]), ageShare(values[at + ID]));
        values[at + WEAR] = relief.wearOf(values[at + DIAMETER], values[at + AGE]);
        return true;
      },
    };
    const all = new Population(options);
    return spacing.separation > 0
      ? new Population(options, (cell) => spacedOut(cell, [all, this.manual], spacing, body))
      : all;
  }

  private reachRadii(diameterM: number): number {
    const { datum, blend } = this.config.apply;
    return Math.max(this.relief.reachRadii(diameterM), datum === 'none' ? 0 : blend.end_radii);
  }

  reachM({ values }: FeatureTable, at: number): number {
    return (this.reachRadii(values[at + DIAMETER]) * values[at + DIAMETER]) / 2;
  }

  /** The diameter at and below which generated craters are of no interest. */
  private generatedAboveM(aboveM: number): number {
    return Math.max(aboveM, (this.lastKept?.[DIAMETER] ?? 0) * (1 - 1e-12));
  }

  /** About the size of the smallest craters that are common at a spacing. */
  finestM(spacingM: number): number {
    const smallestM = this.generated ? this.config.min_diameter : Math.min(this.manual.smallestM, 1e9);
    return Math.max(smallestM, this.generatedAboveM(this.fade.cutoffM(spacingM)));
  }

  /** In the order of cutting. */
  near(disc: Disc, spacingM: number): FeatureTable {
    return this.widerThan(this.fade.cutoffM(spacingM), disc).sorted(this.order);
  }

  /** The craters wider than a diameter that reach a disc, in no order. */
  widerThan(aboveM: number, disc: Disc): FeatureTable {
    const { lastKept, reachPerDiameter } = this;
    const all = new FeatureTable(STRIDE);
    this.generated?.search({ disc, aboveM: this.generatedAboveM(aboveM), reachPerDiameter }, all);
    const found = lastKept ? all.filtered((at) => largestThenById(all.values, at, 0, lastKept) <= 0) : all;
    this.manual.search({ disc, aboveM, reachPerDiameter }, found);
    return found;
  }

  expectedCount(window: Window, spacingM: number): number {
    const aboveM = this.fade.cutoffM(spacingM);
    const manual = new FeatureTable(STRIDE);
    this.manual.search({ disc: this.body.discAround(window), aboveM, reachPerDiameter: 0 }, manual);
    return manual.count + this.perM2(aboveM) * this.body.areaM2(window);
  }

  /** Generated craters wider than a diameter, before any are dropped for their spacing. */
  perM2(aboveM: number): number {
    return this.generated?.perM2(this.generatedAboveM(aboveM)) ?? 0;
  }

  /** A crater's depth over its fresh depth. */
  freshness({ values }: FeatureTable, at: number): number {
    return this.relief.measure(values[at + DIAMETER], values[at + WEAR]).freshness;
  }

  /** The radius of a crater's rim in metres, by azimuth in radians counter-clockwise from east. */
  outline({ values }: FeatureTable, at: number): (azimuth: number) => number {
    const radiusM = values[at + DIAMETER] / 2;
    return () => radiusM;
  }

  record({ values }: FeatureTable, at: number): Crater {
    const diameter = values[at + DIAMETER];
    const { floorDepthM, rimHeightM, depthRatio, freshness } = this.relief.measure(diameter, values[at + WEAR]);
    return {
      x: values[at + X],
      y: values[at + Y],
      diameter,
      age_gyr: values[at + AGE],
      id: values[at + ID],
      manual: values[at + MANUAL] > 0,
      floor_depth: floorDepthM,
      rim_height: rimHeightM,
      depth_ratio: depthRatio,
      freshness,
      complex: this.profile.isComplex(diameter),
    };
  }
}
