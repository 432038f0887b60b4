import { Frame } from '../../bodies/body.ts';
import { scratch } from '../../kernels/memory.ts';
import { Cache } from '../../math/cache.ts';
import { smoothstep } from '../../math/curves.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import { MANUAL } from './columns.ts';
import type { Cutter } from './cutter.ts';
import type { CraterField } from './field.ts';
import type { ApplyConfig } from './schema.ts';

/** A surface through a crater: its height at the centre, NaN where no ground was found, and its gradient. */
export interface Datum {
  readonly heightM: number;
  readonly riseEast: number;
  readonly riseNorth: number;
}

type Offset = readonly [east: number, north: number];

/** The 37 points of a 7 × 7 grid that lie within the unit circle. */
const FIT_POINTS = Array.from(
  { length: 49 },
  (_, i): Offset => [(2 * (i % 7) + 1) / 7 - 1, (2 * Math.floor(i / 7) + 1) / 7 - 1],
).filter(([east, north]) => Math.hypot(east, north) < 1);

/**
 * The ground is read at a spacing of between a 16th and a 32nd of the fit's radius. Tied to the crater and not to the
 * output, this gives one datum at every resolution, and a basin need not look at the pits on its floor.
 */
const SAMPLES_PER_RADIUS = 16;
const REMEMBERED = 100_000;

/**
 * Fits datums to the ground as earlier craters left it (after Martin, Parkes and Dunstan 2014). A larger crater counts
 * with its own datum: without that, a small one inside it would stand on a pedestal of ground that is no longer there.
 * A smaller one counts by its profile alone, so every chain of datums leads to larger craters, and is short.
 */
export class Datums {
  private readonly known = new Cache<number, Datum>(REMEMBERED);
  private readonly points: readonly Offset[];
  private readonly frame = new Frame();
  private readonly moved = new Float64Array(2);

  constructor(
    private readonly config: ApplyConfig,
    private readonly field: CraterField,
    private readonly cutter: Cutter,
    private readonly beneath: Ground,
  ) {
    this.points = config.datum === 'centre_height' ? [[0, 0]] : FIT_POINTS;
  }

  of(craters: FeatureTable, at: number): Datum {
    // Users may give two manual craters one id.
    const key = -craters.values[at + MANUAL] || craters.values[at + ID];
    return (
      this.known.get(key) ??
      this.known.set(
        key,
        scratch.scoped(() => this.fit(craters, at)),
      )
    );
  }

  private fit(craters: FeatureTable, at: number): Datum {
    const { config, points, frame, moved } = this;
    const { body } = this.beneath;
    const radiusM = (config.datum_fit_radii * craters.values[at + DIAMETER]) / 2;
    const [x, y] = [scratch.array(Float64Array, points.length), scratch.array(Float64Array, points.length)];
    body.setFrame(craters.values[at + X], craters.values[at + Y], frame);
    for (let i = 0; i < points.length; i++) {
      body.move(frame, points[i][0] * radiusM, points[i][1] * radiusM, moved);
      x[i] = moved[0];
      y[i] = moved[1];
    }
    const samples = new Samples(body, { x, y }, 2 ** Math.floor(Math.log2(radiusM / SAMPLES_PER_RADIUS)));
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
    const near = field.widerThan(2 * spacingM, craters.discAt(at, 1.01 * radiusM * body.stretch));
    const footprint = new Footprint(samples);
    for (const other of near.rowsInOrder(field.order)) {
      if (field.order(near.values, other, at, craters.values) >= 0) return;
      const diameterM = near.values[other + DIAMETER];
      const datums = diameterM > craters.values[at + DIAMETER] ? this : undefined;
      this.cutter.cut(near, other, smoothstep(diameterM / spacingM / 2 - 1), footprint, heights, datums);
    }
  }
}

/** Least squares over the points with data. An infinite radius gives the level plane at their mean. */
function fitPlane(points: readonly Offset[], heights: Float64Array, radiusM: number): Datum {
  let count = 0;
  let e = 0;
  let n = 0;
  let h = 0;
  let ee = 0;
  let en = 0;
  let nn = 0;
  let eh = 0;
  let nh = 0;
  for (let i = 0; i < points.length; i++) {
    if (Number.isNaN(heights[i])) continue;
    const east = points[i][0];
    const north = points[i][1];
    count++;
    e += east;
    n += north;
    h += heights[i];
    ee += east * east;
    en += east * north;
    nn += north * north;
    eh += east * heights[i];
    nh += north * heights[i];
  }
  ee -= (e * e) / count;
  en -= (e * n) / count;
  nn -= (n * n) / count;
  eh -= (e * h) / count;
  nh -= (n * h) / count;
  const determinant = ee * nn - en * en;
  // Points on one line, at the edge of the data, fix no plane.
  if (!Number.isFinite(radiusM) || !(determinant > 1e-9)) return { heightM: h / count, riseEast: 0, riseNorth: 0 };
  const [east, north] = [(eh * nn - nh * en) / determinant, (nh * ee - eh * en) / determinant];
  return { heightM: (h - east * e - north * n) / count, riseEast: east / radiusM, riseNorth: north / radiusM };
}
