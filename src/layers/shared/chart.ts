/** Flat patterns on any body: each is drawn on a plane, in metres east and north of some place. */

import { FRAME, type Frame } from '../../terrain/bodies/body.ts';
import { Plane } from '../../terrain/bodies/plane.ts';
import type { Cover } from '../../terrain/cover.ts';
import { Samples } from '../../terrain/samples.ts';
import { plus } from '../../terrain/surroundings.ts';

/** What flat patterns are drawn on, whatever the body. */
export const CHART = new Plane();

/** One copy of a pattern, over a batch. */
export interface Sheet {
  /** The batch's samples, on the chart. */
  readonly charted: Samples;
  /** Where it meets other sheets. */
  readonly border?: Border;
}

export interface Border {
  /** How far within it each sample lies. Negative outside. */
  readonly depthsM: Float64Array;
  /** A sheet must be whole this far inside, and gone this far outside. */
  readonly joinM: number;
  /** Whether a place on the chart is inside, meanders aside. */
  holds(x: number, y: number): boolean;
}

export interface Pattern {
  readonly laysMaterial: boolean;
  /** Whether what it does at a spacing depends on the chart. If not, `draw` may be given no sheet. */
  needsChart(spacingM: number): boolean;
  /** As `Layer.apply`. There are several sheets only where they meet, and then each has a border. */
  draw(sheets: Sheet[], samples: Samples, heights: Float64Array, cover: Cover | undefined): void;
}

export interface Charts {
  apply(pattern: Pattern, samples: Samples, heights: Float64Array, cover: Cover | undefined): void;
  /** A batch that lies on one sheet, with how much of the pattern shows at each sample if that may not be all. */
  single(samples: Samples): { charted: Samples; shares?: Float64Array } | undefined;
}

/** The same samples, in metres east and north of a frame: the offsets that a feature has from its centre. */
export function chart(samples: Samples, frame: Frame): Samples {
  const { positionAxes: axes, count, spacingM, scratch } = samples;
  const [eastM, northM] = frame.values.subarray(FRAME.origin);
  if (axes)
    return new Samples(CHART, { xs: plus(scratch, axes.xs, -eastM), ys: plus(scratch, axes.ys, -northM) }, spacingM);
  const { x, y, z } = samples.positions;
  if (!z) return new Samples(CHART, { x: plus(scratch, x, -eastM), y: plus(scratch, y, -northM) }, spacingM);
  // Distances, easts, norths and indices, as a footprint has them.
  const stride = (count + 4) * 8;
  const out = scratch.reserve(4 * stride);
  const [record, xs, ys, zs] = [frame.values, x, y, z].map((values) => scratch.addressOf(values));
  scratch.kernels.gatherAtPoints({
    frame: record,
    reach: Number.POSITIVE_INFINITY,
    xs,
    ys,
    zs,
    first: 0,
    length: count,
    rows: 1,
    rowStep: count,
    out,
    stride,
    count: 0,
  });
  scratch.kernels.unbend({ frame: record, out, stride, count });
  const [east, north] = [1, 2].map((slot) => new Float64Array(scratch.buffer, out + slot * stride, count));
  return new Samples(CHART, { x: east, y: north }, spacingM);
}
