import { refuse } from '../../core/input/errors.ts';
import { FALLOFF_SHAPES } from '../../core/math/curves.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, X, Y } from '../../terrain/features/table.ts';
import { MANUAL } from './columns.ts';
import type { CraterField } from './field.ts';
import type { Datum } from './plane-fit.ts';
import type { ApplyConfig } from './schema.ts';
import { Sculptor } from './sculptor.ts';
import { KeptTerms, MOST_GRID_REACH_M, Sum, SumOnGrid } from './terms.ts';

export interface DatumSource {
  of(craters: FeatureTable, at: number, spacingM: number): Datum;
}

/** A crater at a spacing, for cutting again and again. Only a generated one that is just its round profile has `terms`. */
export interface PreparedCut {
  readonly craters: FeatureTable;
  readonly at: number;
  readonly fadeWeight: number;
  readonly spacingM: number;
  readonly reachM: number;
  readonly terms: KeptTerms | undefined;
}

/** Cuts one crater into heights: z ← z + q (h + m (datum − z)), with q its weight and m its blend. */
export class Cutter {
  private readonly frame = new Frame();
  private readonly sculptor: Sculptor;
  private readonly mantleRadii: number;
  /** How far out the ground is drawn toward the datum. */
  readonly levelledRadii: number;

  constructor(
    private readonly config: ApplyConfig,
    private readonly field: CraterField,
    private readonly body: Body,
  ) {
    this.sculptor = new Sculptor(config, field.forms, field.relief, body.scratch);
    const { start_radii, end_radii } = config.blend;
    this.mantleRadii = field.forms.mantling > 0 ? config.texture.ejecta_reach_radii : 0;
    this.levelledRadii = Math.max(end_radii, this.mantleRadii);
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
    const reachM = form?.reachM ?? field.reachM(craters, at);
    this.body.setFrame(values[at + X], values[at + Y], frame);
    const box =
      !isSculpted && footprint.isGrid && reachM <= MOST_GRID_REACH_M ? footprint.boxAround(frame, reachM) : undefined;
    const count = box ? box.columns * box.rows : footprint.gather(frame, reachM);
    const weight = count > 0 ? fadeWeight * field.dugShare(craters, at) : 0;
    if (weight === 0) return;
    if (box) {
      if (datums)
        this.level(
          datums,
          craters,
          at,
          weight,
          spacingM,
          footprint,
          footprint.gather(frame, (this.levelledRadii * diameterM) / 2),
          heights,
        );
      // Fitting a datum cuts other craters, with this frame.
      this.body.setFrame(values[at + X], values[at + Y], frame);
      field.relief.describe(
        diameterM,
        forms.wearOf(craters, at),
        weight,
        new SumOnGrid(footprint, frame, box, heights),
      );
      return;
    }
    footprint.clearValues(count);
    if (isSculpted) sculptor.add(craters, at, form, weight, spacingM, footprint, count);
    else
      field.relief.describe(
        diameterM,
        forms.wearOf(craters, at),
        weight,
        new Sum(footprint.scratch, footprint.distances * 8, count, footprint.values * 8),
      );
    if (datums) this.level(datums, craters, at, weight, spacingM, footprint, count, heights);
    footprint.addValuesTo(heights, count);
  }

  prepare(craters: FeatureTable, at: number, fadeWeight: number, spacingM: number): PreparedCut {
    const { forms, relief } = this.field;
    const diameterM = craters.values[at + DIAMETER];
    const isSculpted = !forms.arePlain && this.sculptor.shows(forms.of(craters, at), diameterM, spacingM);
    const terms = isSculpted || fadeWeight === 0 || craters.values[at + MANUAL] ? undefined : new KeptTerms();
    if (terms) relief.describe(diameterM, forms.wearOf(craters, at), fadeWeight, terms);
    return { craters, at, fadeWeight, spacingM, reachM: this.field.reachM(craters, at), terms };
  }

  /** As `cut`, for samples that are no grid. */
  cutPrepared(cut: PreparedCut, footprint: Footprint, heights: Float64Array, datums?: DatumSource): void {
    const { craters, at, fadeWeight, spacingM, terms } = cut;
    if (!terms) {
      this.cut(craters, at, fadeWeight, spacingM, footprint, heights, datums);
      return;
    }
    this.body.setFrame(craters.values[at + X], craters.values[at + Y], this.frame);
    const count = footprint.gather(this.frame, cut.reachM);
    if (count === 0) return;
    footprint.clearValues(count);
    terms.add(footprint.scratch, footprint.distances * 8, count, footprint.values * 8);
    if (datums) this.level(datums, craters, at, fadeWeight, spacingM, footprint, count, heights);
    footprint.addValuesTo(heights, count);
  }

  /** Draws the ground in a crater and under its ejecta toward its datum, which is fitted only if a sample lies there. */
  private level(
    datums: DatumSource,
    craters: FeatureTable,
    at: number,
    weight: number,
    spacingM: number,
    footprint: Footprint,
    count: number,
    heights: Float64Array,
  ): void {
    const { distances, easts, norths, indices } = footprint;
    const { shape, start_radii, end_radii } = this.config.blend;
    const radiusM = craters.values[at + DIAMETER] / 2;
    const { mantling } = this.field.forms;
    if (!footprint.hasWithin(count, this.levelledRadii * radiusM)) return;
    const { heightM, riseEast, riseNorth } = datums.of(craters, at, spacingM);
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
      mantleEnd: this.mantleRadii * radiusM,
    });
  }
}
