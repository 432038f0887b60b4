import { isOn } from '../../core/input/conditions.ts';
import { within } from '../../core/input/errors.ts';
import { nested, number, when } from '../../core/input/fields.ts';
import { falloff } from '../../core/math/curves.ts';
import { type Body, discsMeet } from '../../terrain/bodies/body.ts';
import { falloffShape } from '../../terrain/fade.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { FeatureTable, X, Y } from '../../terrain/features/table.ts';
import { layerType } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { weighted } from '../mask/weighted.ts';
import { Shape, shapeSchema } from './shape.ts';

export const region = layerType({
  type: 'region',
  description: 'Keeps another layer to a rectangle or circle: a crater field in one corner, or a levelled pad.',
  fields: (anyLayer) => ({
    shape: nested(shapeSchema, { type: 'rectangle' }, 'Where the layer has its full effect.'),
    feather: number(
      { default: 0, min: 0, unit: 'm' },
      'Width of the band outside the shape in which the effect dies away.',
    ),
    ...when(isOn('feather'), { blend: falloffShape('smoothstep', 'How it dies away.') }),
    layer: nested(anyLayer, { type: 'noise' }, 'The layer. Later layers do not build on the features that it places.'),
  }),
  async create(config, context) {
    const { body } = context;
    const { feather, blend } = config;
    const shape = within('shape', () => new Shape(config.shape, body));
    const inner = await within('layer', () => context.createLayer(config.layer));
    const bounds = shape.discWith(feather);
    // With room to spare, so that rounding cuts nothing off.
    const { minY, maxY } = body.isRectilinear ? shape.windowWith(feather + 1) : { minY: -Infinity, maxY: Infinity };
    const weightsAt = (samples: Samples) => {
      const weights = samples.scratch.array(Float64Array, samples.count).fill(0);
      if (samples.axes && !discsMeet(bounds, body.discAround(samples.window))) return weights;
      const { x, y } = samples.coordinates;
      for (let i = 0; i < weights.length; i++)
        if (y[i] >= minY && y[i] <= maxY) weights[i] = falloff(blend, shape.distanceM(x[i], y[i]), 0, feather);
      return weights;
    };
    return {
      ...weighted(inner, weightsAt, context.beneath),
      features: inner.features?.map((source) => keptTo(shape, feather, source, body)),
    };
  },
});

/** The features of a source that reach the shape or its feather. */
function keptTo(shape: Shape, featherM: number, source: FeatureSource, body: Body): FeatureSource {
  const bounds = shape.discWith(featherM);
  const extent = shape.windowWith(featherM);
  return {
    kind: source.kind,
    whole: source.whole ?? source,
    tooSmall: source.tooSmall && keptTo(shape, featherM, source.tooSmall, body),
    survey: (table, spacingM) => source.survey?.(table, spacingM),
    reachM: (table, at) => source.reachM(table, at),
    record: (table, at) => source.record(table, at),
    expectedCount: (window, spacingM) =>
      source.expectedCount(body.areaM2(extent) < body.areaM2(window) ? extent : window, spacingM),
    near(disc, spacingM) {
      if (!discsMeet(bounds, disc)) return new FeatureTable(1, 0);
      const table = source.near(bounds.radius < disc.radius ? bounds : disc, spacingM);
      return table.filtered(
        (at) => shape.distanceM(table.values[at + X], table.values[at + Y]) <= featherM + source.reachM(table, at),
      );
    },
  };
}
