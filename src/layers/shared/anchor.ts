import { implied, number } from '../../core/input/fields.ts';
import { RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import { type Body, FRAME, Frame } from '../../terrain/bodies/body.ts';
import { applyInPart } from '../../terrain/in-part.ts';
import type { Layer } from '../../terrain/layer.ts';
import { checkPlace } from '../../terrain/region.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Atlas, type Joins } from './atlas.ts';
import { type Charts, chart } from './chart.ts';

export const anchorFields = (what: string) => ({
  anchor_x: implied(
    number({}),
    0,
    `The x, or longitude, from which ${what} laid out. With no anchor they cover a whole body; with one they stretch with distance from it, and end 90° away.`,
  ),
  anchor_y: implied(number({}), 0, 'Its y, or latitude.'),
});

/** A layer dies away between this angle from its anchor and 90°, rather than end in a wall. */
const WHOLE_COSINE = Math.cos(85 * RADIANS_PER_DEGREE);

/** One chart about the anchor or, on a whole body where none is given, as many as cover it. */
export function chartsOf(config: { anchor_x?: number; anchor_y?: number }, body: Body, joins: Joins): Charts {
  if (body.whole && config.anchor_x === undefined && config.anchor_y === undefined) return new Atlas(body, joins);
  const { anchor_x = 0, anchor_y = 0 } = config;
  checkPlace(body, anchor_x, anchor_y, ['anchor_x', 'anchor_y']);
  const frame = new Frame();
  body.setFrame(anchor_x, anchor_y, frame);
  return {
    single: (samples) => ({ charted: chart(samples, frame), shares: body.whole && nearness(samples, frame) }),
    apply(pattern, samples, heights, cover) {
      const whole: Layer = {
        laysMaterial: pattern.laysMaterial,
        apply: (part, ...ground) => pattern.draw([{ charted: chart(part, frame) }], part, ...ground),
      };
      if (body.whole) applyInPart(whole, nearness(samples, frame), samples, heights, cover);
      else whole.apply(samples, heights, cover);
    },
  };
}

/** How much of an anchored layer shows at each sample of a whole body. */
function nearness(samples: Samples, { values }: Frame): Float64Array {
  const { x, y, z = x } = samples.positions;
  const [toX, toY, toZ] = values.subarray(FRAME.origin);
  const scale = 1 / (Math.hypot(toX, toY, toZ) * WHOLE_COSINE);
  const weights = samples.scratch.array(Float64Array, samples.count);
  for (let i = 0; i < weights.length; i++) {
    const length = Math.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
    weights[i] = smoothstep((scale * (x[i] * toX + y[i] * toY + z[i] * toZ)) / length);
  }
  return weights;
}
