/** What a painted world changes in the engine's layers: they join across the seam, and strata leave the land dry. */
import { lerp, smoothstep, wrap } from '../../core/math/curves.ts';
import { type DetailLayer, maskOf } from '../../painting/settings/detail-layers.ts';
import { Cover } from '../../terrain/cover.ts';
import type { Layer, LayerConfig } from '../../terrain/layer.ts';
import { Samples } from '../../terrain/samples.ts';
import type { Sheet } from './sheet.ts';
import { keptDry, type StillLevels } from './still-water.ts';

/** These lay things on the ground, and stop short of rivers. The rest reshape it, and rivers then follow. */
const LAID_ON_TOP = ['boulders', 'dunes', 'bedforms', 'sand_fill', 'sand_shadow', 'pavement'];

/** A manifest's layer as a config would have it. */
export function asConfigLayer(layer: DetailLayer, cellM: number): LayerConfig {
  const overRivers = layer.over_rivers || !LAID_ON_TOP.includes(layer.type);
  return { ...layer, mask: maskOf({ ...layer, over_rivers: overRivers }, cellM) } as LayerConfig;
}

/** It stays an instance of its class, since later layers look for the craters and boulders beneath them. */
const withApply = (layer: Layer, apply: Layer['apply']): Layer =>
  Object.assign(Object.create(layer), { apply, kernel: undefined });

/** Strata only ever cut down, which would take every low shore under the sea. */
export const leavingLandDry = (layer: Layer, still: StillLevels): Layer =>
  withApply(layer, (samples, heights, cover) => {
    const [beforeM, levelsM] = [heights.slice(), still(samples)];
    layer.apply(samples, heights, cover);
    for (let i = 0; i < heights.length; i++) heights[i] = keptDry(beforeM[i], heights[i] - beforeM[i], levelsM[i]);
  });

/** West of the seam, a layer gives way over this distance to its own pattern from east of it. */
const SEAM_BLEND_M = 100;

function movedEast(samples: Samples, move: (x: number) => number): Samples {
  const { body, axes, spacingM } = samples;
  const places = axes
    ? { xs: axes.xs.map(move), ys: axes.ys }
    : { x: samples.coordinates.x.map(move), y: samples.coordinates.y };
  return new Samples(body, places, spacingM);
}

/** Layers are drawn on a plane, and do not repeat. On a cylinder, this makes one do so. */
export function joinedAtSeam(layer: Layer, { shape, circumferenceM }: Sheet): Layer {
  if (shape !== 'cylinder') return layer;
  const blendM = Math.min(SEAM_BLEND_M, circumferenceM / 4);
  return withApply(layer, (given, heights, cover) => {
    const { minX, maxX } = given.window;
    if (minX >= 0 && maxX <= circumferenceM - blendM) return layer.apply(given, heights, cover);
    const samples = movedEast(given, (x) => wrap(x, circumferenceM));
    const { count } = samples;
    const shares = samples.coordinates.x.map((x) => smoothstep((x - circumferenceM) / blendM + 1));
    const eastern = samples.scratch.array(Float64Array, count);
    const easternCover = cover && new Cover(count, samples.scratch);
    eastern.set(heights);
    if (cover) easternCover?.copy(0, cover, 0, count);
    samples.scratch.scoped(() =>
      layer.apply(
        movedEast(samples, (x) => x - circumferenceM),
        eastern,
        easternCover,
      ),
    );
    layer.apply(samples, heights, cover);
    const blend = (values: Float64Array | Float32Array, others: Float64Array | Float32Array) => {
      for (let i = 0; i < values.length; i++)
        if (shares[i % count] > 0) values[i] = lerp(values[i], others[i], shares[i % count]);
    };
    blend(heights, eastern);
    if (cover && easternCover) blend(cover.values, easternCover.values);
  });
}
