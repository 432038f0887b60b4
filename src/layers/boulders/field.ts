import type { Disc } from '../../bodies/body.ts';
import type { Window } from '../../bodies/grid.ts';
import { refuse, within } from '../../input/errors.ts';
import { stream } from '../../math/hash.ts';
import { Fade } from '../../terrain/fade.ts';
import type { Catalogue } from '../../terrain/features/catalogue.ts';
import { Population } from '../../terrain/features/population.ts';
import type { SizeDistribution } from '../../terrain/features/sizes.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import { checkDiameter } from '../sizes/laws.ts';
import { BURIAL, GROUND, HEIGHT, IS_MODEL, PARENT, PIECE, STRIDE, WEAR } from './columns.ts';
import { GolombekRapp } from './golombek-rapp.ts';
import { Poses } from './pose.ts';
import type { BoulderConfig } from './schema.ts';
import { createSizes } from './sizes.ts';
import { Thresholds } from './thresholds.ts';

/** A boulder as lists give it. Angles are in radians, and azimuths run counter-clockwise from east. */
export type Boulder = {
  /** The centre, in surface coordinates. */
  x: number;
  y: number;
  /** The height of the ground there, beneath the boulder's layer; null where there is no data. */
  ground: number | null;
  /** The long axis, in metres. */
  diameter: number;
  /** Metres, counting the buried part. */
  height: number;
  /** The share of the height that is underground. */
  burial: number;
  yaw: number;
  lean: number;
  id: number;
  /** Whether it is a 3D model at the spacing asked for. */
  model: boolean;
  /** From 0 for fresh to 1. */
  wear: number;
  /** For a fragment, the id of the boulder that broke; otherwise 0. */
  parent: number;
  piece: number;
  /** 0 on its broadest face, 1 on a side, 2 on an end. */
  rest: number;
  tilt: number;
  tilt_azimuth: number;
};

/** Which boulders a layer has: where they are, how large, and how they lie. */
export class BoulderField implements FeatureSource {
  readonly kind = 'boulders';
  readonly fade: Fade;
  readonly thresholds: Thresholds;
  readonly sizes: SizeDistribution;
  /** No boulder changes the heights farther off than this many map metres for each metre of its diameter. */
  readonly reachPerDiameter: number;
  private readonly footprintPerDiameter: number;
  private readonly poses: Poses;
  private readonly generated: Population;

  constructor(
    private readonly config: BoulderConfig,
    private readonly context: LayerContext,
    private readonly manual: Catalogue,
  ) {
    const { body } = context;
    const { min_diameter, max_diameter, fillet } = config;
    if (max_diameter <= min_diameter)
      refuse('max_diameter', `must be above min_diameter (${min_diameter}), not ${max_diameter}`);
    this.fade = new Fade(config.fade);
    this.thresholds = new Thresholds(config.models, config.relief_range);
    this.poses = new Poses(config);
    this.footprintPerDiameter = 0.5 + (fillet.height_share > 0 ? fillet.width_ratio : 0);
    this.reachPerDiameter = Math.max(0.75, this.footprintPerDiameter) * body.stretch;
    const golombekRapp = () => new GolombekRapp(config.coverage, config.qa, config.qb);
    this.sizes = within('sizes', () => createSizes(config.sizes, golombekRapp));
    for (const field of config.extrapolate ? [] : (['min_diameter', 'max_diameter'] as const))
      checkDiameter(field, config[field], this.sizes, `the ${config.sizes.type} sizes without extrapolate`);
    const complete = ({ values }: FeatureTable, at: number) => {
      this.poses.complete(values, at);
      return true;
    };
    this.generated = new Population({
      body,
      sizes: this.sizes,
      seed: stream(config.seed, 'boulders'),
      minDiameterM: min_diameter,
      maxDiameterM: max_diameter,
      stride: STRIDE,
      complete,
    });
  }

  /** Of the boulder and its fillet. */
  reachM({ values }: FeatureTable, at: number): number {
    return this.footprintPerDiameter * values[at + DIAMETER];
  }

  /** About the size of the smallest boulders that are common at a spacing. */
  finestM(spacingM: number): number {
    return Math.max(this.config.min_diameter, this.fade.cutoffM(spacingM));
  }

  near(disc: Disc, spacingM: number): FeatureTable {
    return this.widerThan(this.fade.cutoffM(spacingM), disc);
  }

  /** The boulders wider than a diameter that reach a disc, in no order. Pass a longer reach for what trails from them. */
  widerThan(aboveM: number, disc: Disc, reachPerDiameter = this.reachPerDiameter): FeatureTable {
    const found = new FeatureTable(STRIDE);
    for (const boulders of [this.generated, this.manual]) boulders.search({ disc, aboveM, reachPerDiameter }, found);
    return found;
  }

  expectedCount(window: Window, spacingM: number): number {
    const { body } = this.context;
    const aboveM = this.fade.cutoffM(spacingM);
    const manual = new FeatureTable(STRIDE);
    this.manual.search({ disc: body.discAround(window), aboveM, reachPerDiameter: 0 }, manual);
    return manual.count + this.perM2(aboveM) * body.areaM2(window);
  }

  /** Generated boulders wider than a diameter, on typical ground. */
  perM2(aboveM: number): number {
    return this.generated.perM2(aboveM);
  }

  survey(table: FeatureTable, spacingM: number): void {
    const { values } = table;
    const grounds = this.context.beneath.heightsAt({ x: table.column(X), y: table.column(Y) }, spacingM);
    for (let row = 0, at = 0; at < table.end; row++, at += STRIDE) {
      values[at + GROUND] = grounds[row];
      values[at + IS_MODEL] = this.thresholds.isModel(values[at + DIAMETER], spacingM) ? 1 : 0;
    }
  }

  record({ values }: FeatureTable, at: number): Boulder {
    const pose = this.poses.of(values[at + ID]);
    return {
      x: values[at + X],
      y: values[at + Y],
      ground: Number.isNaN(values[at + GROUND]) ? null : values[at + GROUND],
      diameter: values[at + DIAMETER],
      height: values[at + HEIGHT],
      burial: values[at + BURIAL],
      yaw: pose.yaw,
      lean: pose.lean,
      id: values[at + ID],
      model: values[at + IS_MODEL] === 1,
      wear: values[at + WEAR],
      parent: values[at + PARENT],
      piece: values[at + PIECE],
      rest: pose.rest,
      tilt: pose.tilt,
      tilt_azimuth: pose.tiltAzimuth,
    };
  }
}
