/** The engine's layers on a painted world: kept to classes and slopes, out of rivers, and joined across the seam. */
import { type Tile, windowOf } from '../../core/geometry/grid.ts';
import { within } from '../../core/input/errors.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { lerp, RADIANS_PER_DEGREE, smoothstep, wrap } from '../../core/math/curves.ts';
import { BUILT_IN_LAYERS } from '../../layers/index.ts';
import type { DetailLayer } from '../../painting/settings/detail-layers.ts';
import { Cover } from '../../terrain/cover.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { applyInPart } from '../../terrain/in-part.ts';
import type { Inputs } from '../../terrain/inputs.ts';
import type { Layer, LayerContext, LayerType } from '../../terrain/layer.ts';
import type { RasterSampler } from '../../terrain/raster/sampler.ts';
import { Samples } from '../../terrain/samples.ts';
import { copyShared } from './maps.ts';
import { type BakeSource, gradientsOf, grown, readCylinder, softened } from './patch.ts';
import { forEachRiverStep } from './rivers.ts';
import { cylinderSampler, PLANE } from './sampled.ts';
import type { DetailSettings } from './settings.ts';
import { BLEND_REACH_CELLS, ClassBlend } from './textures.ts';

export interface LayerSetting {
  readonly inputs: Inputs;
  warn(message: string): void;
}

export function layerContext(beneath: Ground, { inputs, warn }: LayerSetting): LayerContext {
  const context: LayerContext = {
    body: PLANE,
    beneath,
    inputs,
    warn,
    site: () => beneath.base && windowOf(beneath.base.grid),
    once: <Arrays>(_costNs: number, build: () => Arrays) => {
      let built: Arrays | undefined;
      return () => (built ??= build());
    },
    createLayer: async (config) =>
      (BUILT_IN_LAYERS.find(({ type }) => type === config.type) as LayerType).create({ ...config }, context),
  };
  return context;
}

export async function withLayers(base: Ground, bake: BakeSource, settings: DetailSettings, setting: LayerSetting) {
  let ground = base;
  for (const [index, config] of settings.layers.entries()) {
    const context = layerContext(ground, setting);
    const layer = await within(['pipeline', 'detail', 'layers', index], () => context.createLayer(config));
    ground = ground.with(placedLayer(layer, config, bake, settings));
  }
  return ground;
}

export function placedLayer(layer: Layer, config: DetailLayer, bake: BakeSource, settings: DetailSettings): Layer {
  const read = (tile: Tile) => layerWeights(bake, settings, config, tile);
  return onCylinder(layer, cylinderSampler(bake.grid, bake.circumferenceM, 'bilinear', read), bake.circumferenceM);
}

/** A layer is absent within the first of these distances from a river's edge, and whole from the second, in cells. */
const RIVER_CLEARANCE_CELLS = [1.5, 6];
const SLOPE_RADIUS_CELLS = 3;

/** How much of a layer there is in each cell of a tile of the bake. */
function layerWeights(bake: BakeSource, settings: DetailSettings, layer: DetailLayer, tile: Tile): Float64Array {
  const wide = grown(tile, BLEND_REACH_CELLS);
  const weights = new Float64Array(wide.width * wide.height).fill(1);
  if (layer.classes) {
    const blend = new ClassBlend(bake, settings, wide);
    const isNamed = (index: number) => layer.classes?.includes(settings.classes[index].name) ?? false;
    const [onLand, atSea] = [blend.shareOf(isNamed), blend.shareOf(isNamed, true)];
    const dry = softened(
      Float32Array.from(readCylinder(bake.heights, wide), (heightM) => +(heightM > 0)),
      wide,
      1,
    );
    for (let cell = 0; cell < weights.length; cell++) {
      const land = smoothstep(2 * (onLand?.[cell] ?? 0) - 0.5) * smoothstep(2 * dry[cell] - 1);
      weights[cell] = land + smoothstep(2 * (atSea?.[cell] ?? 0) - 0.5) * smoothstep(1 - 2 * dry[cell]);
    }
  }
  if (layer.max_slope_deg !== null) {
    const gradients = gradientsOf({ tile: wide, bake, heightsM: readCylinder(bake.heights, wide) }, SLOPE_RADIUS_CELLS);
    const most = Math.tan(layer.max_slope_deg * RADIANS_PER_DEGREE);
    for (let cell = 0; cell < weights.length; cell++) weights[cell] *= smoothstep(2 - (2 * gradients[cell]) / most);
  }
  const out = new Float64Array(tile.width * tile.height);
  copyShared(weights, wide, out, tile);
  if (layer.over_rivers) return out;

  const [nearest, furthest] = RIVER_CLEARANCE_CELLS;
  const clear = new Float64Array(out.length).fill(1);
  forEachRiverStep(bake, wide, (wideX, wideY, _east, _south, widthM) => {
    const [x, y] = [wideX - BLEND_REACH_CELLS, wideY - BLEND_REACH_CELLS];
    const halfWidth = Math.min(widthM / bake.grid.cellM / 2, BLEND_REACH_CELLS - furthest);
    const reach = Math.floor(halfWidth + furthest);
    for (let row = Math.max(0, y - reach); row <= Math.min(tile.height - 1, y + reach); row++) {
      for (let column = Math.max(0, x - reach); column <= Math.min(tile.width - 1, x + reach); column++) {
        const beyond = Math.sqrt((column - x) ** 2 + (row - y) ** 2) - halfWidth;
        const at = row * tile.width + column;
        clear[at] = Math.min(clear[at], smoothstep((beyond - nearest) / (furthest - nearest)));
      }
    }
  });
  return out.map((weight, cell) => weight * clear[cell]);
}

/** West of the seam, a layer gives way over this distance to its own pattern from east of it. */
const SEAM_BLEND_M = 100;

function movedEast(samples: Samples, move: (x: number) => number): Samples {
  const { axes, spacingM } = samples;
  const places = axes
    ? { xs: axes.xs.map(move), ys: axes.ys }
    : { x: samples.coordinates.x.map(move), y: samples.coordinates.y };
  return new Samples(PLANE, places, spacingM);
}

/** A boulder that is a model is all there or absent, so it stands only where most of its layer does. */
function keptBy(weighting: RasterSampler, source: FeatureSource): FeatureSource {
  if (source.kind !== 'boulders') return source;
  return {
    kind: source.kind,
    whole: source.whole ?? source,
    reachM: (table, at) => source.reachM(table, at),
    record: (table, at) => source.record(table, at),
    expectedCount: (window, spacingM) => source.expectedCount(window, spacingM),
    near(disc, spacingM) {
      const table = source.near(disc, spacingM);
      return table.filtered((at) => weighting.valueAt(table.values[at + X], table.values[at + Y]) >= 0.5);
    },
  };
}

/** Layers are drawn on a plane, and do not repeat. This makes one do so. */
function onCylinder(layer: Layer, weighting: RasterSampler, circumferenceM: number): Layer {
  const blendM = Math.min(SEAM_BLEND_M, circumferenceM / 4);
  const apply = (given: Samples, heights: Float64Array, cover?: Cover) => {
    const { minX, maxX } = given.window;
    const isClear = minX >= 0 && maxX <= circumferenceM - blendM;
    const samples = isClear ? given : movedEast(given, (x) => wrap(x, circumferenceM));
    const { count } = samples;
    const weights = scratch.array(Float64Array, count);
    weighting.sample(samples, weights);
    if (isClear) return applyInPart(layer, weights, samples, heights, cover);

    const shares = samples.coordinates.x.map((x) => smoothstep((x - circumferenceM) / blendM + 1));
    const eastern = scratch.array(Float64Array, count);
    const easternCover = cover && new Cover(count, scratch);
    eastern.set(heights);
    if (cover) easternCover?.copy(0, cover, 0, count);
    const easternWeights = weights.map((weight, i) => (shares[i] > 0 ? weight : 0));
    applyInPart(
      layer,
      easternWeights,
      movedEast(samples, (x) => x - circumferenceM),
      eastern,
      easternCover,
    );
    applyInPart(layer, weights, samples, heights, cover);
    const blend = (values: Float64Array | Float32Array, others: Float64Array | Float32Array) => {
      for (let i = 0; i < values.length; i++) values[i] = lerp(values[i], others[i], shares[i % count]);
    };
    blend(heights, eastern);
    if (cover && easternCover) blend(cover.values, easternCover.values);
  };
  const features = layer.features?.map((source) => keptBy(weighting, source));
  // It stays an instance of its class, since later layers look for the craters and boulders beneath them.
  return Object.assign(Object.create(layer), { apply, applyWithWater: undefined, features });
}
