/** A simulator asks for one point after another, in the same few craters. What does not depend on the point is kept. */
import type { Disc } from '../../terrain/bodies/body.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, MAP } from '../../terrain/features/table.ts';
import type { Cutter, DatumSource, PreparedCut } from './cutter.ts';
import type { CraterField } from './field.ts';

/** The craters around some lone points, at one spacing. */
export class LoneCraters {
  /** For each: its map x, y and z, and the square of the furthest that it may reach. */
  private readonly reaches: Float64Array;
  private readonly cuts: (PreparedCut | undefined)[];

  constructor(
    private readonly craters: FeatureTable,
    private readonly spacingM: number,
    private readonly field: CraterField,
  ) {
    const { values, count, stride } = craters;
    this.cuts = new Array(count).fill(undefined);
    this.reaches = new Float64Array(4 * count);
    for (let row = 0; row < count; row++) {
      for (let axis = 0; axis < 3; axis++) this.reaches[4 * row + axis] = values[row * stride + MAP + axis];
      this.reaches[4 * row + 3] = (field.reachPerDiameter * values[row * stride + DIAMETER] * (1 + 1e-9)) ** 2;
    }
  }

  cut({ x, y, z }: Disc, cutter: Cutter, footprint: Footprint, heights: Float64Array, datums?: DatumSource): void {
    const { craters, reaches, cuts, spacingM } = this;
    for (let row = 0; row < cuts.length; row++) {
      const squared = (reaches[4 * row] - x) ** 2 + (reaches[4 * row + 1] - y) ** 2 + (reaches[4 * row + 2] - z) ** 2;
      if (squared > reaches[4 * row + 3]) continue;
      const at = row * craters.stride;
      cuts[row] ??= cutter.prepare(
        craters,
        at,
        this.field.fade.weight(craters.values[at + DIAMETER], spacingM),
        spacingM,
      );
      cutter.cutPrepared(cuts[row] as PreparedCut, footprint, heights, datums);
    }
  }
}
