/** All that a painted world has below its bake's cell: refined relief, ledges, dunes and a shore. */

import { validate } from '../../core/input/validate.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { createLayer, layerSchema } from '../../layers/index.ts';
import { VALLEY_CELL_M } from '../../layers/refine/design.ts';
import { FIELD_NAMES } from '../../layers/refine/fields.ts';
import { refineLayer } from '../../layers/refine/index.ts';
import { type Cover, SAND } from '../../terrain/cover.ts';
import type { Field, GroundFields } from '../../terrain/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layer, LayerContext } from '../../terrain/layer.ts';
import type { RasterSampler } from '../../terrain/raster/sampler.ts';
import { MAX_BATCH, Samples } from '../../terrain/samples.ts';
import { joinedAtSeam } from './layers.ts';
import { Ledges } from './ledges.ts';
import type { DetailSettings } from './settings.ts';
import { chosenOf, placesAmong, sampled } from './sheet.ts';
import { Shore, withoutDome } from './shore.ts';
import { type BakeSource, isSea } from './source.ts';
import type { StillLevels } from './still-water.ts';
import { Textures } from './textures.ts';

/** Real ground is rougher for its slope in wider cells: these shares of it, from the one width to the other. */
const ROUGHNESSES = [0.18, 0.45] as const;
const ROUGHER_CELLS_M = [100, 10_000];
/** Ridges across a wind from the west-south-west, this many times as far apart as they are high. */
const [WIND_AZIMUTH, DUNE_SPACING] = [0.5, 10];
/** Low land may be raised by so much, or by the height of dunes. */
const SPARE_M = 3;
/** Dunes under this share of their height are left out, and this share of it hides the ground. */
const [LEAST_DUNES, HIDING_SHARE] = [0.04, 0.05];
/** Water deeper than this is no dip in a spline. */
const DEEPEST_DIP_M = 20;
/** What the kernel `depthsAmong` finds. */
const [DRY, SHALLOW] = [1, 2];
/** Land keeps at least this share of the height over the water that its cells give it. */
const DIP_SHARE = 0.05;

/**
 * The bake with a level sea, if its cells hold whole valleys. The deep may then lie one cell from the land, and a spline
 * that climbs out of it overshoots, in a dome along the coast.
 */
function landOf({ sheet, heights, water }: BakeSource): RasterSampler | undefined {
  if (sheet.grid.cellM <= 2 * VALLEY_CELL_M) return undefined;
  return sheet.sampler('cubic', (tile) => {
    const levelsM = water?.(tile);
    return heights(tile).map((heightM, cell) => (isSea(heightM, levelsM?.[cell]) ? 0 : heightM));
  });
}

export async function detailLayer(
  bake: BakeSource,
  settings: DetailSettings,
  still: StillLevels,
  context: LayerContext,
): Promise<Layer> {
  const { sheet, meta } = bake;
  const [textures, land] = [new Textures(bake, settings), landOf(bake)];
  const create = (config: object) => createLayer(validate(layerSchema(), { ...config, seed: meta.seed }), context);
  const { cellM } = sheet.grid;
  const roughness = lerp(
    ...ROUGHNESSES,
    smoothstep(Math.log(cellM / ROUGHER_CELLS_M[0]) / Math.log(ROUGHER_CELLS_M[1] / ROUGHER_CELLS_M[0])),
  );
  const refine = refineLayer(
    { process: 'water', amount: 1, source_cell: cellM, min_roughness: roughness, seed: meta.seed },
    context,
    (samples) => ({
      reliefM: textures.reliefM.at(samples),
      ...(land && {
        roomM: textures.roomM.at(samples) ?? new Float64Array(samples.count),
        floorM: sampled(land, samples),
      }),
    }),
  );
  const { tallestDunesM: height } = textures;
  const ridges = { shape: 'transverse', height, wavelength: DUNE_SPACING * height, wind_azimuth: WIND_AZIMUTH };
  const dunes =
    height > 0
      ? joinedAtSeam(await create({ type: 'dunes', ...ridges, stoss_slope: 0.13, sinuosity: 0.5, defects: 0.6 }), sheet)
      : undefined;
  return new Detail(bake, still, textures, { refine, ledges: new Ledges(meta.seed), dunes, land }, context.beneath);
}

/** What a batch's fields are multiplied by: 0 under water, and for those of gullies, their depth too. None is 1. */
interface Gains {
  readonly hasDry: boolean;
  readonly ofLand?: Float32Array;
  readonly ofGullies?: Float32Array;
}

class Detail implements Layer {
  readonly laysMaterial = true;
  readonly prefersSquares = true;
  readonly fields: GroundFields;
  private readonly shore: Shore;
  private readonly straight: RasterSampler;
  /** Of the last batch whose fields were asked for. */
  private gains: (Gains & { readonly samples: Samples }) | undefined;
  private readonly gainArrays = [0, 1].map(() => new Float32Array(MAX_BATCH));

  constructor(
    private readonly bake: BakeSource,
    private readonly still: StillLevels,
    private readonly textures: Textures,
    private readonly parts: {
      refine: Layer;
      ledges: Ledges;
      dunes: Layer | undefined;
      land: RasterSampler | undefined;
    },
    private readonly beneath: Ground,
  ) {
    this.shore = new Shore(bake, parts.land);
    this.straight = bake.sheet.sampler('bilinear', bake.heights);
    this.fields = Object.fromEntries(
      FIELD_NAMES.map((name): [string, Field] => [
        name,
        (samples, out) => samples.scratch.scoped(() => out.set(this.field(name, samples))),
      ]),
    );
  }

  readonly costNs = (spacingM: number): number =>
    this.shows(spacingM) ? 30 + (this.parts.refine.costNs?.(spacingM) ?? 0) : 0;

  readonly apply = (samples: Samples, heights: Float64Array, cover?: Cover): void => {
    if (!this.shows(samples.spacingM)) return;
    const { scratch, count } = samples;
    const { baseM, dryM, smoothM, strand, hasDry, gullies } = this.survey(samples, heights, !!cover);
    if (hasDry) {
      scratch.scoped(() => this.refine(samples, heights, smoothM));
      scratch.scoped(() => this.addRelief(samples, heights, cover, dryM, gullies));
      const address = scratch.addressOf(heights);
      const spareM = Math.max(SPARE_M, this.textures.tallestDunesM);
      scratch.kernels.keepShore({ heights: address, base: baseM, dry: dryM, count, spareM });
      scratch.copyBack(address, heights);
    }
    this.shore.dress(samples, heights, baseM, strand, cover);
  };

  private shows(spacingM: number): boolean {
    return spacingM < this.bake.sheet.grid.cellM;
  }

  /**
   * Gives `heights` their shore. `baseM` is a copy of them, `dryM` how far they stand over the water, and `smoothM` the
   * ground that `refine` knows, where that differs.
   */
  private survey(samples: Samples, heights: Float64Array, keepsGains: boolean) {
    const { scratch, count } = samples;
    const [baseM, dryM] = [scratch.array(Float64Array, count), this.still(samples)];
    const landM = this.parts.land && sampled(this.parts.land, samples);
    if (landM) lowerTo(landM, heights);
    scratch.kernels.heightsOverWater({ heights: scratch.addressOf(heights), levels: dryM, base: baseM, count });
    const before = scratch.kernels.depthsAmong(dryM, count, DEEPEST_DIP_M);
    const hasDips = (before & SHALLOW) > 0;
    if (hasDips) fillDips(sampled(this.straight, samples), heights, dryM);
    const strand = this.shore.move(samples, heights, dryM);
    const smoothM = landM ?? (hasDips || strand ? baseM.slice() : undefined);
    if (smoothM) baseM.set(heights);
    const found = smoothM ? scratch.kernels.depthsAmong(dryM, count, DEEPEST_DIP_M) : before;
    const [hasDry, hasWet] = [(found & DRY) > 0, (found & ~DRY) > 0];
    const gullies = hasDry ? this.textures.gullies.at(samples) : undefined;
    const gainsWith = (more: Float64Array | undefined, kept: Float32Array) => {
      if (!hasDry || !(hasWet || more)) return undefined;
      const gains = scratch.array(Float32Array, count);
      scratch.kernels.gainsOnLand({ dry: dryM, more: more ?? 0, count, gains });
      if (count > kept.length) return gains.slice();
      kept.set(gains);
      return kept.subarray(0, count);
    };
    const [land, gullied] = this.gainArrays;
    if (keepsGains)
      this.gains = { samples, hasDry, ofLand: gainsWith(undefined, land), ofGullies: gainsWith(gullies, gullied) };
    return { baseM, dryM, smoothM, strand, hasDry, gullies };
  }

  private refine(samples: Samples, heights: Float64Array, smoothM?: Float64Array): void {
    const refinedM = smoothM?.slice() ?? heights;
    this.parts.refine.apply(samples, refinedM);
    for (let i = 0; smoothM && i < heights.length; i++) heights[i] = refinedM[i] + (heights[i] - smoothM[i]);
  }

  private addRelief(
    samples: Samples,
    heights: Float64Array,
    cover: Cover | undefined,
    dryM: Float64Array,
    gullies?: Float64Array,
  ): void {
    const { scratch, count } = samples;
    const { textures } = this;
    const { refine, ledges, dunes } = this.parts;
    if (gullies) {
      const wearM = scratch.array(Float32Array, count);
      refine.fields?.wear?.(samples, wearM);
      deepen(heights, gullies, wearM);
    }
    const outcrops = textures.ledges.at(samples);
    if (outcrops) ledges.cut(samples, chosenOf(samples, outcrops, 0, dryM), outcrops, heights, cover);
    const sands = dunes && textures.dunes.at(samples);
    if (sands) this.layDunes(dunes, samples, chosenOf(samples, sands, LEAST_DUNES, dryM), sands, heights, cover);
  }

  private layDunes(
    dunes: Layer,
    samples: Samples,
    chosen: Int32Array,
    shares: Float64Array,
    heights: Float64Array,
    cover?: Cover,
  ): void {
    const { scratch } = samples;
    const count = chosen.length;
    if (count === 0) return;
    const raisedM = scratch.array(Float64Array, count);
    for (let at = 0; at < count; at++) raisedM[at] = heights[chosen[at]];
    dunes.apply(new Samples(samples.body, placesAmong(samples, chosen), samples.spacingM), raisedM);
    const sands = scratch.array(Float64Array, samples.count).fill(0);
    const hidingM = HIDING_SHARE * this.textures.tallestDunesM;
    for (let at = 0; at < count; at++) {
      const i = chosen[at];
      const share = (shares[i] - LEAST_DUNES) / (1 - LEAST_DUNES);
      const depthM = raisedM[at] - heights[i];
      heights[i] += share * depthM;
      sands[i] = share * smoothstep(depthM / hidingM);
    }
    cover?.layAll(SAND, sands);
  }

  /** A field of the refined ground on dry land, in kernel memory. The bake's own stands wherever it is greater. */
  private field(name: (typeof FIELD_NAMES)[number], samples: Samples): Float32Array {
    const { scratch, count } = samples;
    const shows = this.shows(samples.spacingM);
    if (shows && this.gains?.samples !== samples) this.survey(samples, sampled(this.bake.ground, samples), true);
    const known = shows ? this.gains : undefined;
    const given = name === 'flow' || name === 'wear' ? known?.ofGullies : known?.ofLand;
    const [values, gains, floors] = [0, 1, 2].map(() => scratch.array(Float32Array, count));
    if (given) gains.set(given);
    if (known?.hasDry) this.parts.refine.fields?.[name]?.(samples, values);
    else values.fill(0);
    const own = this.beneath.field(name);
    own?.(samples, floors);
    const most = name === 'flow' ? 1 : Infinity;
    if (given || own)
      scratch.kernels.adjustField({ values, count, gains: given ? gains : 0, most, floors: own ? floors : 0 });
    return values;
  }
}

function deepen(heights: Float64Array, gullies: Float64Array, wearM: Float32Array): void {
  for (let i = 0; i < heights.length; i++) heights[i] -= gullies[i] * wearM[i];
}

function lowerTo(mostM: Float64Array, heights: Float64Array): void {
  for (let i = 0; i < heights.length; i++) heights[i] = withoutDome(heights[i], mostM[i]);
}

/** A spline dips beside a step, which would leave puddles on low land. `straightM` has straight lines between cells. */
function fillDips(straightM: Float64Array, heights: Float64Array, dryM: Float64Array): void {
  for (let i = 0; i < heights.length; i++) {
    const leastM = DIP_SHARE * (straightM[i] - heights[i] + dryM[i]);
    if (!(leastM > 0 && dryM[i] <= 0 && dryM[i] > -DEEPEST_DIP_M)) continue;
    heights[i] += leastM - dryM[i];
    dryM[i] = leastM;
  }
}
