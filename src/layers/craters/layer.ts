import { Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { Nearby } from '../../terrain/features/nearby.ts';
import { DIAMETER, X, Y } from '../../terrain/features/table.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Cutter } from './cutter.ts';
import { Datums } from './datum.ts';
import { CraterField } from './field.ts';
import type { Given } from './given.ts';
import type { CraterConfig } from './schema.ts';

/** Cuts a field's craters into the ground, each in turn. */
export class CraterLayer implements Layer {
  readonly field: CraterField;
  readonly features: CraterField[];
  private readonly cutter: Cutter;
  private readonly datums: Datums | undefined;
  private readonly nearby: Nearby;
  private readonly frame = new Frame();

  constructor(config: CraterConfig, context: LayerContext, given: Given) {
    const { apply } = config;
    this.field = new CraterField(config, context, given);
    this.features = [this.field];
    this.nearby = new Nearby(this.field);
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
    const { field } = this;
    const { spacingM } = samples;
    const footprint = new Footprint(samples);
    const finestM = field.finestM(spacingM);
    footprint.forEachPatch(finestM, (disc) => {
      const craters = this.nearby.near(disc, spacingM, 4 * finestM);
      if (disc.radius > 0)
        this.datums?.prepare(craters, spacingM, (at) => {
          samples.body.setFrame(craters.values[at + X], craters.values[at + Y], this.frame);
          return footprint.mayMeet(this.frame, (this.cutter.levelledRadii * craters.values[at + DIAMETER]) / 2);
        });
      for (let at = 0; at < craters.end; at += craters.stride) {
        const diameterM = craters.values[at + DIAMETER];
        if (!craters.isNear(at, disc, field.reachPerDiameter * diameterM)) continue;
        this.cutter.cut(craters, at, field.fade.weight(diameterM, spacingM), spacingM, footprint, heights, this.datums);
      }
    });
  }
}
