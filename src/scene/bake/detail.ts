/** All that a painted world has below its bake's cell: refined relief, ledges, dunes and a shore. */

import { reserveCache } from '../../core/cache.ts';
import { validate } from '../../core/input/validate.ts';
import { createLayer, layerSchema } from '../../layers/index.ts';
import type { Base } from '../../terrain/base.ts';
import { BEDROCK, Cover } from '../../terrain/cover.ts';
import type { Field, FieldName } from '../../terrain/fields.ts';
import { Ground } from '../../terrain/ground.ts';
import { applyInPart } from '../../terrain/in-part.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import { MAX_BATCH, type Samples } from '../../terrain/samples.ts';
import { joinedAtSeam } from './layers.ts';
import { roughenedCells } from './roughened.ts';
import type { DetailSettings } from './settings.ts';
import { sampled } from './sheet.ts';
import { Shore } from './shore.ts';
import type { BakeSource } from './source.ts';
import type { StillLevels } from './still-water.ts';
import { Textures } from './textures.ts';

const BEDS = { bed_thickness: 7, thickness_variation: 0.8, sharpness: 6, soft_sharpness: 1.6, hard_share: 0.6 };
/** The mean of what those beds cut away: a bed of thickness T and sharpness s loses T (1/2 − 1/(s + 1)). */
const MEAN_CUT_M =
  BEDS.bed_thickness *
  (0.5 - BEDS.hard_share / (BEDS.sharpness + 1) - (1 - BEDS.hard_share) / (BEDS.soft_sharpness + 1));
/** Ridges across a wind from the west-south-west, this many times as far apart as they are high. */
const [WIND_AZIMUTH, DUNE_SPACING] = [0.5, 10];
/** Relief dies away over this depth under water. */
const DROWNING_M = 1;
/** What one row of a tile's batches leaves for the next. */
const SWEEP_BYTES = 80 * 2 ** 20;
const NO_LAND = { wet: undefined, hasDry: false };
/** Land keeps at least this share of the height over the water that its cells give it. */
const DIP_SHARE = 0.05;

export async function detailLayer(
  bake: BakeSource,
  settings: DetailSettings,
  still: StillLevels,
  context: LayerContext,
): Promise<Layer> {
  const { sheet, meta } = bake;
  const { cellM } = sheet.grid;
  const textures = new Textures(bake, settings);
  const create = (config: object, beneath = context.beneath) =>
    createLayer(validate(layerSchema(), { ...config, seed: meta.seed }), { ...context, beneath });
  const rough = sheet.sampler(sheet.shape === 'sphere' ? 'cubic' : 'nearest', roughenedCells(bake, textures, still));
  const roughGround = new Ground(sheet.body, {
    ...(context.beneath.base as Base),
    sample: (samples, out) => rough.sample(samples, out),
  });
  const refine = await create(
    { type: 'refine', process: 'water', source_cell: cellM, min_roughness: 0.1 },
    roughGround,
  );
  const strata = await create({ type: 'strata', ...BEDS });
  const { tallestDunesM: height } = textures;
  const ridges = { shape: 'transverse', height, wavelength: DUNE_SPACING * height, wind_azimuth: WIND_AZIMUTH };
  const dunes =
    height > 0 &&
    joinedAtSeam(await create({ type: 'dunes', ...ridges, stoss_slope: 0.13, sinuosity: 0.5, defects: 0.6 }), sheet);
  const shore = new Shore(bake);

  const straight = sheet.sampler('bilinear', bake.heights);

  /** A spline dips beside a step, which would leave puddles on low land. */
  function fillDips(samples: Samples, heights: Float64Array, baseM: Float64Array, dryM: Float64Array): void {
    const straightM = sampled(straight, samples);
    for (let i = 0; i < heights.length; i++) {
      const leastM = DIP_SHARE * (straightM[i] - baseM[i] + dryM[i]);
      if (leastM > 0 && dryM[i] <= 0) heights[i] = baseM[i] += leastM - dryM[i];
    }
  }

  function cutLedges(samples: Samples, heights: Float64Array, cover: Cover | undefined, shares: Float64Array): void {
    const { scratch, count } = samples;
    const [cutM, bare] = [scratch.array(Float64Array, count), cover && new Cover(count, scratch)];
    cutM.set(heights);
    scratch.scoped(() => strata.apply(samples, cutM, bare));
    for (let i = 0; i < count; i++) heights[i] += shares[i] * (cutM[i] - heights[i] + MEAN_CUT_M);
    const cliffs = bare?.sharesOf(BEDROCK);
    for (let i = 0; cliffs && i < count; i++) shares[i] *= cliffs[i];
    cover?.layAll(BEDROCK, shares);
  }

  function addRelief(samples: Samples, heights: Float64Array, cover: Cover | undefined, dryM?: Float64Array): void {
    const { scratch, count } = samples;
    const onLand = (shares: Float64Array) => (dryM ? shares.map((share, i) => (dryM[i] > 0 ? share : 0)) : shares);
    scratch.scoped(() => refine.apply(samples, heights, cover));
    const gullies = textures.gullies.at(samples);
    if (gullies) {
      const wearM = scratch.array(Float32Array, count);
      refine.fields?.wear?.(samples, wearM);
      for (let i = 0; i < count; i++) heights[i] -= gullies[i] * wearM[i];
    }
    const ledges = textures.ledges.at(samples);
    if (ledges) cutLedges(samples, heights, cover, onLand(ledges));
    const sands = dunes && textures.dunes.at(samples);
    if (sands) applyInPart(dunes, onLand(sands), samples, heights, cover);
  }

  const shows = (spacingM: number) => spacingM < cellM;
  /** The bake's heights and how far they stand over the water, and whether any are dry and any wet. */
  function survey(samples: Samples, heights: Float64Array) {
    const { scratch, count } = samples;
    const [baseM, dryM] = [scratch.array(Float64Array, count), still(samples)];
    const found = scratch.kernels.heightsOverWater({
      heights: scratch.addressOf(heights),
      levels: dryM,
      base: baseM,
      count,
    });
    const [hasDry, hasWet] = [(found & 1) > 0, (found & 2) > 0];
    shores.set(samples, {
      hasDry,
      wet: hasDry && hasWet ? new Uint8Array(count).map((_, i) => +!(dryM[i] > 0)) : undefined,
    });
    return { baseM, dryM, hasDry, hasWet };
  }

  /** Which samples lie under water, of each batch still in use. */
  const shores = new WeakMap<Samples, { hasDry: boolean; wet: Uint8Array | undefined }>();
  function shoreOf(samples: Samples) {
    if (!shores.has(samples)) survey(samples, sampled(bake.ground, samples));
    return shores.get(samples) ?? NO_LAND;
  }

  /** A field of the refined ground, on dry land. The bake's own stands elsewhere, and wherever it is greater. */
  const refined =
    (name: FieldName, isOfGullies: boolean): Field =>
    (samples, out) =>
      samples.scratch.scoped(() => {
        const { scratch, count } = samples;
        out.fill(0);
        const { wet, hasDry } = shows(samples.spacingM) ? shoreOf(samples) : NO_LAND;
        if (hasDry) refine.fields?.[name]?.(samples, out);
        for (let i = 0; wet && i < count; i++) if (wet[i]) out[i] = 0;
        const gullies = hasDry && isOfGullies && textures.gullies.at(samples);
        for (let i = 0; gullies && i < count; i++)
          out[i] = Math.min(name === 'flow' ? 1 : Infinity, out[i] * (1 + gullies[i]));
        const own = context.beneath.field(name);
        if (!own) return;
        const values = scratch.array(Float32Array, count);
        own(samples, values);
        for (let i = 0; i < count; i++) out[i] = Math.max(out[i], values[i]);
      });
  return {
    laysMaterial: true,
    prefersSquares: true,
    costNs: (spacingM) => (shows(spacingM) ? 30 + (refine.costNs?.(spacingM) ?? 0) : 0),
    fields: {
      flow: refined('flow', true),
      wear: refined('wear', true),
      sediment: refined('sediment', false),
      rock: refined('rock', false),
    },
    apply(samples, heights, cover) {
      if (!shows(samples.spacingM)) return;
      const { scratch, count } = samples;
      const { baseM, dryM, hasDry, hasWet } = survey(samples, heights);
      if (hasDry && count >= MAX_BATCH / 2) reserveCache(SWEEP_BYTES);
      if (hasDry) scratch.scoped(() => addRelief(samples, heights, cover, hasWet ? dryM : undefined));
      if (hasWet) fillDips(samples, heights, baseM, dryM);
      const address = scratch.addressOf(heights);
      scratch.kernels.keepShore({ heights: address, base: baseM, dry: dryM, count, drowningM: DROWNING_M });
      scratch.copyBack(address, heights);
      shore.apply(samples, heights, baseM, cover);
    },
  };
}
