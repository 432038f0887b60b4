import { Frame } from '../../bodies/body.ts';
import { refuse } from '../../input/errors.ts';
import { scratch } from '../../kernels/memory.ts';
import { falloff } from '../../math/curves.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { Nearby } from '../../terrain/features/nearby.ts';
import { DIAMETER, type FeatureTable, X, Y } from '../../terrain/features/table.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { WEAR } from './columns.ts';
import { type Datum, Datums } from './datum.ts';
import { CraterField } from './field.ts';
import type { ApplyConfig, CraterConfig } from './schema.ts';

/** Cuts a field's craters into the ground, each in turn: z ← z + q (h + m (datum − z)), with q its fade. */
export class CraterLayer implements Layer {
  readonly field: CraterField;
  readonly features: CraterField[];
  private readonly cutting: ApplyConfig;
  private readonly datums: Datums | undefined;
  private readonly nearby: Nearby;
  private readonly frame = new Frame();

  constructor(config: CraterConfig, context: LayerContext) {
    this.cutting = config.apply;
    const { start_radii, end_radii } = config.apply.blend;
    if (start_radii > end_radii)
      refuse(['apply', 'blend', 'end_radii'], `must be at least start_radii (${start_radii}), not ${end_radii}`);
    this.field = new CraterField(config, context);
    this.features = [this.field];
    this.nearby = new Nearby(this.field);
    this.datums = config.apply.datum === 'none' ? undefined : new Datums(config.apply, this.field, context.beneath);
  }

  costNs(spacingM: number): number {
    const perSample = this.field.perM2(this.field.fade.cutoffM(spacingM)) * spacingM ** 2;
    return 25 + perSample * (this.datums ? 8000 : 1500);
  }

  apply(samples: Samples, heights: Float64Array): void {
    const { field, frame } = this;
    const { body, spacingM } = samples;
    const { float64, int32 } = scratch;
    const footprint = new Footprint(samples);
    const { distances, values, indices } = footprint;
    const finestM = field.finestM(spacingM);
    footprint.forEachPatch(finestM, (disc) => {
      const craters = this.nearby.near(disc, spacingM, 4 * finestM);
      for (let at = 0; at < craters.end; at += craters.stride) {
        const diameterM = craters.values[at + DIAMETER];
        if (!craters.isNear(at, disc, field.reachPerDiameter * diameterM)) continue;
        body.setFrame(craters.values[at + X], craters.values[at + Y], frame);
        const count = footprint.gather(frame, field.reachM(craters, at));
        if (count === 0) continue;
        const weight = field.fade.weight(diameterM, spacingM);
        if (this.datums) this.level(this.datums, craters, at, weight, footprint, count, heights);
        float64.fill(0, values, values + count);
        field.relief.add(diameterM, craters.values[at + WEAR], weight, distances * 8, count, values * 8);
        for (let i = 0; i < count; i++) heights[int32[indices + i]] += float64[values + i];
      }
    });
  }

  /** Draws the ground inside a crater toward its datum, which is fitted only if a sample lies there. */
  private level(
    datums: Datums,
    craters: FeatureTable,
    at: number,
    weight: number,
    footprint: Footprint,
    count: number,
    heights: Float64Array,
  ): void {
    const { float64, int32 } = scratch;
    const { distances, easts, norths, indices } = footprint;
    const { shape, start_radii, end_radii } = this.cutting.blend;
    const radiusM = craters.values[at + DIAMETER] / 2;
    const [startM, endM] = [start_radii * radiusM, end_radii * radiusM];
    const strength = weight * this.cutting.interior_replacement;
    let datum: Datum | undefined;
    for (let i = 0; i < count; i++) {
      if (float64[distances + i] >= endM) continue;
      datum ??= datums.of(craters, at);
      if (Number.isNaN(datum.heightM)) return;
      const datumM = datum.heightM + datum.riseEast * float64[easts + i] + datum.riseNorth * float64[norths + i];
      const sample = int32[indices + i];
      heights[sample] += strength * falloff(shape, float64[distances + i], startM, endM) * (datumM - heights[sample]);
    }
  }
}
