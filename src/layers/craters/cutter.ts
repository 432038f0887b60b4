import { type Body, Frame } from '../../bodies/body.ts';
import { refuse } from '../../input/errors.ts';
import { kernels } from '../../kernels/memory.ts';
import { FALLOFF_SHAPES } from '../../math/curves.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, X, Y } from '../../terrain/features/table.ts';
import { WEAR } from './columns.ts';
import type { Datums } from './datum.ts';
import type { CraterField } from './field.ts';
import type { ApplyConfig } from './schema.ts';

/** Cuts one crater into heights: z ← z + q (h + m (datum − z)), with q its weight and m its blend. */
export class Cutter {
  private readonly frame = new Frame();

  constructor(
    private readonly config: ApplyConfig,
    private readonly field: CraterField,
    private readonly body: Body,
  ) {
    const { start_radii, end_radii } = config.blend;
    if (start_radii > end_radii) {
      refuse(['apply', 'blend', 'end_radii'], `must be at least start_radii (${start_radii}), not ${end_radii}`);
    }
  }

  /** `heights` lies in kernel memory. Without `datums`, the profile is only added. */
  cut(
    craters: FeatureTable,
    at: number,
    weight: number,
    footprint: Footprint,
    heights: Float64Array,
    datums?: Datums,
  ): void {
    const { field, frame } = this;
    const { values } = craters;
    this.body.setFrame(values[at + X], values[at + Y], frame);
    const count = footprint.gather(frame, field.reachM(craters, at));
    if (count === 0) return;
    if (datums) this.level(datums, craters, at, weight, footprint, count, heights);
    footprint.clearValues(count);
    field.relief.add(
      values[at + DIAMETER],
      values[at + WEAR],
      weight,
      footprint.distances * 8,
      count,
      footprint.values * 8,
    );
    footprint.addValuesTo(heights, count);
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
    const { distances, easts, norths, indices } = footprint;
    const { shape, start_radii, end_radii } = this.config.blend;
    const radiusM = craters.values[at + DIAMETER] / 2;
    if (!kernels.isAnyBelow(distances * 8, count, end_radii * radiusM)) return;
    const { heightM, riseEast, riseNorth } = datums.of(craters, at);
    if (Number.isNaN(heightM)) return;
    kernels.drawToPlane(
      heights.byteOffset,
      indices * 4,
      distances * 8,
      easts * 8,
      norths * 8,
      count,
      heightM,
      riseEast,
      riseNorth,
      weight * this.config.interior_replacement,
      FALLOFF_SHAPES.indexOf(shape),
      start_radii * radiusM,
      end_radii * radiusM,
    );
  }
}
