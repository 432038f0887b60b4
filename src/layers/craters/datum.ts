import { Cache } from '../../core/cache.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, FeatureTable } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { keyOf } from './columns.ts';
import type { Cutter, DatumSource } from './cutter.ts';
import type { CraterField } from './field.ts';
import { type Datum, FIT_POINTS, fitPlane, type Offset, samplesAround } from './plane-fit.ts';
import type { ApplyConfig } from './schema.ts';

/** The fit's points are at least this many spacings apart, and would only alias any finer texture. */
const DETAIL = 4;

/**
 * Fits datums to the ground as earlier craters left it (after Martin, Parkes and Dunstan 2014). A larger crater counts
 * with its own datum: without that, a small one inside it would stand on a pedestal of ground that is no longer there.
 * A smaller one counts by its profile alone, so every chain of datums leads to larger craters, and is short.
 */
export class Datums implements DatumSource {
  private readonly known = new Cache<number, Datum>();
  /** Arrays are slow to make, and a fit needs one for each fit that it leads to. */
  private readonly spareTables: FeatureTable[] = [];
  private readonly points: readonly Offset[];

  constructor(
    private readonly config: ApplyConfig,
    private readonly field: CraterField,
    private readonly cutter: Cutter,
    private readonly beneath: Ground,
  ) {
    this.points = config.datum === 'centre_height' ? [[0, 0]] : FIT_POINTS;
  }

  of(craters: FeatureTable, at: number): Datum {
    const key = keyOf(craters, at);
    return (
      this.known.get(key) ??
      this.known.set(
        key,
        this.beneath.scratch.scoped(() => this.fit(craters, at)),
      )
    );
  }

  private fit(craters: FeatureTable, at: number): Datum {
    const { config, points } = this;
    const { body } = this.beneath;
    const radiusM = (config.datum_fit_radii * craters.values[at + DIAMETER]) / 2;
    const samples = samplesAround(body, craters, at, points, radiusM);
    const heights = this.beneath.evaluate(samples);
    this.cutEarlier(craters, at, points.length > 1 ? radiusM : 0, samples, heights);
    return fitPlane(points, heights, config.datum === 'plane' ? radiusM : Number.POSITIVE_INFINITY);
  }

  private cutEarlier(
    craters: FeatureTable,
    at: number,
    radiusM: number,
    samples: Samples,
    heights: Float64Array,
  ): void {
    const { field } = this;
    const { body, spacingM } = samples;
    // A little generous: on a lumpy body, a step along the ground may land farther off.
    const disc = craters.discAt(at, 1.01 * radiusM * body.stretch);
    const near = this.spareTables.pop() ?? new FeatureTable(craters.stride);
    field.search({ disc, aboveM: 2 * spacingM, reachPerDiameter: field.reachPerDiameter }, near);
    near.retain((other) => field.order(near.values, other, at, craters.values) < 0);
    const footprint = new Footprint(samples);
    for (const other of near.rowsInOrder(field.order)) {
      const diameterM = near.values[other + DIAMETER];
      const datums = diameterM > craters.values[at + DIAMETER] ? this : undefined;
      this.cutter.cut(
        near,
        other,
        smoothstep(diameterM / spacingM / 2 - 1),
        DETAIL * spacingM,
        footprint,
        heights,
        datums,
      );
    }
    near.end = 0;
    this.spareTables.push(near);
  }
}
