import type { Window } from '../../core/geometry/grid.ts';
import type { Disc } from '../../terrain/bodies/body.ts';
import { Fade } from '../../terrain/fade.ts';
import type { Catalogue } from '../../terrain/features/catalogue.ts';
import { type FeatureSource, tooSmallIn } from '../../terrain/features/source.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { BURIAL, GROUND, HEIGHT, IS_MODEL, PARENT, PIECE, STRIDE, WEAR } from './columns.ts';
import type { GeneratedBoulders } from './generated.ts';
import type { Rocks } from './rocks.ts';
import type { BoulderConfig } from './schema.ts';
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

/** In diameters: the widest that a dome is once it is averaged, and a piece, whose size is measured roughly. */
const DOME_RADIUS = 0.75;
const PIECE_RADIUS = 1.2;

/** Which boulders a layer has: where they are, how large, and how they lie. */
export class BoulderField implements FeatureSource {
  readonly kind = 'boulders';
  readonly fade: Fade;
  readonly thresholds: Thresholds;
  readonly tooSmall: FeatureSource;
  /** No boulder changes the heights farther off than this many map metres for each metre of its diameter. */
  readonly reachPerDiameter: number;
  /** The fillet's width, in diameters. */
  private readonly fillet: number;

  constructor(
    readonly config: BoulderConfig,
    readonly generated: GeneratedBoulders,
    private readonly manual: Catalogue,
    readonly rocks: Rocks,
    readonly beneath: Ground,
  ) {
    const { fillet, relief } = config;
    this.fade = new Fade(config.fade);
    this.thresholds = new Thresholds(config.models, config.relief_range);
    this.fillet = fillet.height_share > 0 ? fillet.width_ratio : 0;
    const solid = Math.max(rocks.radiusPerDiameter, rocks.fragmentation.isOn ? PIECE_RADIUS : 0);
    this.reachPerDiameter = ((relief === 'shape' ? solid : DOME_RADIUS) + this.fillet) * beneath.body.stretch;
    this.tooSmall = tooSmallIn(manual, this, beneath.body);
  }

  /** Whether the heights hold the boulders' shapes, stood up as if the ground were level. */
  get standsLevel(): boolean {
    return this.config.relief === 'shape' && !this.config.follow_slope;
  }

  /** In diameters: no part of a boulder's solid is farther from its centre. */
  radiusOf(values: Float64Array, at: number): number {
    return values[at + PARENT] > 0 ? PIECE_RADIUS : this.rocks.radiusPerDiameter;
  }

  /** How far from its centre a boulder may change the heights. */
  drawnReachM({ values }: FeatureTable, at: number, spacingM: number): number {
    const diameterM = values[at + DIAMETER];
    const solid = this.radiusOf(values, at);
    const dome = Math.min(DOME_RADIUS, 0.5 + spacingM / diameterM / 2);
    return ((this.config.relief === 'shape' ? solid : dome) + this.fillet) * diameterM;
  }

  /** The radius of a boulder with its fillet. */
  reachM({ values }: FeatureTable, at: number): number {
    return (0.5 + this.fillet) * values[at + DIAMETER];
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
    const { body } = this.beneath;
    const aboveM = this.fade.cutoffM(spacingM);
    const manual = new FeatureTable(STRIDE);
    this.manual.search({ disc: body.discAround(window), aboveM, reachPerDiameter: 0 }, manual);
    return manual.count + this.requestedAbove(window, aboveM);
  }

  requestedAbove(window: Window, aboveM: number): number {
    return (
      this.beneath.scratch.scoped(() => this.generated.meanPerM2(aboveM, window)) * this.beneath.body.areaM2(window)
    );
  }

  /** Generated boulders wider than a diameter, on typical ground. */
  perM2(aboveM: number): number {
    return this.generated.perM2(aboveM);
  }

  survey(table: FeatureTable, spacingM: number): void {
    const { values } = table;
    const grounds = this.beneath.heightsAt({ x: table.column(X), y: table.column(Y) }, spacingM);
    for (let row = 0, at = 0; at < table.end; row++, at += STRIDE) {
      values[at + GROUND] = grounds[row];
      values[at + IS_MODEL] = this.thresholds.isModel(values[at + DIAMETER], spacingM) ? 1 : 0;
    }
  }

  record({ values }: FeatureTable, at: number): Boulder {
    const pose = this.rocks.poseOf(values, at);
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
