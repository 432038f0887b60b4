import { type Body, FRAME, Frame } from '../../bodies/body.ts';
import { Plane } from '../../bodies/plane.ts';
import { number } from '../../input/fields.ts';
import { kernels, scratch } from '../../kernels/memory.ts';
import { RADIANS_PER_DEGREE, smoothstep } from '../../math/curves.ts';
import type { Cover } from '../../terrain/cover.ts';
import { applyInPart } from '../../terrain/in-part.ts';
import type { Layer } from '../../terrain/layer.ts';
import { checkPlace } from '../../terrain/region.ts';
import { Samples } from '../../terrain/samples.ts';
import { plus } from '../../terrain/surroundings.ts';

export const anchorFields = (what: string) => ({
  anchor_x: number(
    { default: 0 },
    `The x, or longitude, from which ${what} laid out. On a whole body, put it near your site: shapes stretch with distance, and end 90° away.`,
  ),
  anchor_y: number({ default: 0 }, 'Its y, or latitude.'),
});

/** What anchored layers are drawn on, whatever the body. */
export const CHART = new Plane();

/** A layer dies away between this angle from its anchor and 90°, rather than end in a wall. */
const WHOLE_COSINE = Math.cos(85 * RADIANS_PER_DEGREE);

/** As `Layer`, for a pattern drawn on a flat chart. */
export interface ChartedLayer extends Omit<Layer, 'apply'> {
  /** `charted` holds the same samples as `onBody`, in metres east and north of the anchor. */
  apply(charted: Samples, heights: Float64Array, cover: Cover | undefined, onBody: Samples): void;
}

/** Puts a flat pattern on any body, by the same offsets from the anchor as a feature has from its centre. */
export function anchored(config: { anchor_x: number; anchor_y: number }, body: Body, layer: ChartedLayer): Layer {
  checkPlace(body, config.anchor_x, config.anchor_y, ['anchor_x', 'anchor_y']);
  const frame = new Frame();
  body.setFrame(config.anchor_x, config.anchor_y, frame);
  const whole: Layer = {
    ...layer,
    apply: (samples, heights, cover) => layer.apply(chart(samples, frame), heights, cover, samples),
  };
  if (!body.whole) return whole;
  return {
    ...whole,
    apply: (samples, heights, cover) => applyInPart(whole, nearness(samples, frame), samples, heights, cover),
  };
}

/** The same samples, in metres east and north of a frame. */
export function chart(samples: Samples, frame: Frame): Samples {
  const { axes, count, spacingM } = samples;
  if (axes && !samples.body.whole) {
    return new Samples(CHART, { xs: plus(axes.xs, -frame.x), ys: plus(axes.ys, -frame.y) }, spacingM);
  }
  const { x, y, z } = samples.positions;
  if (!z) return new Samples(CHART, { x: plus(x, -frame.x), y: plus(y, -frame.y) }, spacingM);
  // Distances, easts, norths and indices, as a footprint has them.
  const stride = (count + 4) * 8;
  const out = scratch.reserve(4 * stride);
  const [record, xs, ys, zs] = [frame.values, x, y, z].map((values) => scratch.addressOf(values));
  kernels.gatherAtPoints(record, Number.POSITIVE_INFINITY, xs, ys, zs, 0, count, 1, count, out, stride, 0);
  kernels.unbend(record, out, stride, count);
  const [east, north] = [1, 2].map((slot) => new Float64Array(scratch.buffer, out + slot * stride, count));
  return new Samples(CHART, { x: east, y: north }, spacingM);
}

/** How much of an anchored layer shows at each sample of a whole body. */
export function nearness(samples: Samples, { values }: Frame): Float64Array {
  const { x, y, z = x } = samples.positions;
  const [toX, toY, toZ] = values.subarray(FRAME.origin);
  const scale = 1 / (Math.hypot(toX, toY, toZ) * WHOLE_COSINE);
  const weights = scratch.array(Float64Array, samples.count);
  for (let i = 0; i < weights.length; i++) {
    const length = Math.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
    weights[i] = smoothstep((scale * (x[i] * toX + y[i] * toY + z[i] * toZ)) / length);
  }
  return weights;
}
