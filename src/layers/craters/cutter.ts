import { refuse } from '../../core/input/errors.ts';
import { FALLOFF_SHAPES } from '../../core/math/curves.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, X, Y } from '../../terrain/features/table.ts';
import type { CraterField } from './field.ts';
import type { Datum } from './plane-fit.ts';
import type { ApplyConfig } from './schema.ts';
import { Sculptor } from './sculptor.ts';
import { Sum } from './terms.ts';

export interface DatumSource {
  of(craters: FeatureTable, at: number): Datum;
}

/** Cuts one crater into heights: z ← z + q (h + m (datum − z)), with q its weight and m its blend. */
export class Cutter {
  private readonly frame = new Frame();
  private readonly sculptor: Sculptor;

  constructor(
    private readonly config: ApplyConfig,
    private readonly field: CraterField,
    private readonly body: Body,
  ) {
    this.sculptor = new Sculptor(config, field.forms, field.relief, body.scratch);
    const { start_radii, end_radii } = config.blend;
    if (start_radii > end_radii) {
      refuse(['apply', 'blend', 'end_radii'], `must be at least start_radii (${start_radii}), not ${end_radii}`);
    }
  }

  /** `heights` lies in kernel memory. Without `datums`, the profile is only added. Texture too fine for `spacingM` is left out. */
  cut(
    craters: FeatureTable,
    at: number,
    fadeWeight: number,
    spacingM: number,
    footprint: Footprint,
    heights: Float64Array,
    datums?: DatumSource,
  ): void {
    const { field, frame, sculptor } = this;
    const { forms } = field;
    const { values } = craters;
    const diameterM = values[at + DIAMETER];
    const form = forms.arePlain ? undefined : forms.of(craters, at);
    const isSculpted = form !== undefined && sculptor.shows(form, diameterM, spacingM);
    const inRuns = !isSculpted && footprint.hasRuns;
    this.body.setFrame(values[at + X], values[at + Y], frame);
    const count = footprint.gather(frame, form?.reachM ?? field.reachM(craters, at), inRuns);
    const weight = count > 0 ? fadeWeight * field.dugShare(craters, at) : 0;
    if (weight === 0) return;
    if (!inRuns) footprint.clearValues(count);
    if (isSculpted) sculptor.add(craters, at, form, weight, spacingM, footprint, count);
    if (datums) this.level(datums, craters, at, weight, footprint, count, heights);
    if (!isSculpted) {
      const { scratch, distances, indices } = footprint;
      const sum = new Sum(
        scratch,
        distances * 8,
        count,
        inRuns ? heights : footprint.values * 8,
        inRuns ? indices * 4 : 0,
      );
      field.relief.describe(diameterM, forms.wearOf(craters, at), weight, sum);
    }
    if (!inRuns) footprint.addValuesTo(heights, count);
  }

  /** Draws the ground in a crater and under its ejecta toward its datum, which is fitted only if a sample lies there. */
  private level(
    datums: DatumSource,
    craters: FeatureTable,
    at: number,
    weight: number,
    footprint: Footprint,
    count: number,
    heights: Float64Array,
  ): void {
    const { distances, easts, norths, indices } = footprint;
    const { shape, start_radii, end_radii } = this.config.blend;
    const radiusM = craters.values[at + DIAMETER] / 2;
    const { mantling } = this.field.forms;
    const mantleRadii = mantling > 0 ? this.config.texture.ejecta_reach_radii : 0;
    if (!footprint.scratch.kernels.isAnyBelow(distances * 8, count, Math.max(end_radii, mantleRadii) * radiusM)) return;
    const { heightM, riseEast, riseNorth } = datums.of(craters, at);
    if (Number.isNaN(heightM)) return;
    footprint.scratch.kernels.drawToPlane({
      heights,
      indices: indices * 4,
      distances: distances * 8,
      easts: easts * 8,
      norths: norths * 8,
      count,
      level: heightM,
      riseEast,
      riseNorth,
      strength: weight * this.config.interior_replacement,
      shape: FALLOFF_SHAPES.indexOf(shape),
      start: start_radii * radiusM,
      end: end_radii * radiusM,
      mantling: weight * mantling,
      radius: radiusM,
      mantleEnd: mantleRadii * radiusM,
    });
  }
}
