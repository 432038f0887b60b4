import { type Body, type Disc, Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { Nearby } from '../../terrain/features/nearby.ts';
import { DIAMETER, type FeatureTable, X, Y } from '../../terrain/features/table.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Cutter } from './cutter.ts';
import { Datums } from './datum.ts';
import { CraterField } from './field.ts';
import type { Given } from './given.ts';
import { LoneCraters } from './lone.ts';
import type { CraterConfig } from './schema.ts';

/** Cuts a field's craters into the ground, each in turn. */
export class CraterLayer implements Layer {
  readonly field: CraterField;
  readonly features: CraterField[];
  private readonly cutter: Cutter;
  private readonly datums: Datums | undefined;
  private readonly lone: Nearby<LoneCraters>;
  private readonly frame = new Frame();

  constructor(config: CraterConfig, context: LayerContext, given: Given) {
    const { apply } = config;
    this.field = new CraterField(config, context, given);
    this.features = [this.field];
    this.lone = new Nearby((disc, spacingM) => new LoneCraters(this.field.near(disc, spacingM), spacingM, this.field));
    this.cutter = new Cutter(apply, this.field, context.body);
    this.datums = apply.datum === 'none' ? undefined : new Datums(apply, this.field, this.cutter, context.beneath);
  }

  costNs(spacingM: number): number {
    const perSample = this.field.perM2(this.field.fade.cutoffM(spacingM)) * spacingM ** 2;
    return (this.field.forms.arePlain ? 1 : 3) * (25 + perSample * (this.datums ? 4000 : 1500));
  }

  async kernel(spacingM: number) {
    return (await import('./device.ts')).craterKernel(this.field, this.datums, spacingM);
  }

  apply(samples: Samples, heights: Float64Array): void {
    const footprint = new Footprint(samples);
    if (samples.count === 1) this.cutIn(footprint.loneDisc(), samples, footprint, heights);
    else
      footprint.forEachPatch(this.field.finestM(samples.spacingM), (disc) =>
        this.cutIn(disc, samples, footprint, heights),
      );
  }

  private cutIn(disc: Disc, { body, spacingM }: Samples, footprint: Footprint, heights: Float64Array): void {
    const { field, cutter, datums } = this;
    if (disc.radius === 0 && !footprint.isGrid) {
      this.lone.near(disc, spacingM, 4 * field.finestM(spacingM)).cut(disc, cutter, footprint, heights, datums);
      return;
    }
    const craters = field.near(disc, spacingM);
    if (datums) this.fitDatums(datums, craters, body, spacingM, footprint);
    for (let at = 0; at < craters.end; at += craters.stride) {
      const diameterM = craters.values[at + DIAMETER];
      if (!craters.isNear(at, disc, field.reachPerDiameter * diameterM)) continue;
      cutter.cut(craters, at, field.fade.weight(diameterM, spacingM), spacingM, footprint, heights, datums);
    }
  }

  private fitDatums(datums: Datums, craters: FeatureTable, body: Body, spacingM: number, footprint: Footprint): void {
    datums.prepare(craters, spacingM, (at) => {
      body.setFrame(craters.values[at + X], craters.values[at + Y], this.frame);
      return footprint.mayMeet(this.frame, (this.cutter.levelledRadii * craters.values[at + DIAMETER]) / 2);
    });
  }
}
