import { lerp } from '../../core/math/curves.ts';
import type { Points } from '../../core/math/points.ts';
import type { Field, FieldName } from '../../terrain/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import { applyInPart } from '../../terrain/in-part.ts';
import type { Layer } from '../../terrain/layer.ts';
import { MAX_BATCH, Samples } from '../../terrain/samples.ts';
import { noWater } from '../../terrain/water.ts';

/**
 * How much effect a layer has at each sample, from 0 to 1, in kernel memory within the caller's scope. `heights` are
 * those beneath the layer, if the caller has them.
 */
export type Weights = (samples: Samples, heights?: Float64Array) => Float64Array;

/** The weights at any number of points. */
export function weightsAt(weights: Weights, { body }: Ground, { x, y }: Points, spacingM: number): Float64Array {
  const out = new Float64Array(x.length);
  for (let first = 0; first < x.length; first += MAX_BATCH) {
    const batch = { x: x.subarray(first, first + MAX_BATCH), y: y.subarray(first, first + MAX_BATCH) };
    body.scratch.scoped(() => out.set(weights(new Samples(body, batch, spacingM)), first));
  }
  return out;
}

/** A layer's heights, materials and fields in proportion to weights, and its water where those are 1. */
export function weighted(inner: Layer, weightsOf: Weights, beneath: Ground): Layer {
  const { applyWithWater, rivers } = inner;
  const blended =
    (own: Field, under: Field | undefined): Field =>
    (samples, out) =>
      samples.scratch.scoped(() => {
        const [weights, values] = [weightsOf(samples), samples.scratch.array(Float32Array, samples.count)];
        out.fill(0);
        under?.(samples, out);
        if (!weights.some((weight) => weight > 0)) return;
        own(samples, values);
        for (let i = 0; i < out.length; i++) out[i] = lerp(out[i], values[i], weights[i]);
      });
  const fields = Object.entries(inner.fields ?? {}).map(([name, own]) => [
    name,
    blended(own, beneath.field(name as FieldName)),
  ]);
  return {
    costNs: (spacingM) => 10 + (inner.costNs?.(spacingM) ?? 0),
    laysMaterial: inner.laysMaterial,
    prefersSquares: inner.prefersSquares,
    roads: inner.roads,
    needsLand: inner.needsLand,
    fields: Object.fromEntries(fields),
    apply: (samples, heights, cover) => applyInPart(inner, weightsOf(samples, heights), samples, heights, cover),
    applyWithWater:
      applyWithWater &&
      ((samples, heights, cover, water) => {
        const [weights, own] = [weightsOf(samples, heights), noWater(samples)];
        const carved = samples.scratch.array(Float64Array, samples.count);
        carved.set(heights);
        if (weights.includes(1)) applyWithWater(samples, carved, undefined, own);
        for (let i = 0; i < samples.count; i++) {
          if (weights[i] < 1) continue;
          if (own.levelsM[i] > carved[i] && !(water.levelsM[i] > own.levelsM[i])) water.levelsM[i] = own.levelsM[i];
          water.channels[i] = Math.max(water.channels[i], own.channels[i]);
        }
        applyInPart(inner, weights, samples, heights, cover);
      }),
    rivers:
      rivers &&
      ((window, spacingM) => {
        const all = rivers(window, spacingM);
        const entersIt = (points: readonly (readonly number[])[]) => {
          const [x, y] = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
          return weightsAt(weightsOf, beneath, { x, y }, spacingM).includes(1);
        };
        return { ...all, piece: (index) => all.piece(index).filter(({ points }) => entersIt(points)) };
      }),
  };
}
