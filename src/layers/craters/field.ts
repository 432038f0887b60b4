import type { Window } from '../../core/geometry/grid.ts';
import { refuse, within } from '../../core/input/errors.ts';
import type { Body, Disc } from '../../terrain/bodies/body.ts';
import { Fade } from '../../terrain/fade.ts';
import type { Catalogue } from '../../terrain/features/catalogue.ts';
import type { Searchable } from '../../terrain/features/population.ts';
import { type FeatureSource, tooSmallIn } from '../../terrain/features/source.ts';
import { DIAMETER, FeatureTable, ID, type Search, X, Y } from '../../terrain/features/table.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import type { Ages } from './ages.ts';
import { AGE, type Comparison, MANUAL, ORDERS, STRIDE, WEAR } from './columns.ts';
import { createDiffusionAge } from './degradation.ts';
import { DiffusedRelief } from './diffused-relief.ts';
import { Forms } from './forms.ts';
import { GeneratedCraters } from './generated.ts';
import type { Given } from './given.ts';
import { CratersInBase } from './in-base.ts';
import { MORPHOMETRIES } from './morphometry.ts';
import { rimRadii } from './outline.ts';
import { Profile } from './profiles.ts';
import { type Dimensions, type Relief, ScaledRelief } from './relief.ts';
import type { CraterConfig } from './schema.ts';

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
  /** Metres above the original ground. */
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
export class CraterField implements FeatureSource, Searchable {
  readonly kind = 'craters';
  readonly relief: Relief;
  readonly fade: Fade;
  /** The order of cutting. */
  readonly order: Comparison;
  /** No crater reaches farther than this many map metres for each metre of its diameter. */
  readonly reachPerDiameter: number;
  /** No rim lies farther from its centre than this many radii. */
  readonly widestOutline: number;
  readonly forms: Forms;
  /** No crater is wider. */
  readonly largestM: number;
  private readonly body: Body;
  private readonly profile: Profile;
  private readonly manual: Catalogue;
  readonly tooSmall: FeatureSource;
  private readonly inBase: CratersInBase | undefined;
  private generated: GeneratedCraters | undefined;

  constructor(
    readonly config: CraterConfig,
    context: LayerContext,
    { ages, manual, abundance }: Given,
  ) {
    const { body } = context;
    this.body = body;
    this.fade = within('apply', () => new Fade(config.apply.fade));
    this.order = ORDERS[config.apply.order];
    this.profile = new Profile(config.profile, MORPHOMETRIES[config.morphometry], body.scratch);
    const largestM = Math.max(manual.largestM, abundance ? config.max_diameter : 0);
    this.largestM = largestM;
    this.relief = within('degradation', () => this.createRelief(ages, largestM));
    this.forms = within('apply', () => new Forms(config.apply, this.relief, context));
    this.widestOutline = this.forms.widest;
    this.reachPerDiameter = (this.forms.reachRadii(largestM) / 2) * this.widestOutline * body.stretch;

    this.manual = manual;
    this.tooSmall = tooSmallIn(manual, this, body);
    const { base } = context.beneath;
    if (base && config.dig_manual === 'where_missing')
      this.inBase = new CratersInBase(body, base, manual, MORPHOMETRIES[config.morphometry]);
    const { values, end } = manual.all;
    // The table is shared, so only the first stack that is built on it finds the wear missing.
    for (let at = 0; at < end && Number.isNaN(values[at + WEAR]); at += STRIDE)
      values[at + WEAR] = this.wearAt(values[at + DIAMETER], values[at + AGE]);
    if (!abundance) return;
    const site =
      config.max_craters > 0
        ? (context.site() ??
          refuse('max_craters', 'needs an extent to count in; give the config a base, or an output with a region'))
        : undefined;
    const reachRadii = (diameterM: number) => this.forms.reachRadii(diameterM);
    const { relief } = this;
    this.generated = new GeneratedCraters({ ...abundance, config, body, ages, relief, manual, site, reachRadii });
  }

  /** A new crater is unworn, even if the ages' model does not hold for its size. */
  private wearAt(diameterM: number, ageGyr: number): number {
    return ageGyr > 0 || this.config.degradation.type === 'diffusion' ? this.relief.wearOf(diameterM, ageGyr) : 1;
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

  reachM(craters: FeatureTable, at: number): number {
    const { forms } = this;
    const diameterM = craters.values[at + DIAMETER];
    return forms.arePlain ? (forms.reachRadii(diameterM) * diameterM) / 2 : forms.of(craters, at).reachM;
  }

  /** How much of a crater's relief is the layer's to add. */
  dugShare(craters: FeatureTable, at: number): number {
    if (craters.values[at + MANUAL] === 0) return 1;
    if (this.config.dig_manual === 'never') return 0;
    return this.inBase?.missingShare(craters, at, () => this.modelled(craters, at).floorDepthM) ?? 1;
  }

  private modelled(craters: FeatureTable, at: number): Dimensions {
    return this.relief.measure(craters.values[at + DIAMETER], this.forms.wearOf(craters, at));
  }

  /** Every crater's diameter lies between these. */
  get diametersM(): [number, number] {
    const { manual, config } = this;
    const [lowM, highM] = this.generated ? [config.min_diameter, config.max_diameter] : [Infinity, 0];
    return [Math.min(manual.smallestM, lowM), Math.max(manual.largestM, highM)];
  }

  /** About the size of the smallest craters that are common at a spacing. */
  finestM(spacingM: number): number {
    const smallestM = this.generated ? this.config.min_diameter : Math.min(this.manual.smallestM, 1e9);
    const cutoffM = this.fade.cutoffM(spacingM);
    return Math.max(smallestM, this.generated?.floorM(cutoffM) ?? cutoffM);
  }

  /** In the order of cutting. */
  near(disc: Disc, spacingM: number): FeatureTable {
    return this.widerThan(this.fade.cutoffM(spacingM), disc).sorted(this.order);
  }

  /** The craters wider than a diameter that reach a disc, in no order. */
  widerThan(aboveM: number, disc: Disc, reachPerDiameter = this.reachPerDiameter): FeatureTable {
    const found = new FeatureTable(STRIDE);
    this.search({ disc, aboveM, reachPerDiameter }, found);
    return found;
  }

  search(search: Search, found: FeatureTable): void {
    this.generated?.search(search, found);
    this.manual.search(search, found);
  }

  /**
   * Where a density map counts all craters, generates fewer of those narrower than `belowM`, by what a later layer
   * supplies. `supplied` is handed the craters as they were before, so that no crater's existence depends on its own.
   */
  makeRoom(belowM: number, supplied: (before: Searchable, craters: FeatureTable, at: number) => number): void {
    const { generated, manual } = this;
    if (!generated?.options.densityMap?.includesOthers) return;
    const before: Searchable = {
      search(search, found) {
        generated.search(search, found);
        manual.search(search, found);
      },
    };
    const others = (craters: FeatureTable, at: number) =>
      (generated.options.others?.(craters, at) ?? 0) +
      (craters.values[at + DIAMETER] <= belowM ? supplied(before, craters, at) : 0);
    this.generated = new GeneratedCraters({ ...generated.options, others });
  }

  expectedCount(window: Window, spacingM: number): number {
    const aboveM = this.fade.cutoffM(spacingM);
    const manual = new FeatureTable(STRIDE);
    this.manual.search({ disc: this.body.discAround(window), aboveM, reachPerDiameter: 0 }, manual);
    return manual.count + this.requestedAbove(window, aboveM);
  }

  requestedAbove(window: Window, aboveM: number): number {
    return (this.generated?.meanPerM2(aboveM, window) ?? 0) * this.body.areaM2(window);
  }

  /** Generated craters wider than a diameter, where they are densest. */
  perM2(aboveM: number): number {
    return this.generated?.mostPerM2(aboveM) ?? 0;
  }

  /** A crater's depth over its fresh depth. */
  freshness(craters: FeatureTable, at: number): number {
    return this.relief.freshness(craters.values[at + DIAMETER], this.forms.wearOf(craters, at));
  }

  /** The radius of a crater's rim in metres, by azimuth in radians counter-clockwise from east. */
  outline(craters: FeatureTable, at: number): (azimuth: number) => number {
    const radiusM = craters.values[at + DIAMETER] / 2;
    const outline = this.forms.arePlain ? undefined : this.forms.of(craters, at).outline;
    return outline ? (azimuth) => radiusM * rimRadii(outline, azimuth) : () => radiusM;
  }

  record(craters: FeatureTable, at: number): Crater {
    const diameterM = craters.values[at + DIAMETER];
    const isManual = craters.values[at + MANUAL] > 0;
    const standing = (isManual && this.inBase?.wholeBowlAt(craters, at)) || this.modelled(craters, at);
    return craterRecord(craters, at, standing, isManual, this.profile.isComplex(diameterM));
  }
}

export function craterRecord(
  { values }: FeatureTable,
  at: number,
  standing: Dimensions,
  manual: boolean,
  complex: boolean,
): Crater {
  return {
    x: values[at + X],
    y: values[at + Y],
    diameter: values[at + DIAMETER],
    age_gyr: values[at + AGE],
    id: values[at + ID],
    manual,
    floor_depth: standing.floorDepthM,
    rim_height: standing.rimHeightM,
    depth_ratio: standing.depthRatio,
    freshness: standing.freshness,
    complex,
  };
}
