import { mixWide, uniform } from '../../core/math/hash.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { type FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import { openConditions } from './conditions.ts';
import type { MaskConfig } from './schema.ts';
import { type Weights, weighted, weightsAt } from './weighted.ts';

/** A layer kept to a mask. */
export async function masked(layer: Layer, config: MaskConfig, context: LayerContext): Promise<Layer> {
  const { beneath } = context;
  const weights = await openConditions(config, context);
  if (!weights) return layer;
  return {
    ...weighted(layer, weights, beneath),
    features: layer.features?.map((source) => keptBy(weights, source, beneath)),
  };
}

/**
 * The features whose centre has at least half the effect; plants thin out instead, as they leave no mark in the
 * heights. The source keeps its class and state, since later layers build on the craters and boulders beneath them.
 */
export function keptBy(weights: Weights, source: FeatureSource, beneath: Ground): FeatureSource {
  const kept = (table: FeatureTable, spacingM: number) => {
    const found = weightsAt(weights, beneath, { x: table.column(X), y: table.column(Y) }, spacingM);
    const least = (at: number) => (source.kind === 'plants' ? uniform(mixWide(0, table.values[at + ID])) : 0.5);
    return table.filtered((at) => found[at / table.stride] >= least(at));
  };
  const { widerThan, tooSmall } = source;
  const own: Partial<FeatureSource> = {
    whole: source.whole ?? source,
    tooSmall: tooSmall && keptBy(weights, tooSmall, beneath),
    near: (disc, spacingM) => kept(source.near(disc, spacingM), spacingM),
    widerThan: widerThan && ((aboveM, ...rest) => kept(widerThan.call(source, aboveM, ...rest), aboveM / 4)),
  };
  return new Proxy(source, { get: (target, key) => Reflect.get(Object.hasOwn(own, key) ? own : target, key) });
}
