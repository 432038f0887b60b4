/** What each place is made of and what colour it is: one answer for pictures, the 3D view, tiles and exports. */

import { within } from '../core/input/errors.ts';
import type { Parsed } from '../core/input/fields.ts';
import { validate } from '../core/input/validate.ts';
import type { Triple } from '../core/math/rotation.ts';
import { Cover, MATERIALS, SOIL } from '../terrain/cover.ts';
import type { FieldName } from '../terrain/fields.ts';
import type { Ground } from '../terrain/ground.ts';
import { LAND_KINDS } from '../terrain/habitat.ts';
import type { Samples } from '../terrain/samples.ts';
import { Albedo, type albedoSchema } from './albedo/index.ts';
import type { AlbedoContext } from './albedo/layer.ts';
import { GroundBatch } from './batch.ts';
import { addWater, ColourMix } from './colour.ts';
import { diffusiveReflectance } from './hapke.ts';
import { landColours } from './land/colours.ts';
import { Land, type LandCover } from './land/index.ts';
import { SNOW } from './land/kinds.ts';
import { LAND_COLOURS, type LandConfig, landSchema } from './land/rules.ts';
import { PLAIN_GREY } from './light-levels.ts';
import { Materials, materialsSchema } from './materials.ts';
import { type Relief, reliefAtPoints, reliefOnLattice } from './relief.ts';

export interface SurfaceConfig {
  readonly albedo: Parsed<typeof albedoSchema> | null;
  readonly materials: Parsed<typeof materialsSchema> | null;
  readonly surface: LandConfig | null;
}

/** A kind of ground, which has a share of each sample. */
export interface Kind {
  /** Safe in a file's name. */
  readonly name: string;
  /** In sRGB. */
  readonly rgb: Readonly<Triple>;
}

const BARREN_COLOURS: Record<string, Triple> = {
  soil: [138, 128, 114],
  sand: [196, 174, 134],
  dust: [178, 160, 140],
  bedrock: [112, 108, 104],
  rock: [128, 125, 122],
  water: [138, 128, 114],
  road: LAND_COLOURS.road,
};
const HAPKE_NS = 150;

/**
 * Ground is a landscape, with plants and snow, if it has a `surface`, a climate, or water and no look of its own. Other
 * ground is barren, and is made of the five materials. Either takes its colour from the albedo if there is one.
 */
export class Surface {
  readonly kinds: readonly Kind[];
  readonly land: Land | undefined;
  /** Those that pictures are shaded by. */
  readonly scattering: Materials | undefined;
  /** Of `SurfaceBatch.colours`: none for plain grey, one for shades of it, or three. */
  readonly bandCount: 0 | 1 | 3;
  /** What layers lay their materials on. */
  readonly underlay: Pick<Materials, 'startingCover' | 'costNs'>;

  private constructor(
    readonly ground: Ground,
    readonly albedo: Albedo | undefined,
    /** Only if the config has them. */
    readonly materials: Materials | undefined,
    rules: LandConfig | null,
  ) {
    this.scattering = materials?.photometry.isSet ? materials : undefined;
    const hasLook = albedo !== undefined || this.scattering !== undefined;
    const isAsked = rules !== null || ground.layers.some(({ needsLand }) => needsLand);
    if (isAsked || ground.field('temperature') || (ground.hasWater && !hasLook))
      this.land = within('surface', () => new Land(rules ?? validate(landSchema, {}), ground));
    const soil = { startingCover: ({ count, scratch }: Samples) => new Cover(count, scratch), costNs: () => 0 };
    this.underlay = materials ?? (this.land ? soil : new Materials(validate(materialsSchema, {}), ground));
    const { land } = this;
    const kinds = land
      ? LAND_KINDS.map((name) => ({ name, rgb: (land.rules.colours[name] as Triple | null) ?? LAND_COLOURS[name] }))
      : [...MATERIALS, ...(ground.hasWater ? ['water'] : []), 'road'].map((name) => ({
          name,
          rgb: BARREN_COLOURS[name],
        }));
    this.kinds = ground.field('road') ? kinds : kinds.slice(0, -1);
    const ownBands = albedo?.bandCount ?? (this.isMixed ? 3 : this.scattering ? 1 : 0);
    this.bandCount = ground.hasWater ? 3 : ownBands;
  }

  static async open({ albedo, materials, surface }: SurfaceConfig, context: AlbedoContext): Promise<Surface> {
    return new Surface(
      context.ground,
      albedo ? await within('albedo', () => Albedo.create(albedo, context)) : undefined,
      materials ? within('materials', () => new Materials(materials, context.ground)) : undefined,
      surface,
    );
  }

  /** Whether its colour is that of its kinds, mixed by their shares. */
  get isMixed(): boolean {
    return !this.albedo && (this.land !== undefined || (this.materials !== undefined && !this.scattering));
  }

  /** For a sample's shares, beyond its height. */
  sharesNs(spacingM: number): number {
    return this.underlay.costNs(spacingM) + (this.land?.costNs(spacingM) ?? 0);
  }

  /** For a sample's colour and how it scatters light, beyond its height. */
  coloursNs(spacingM: number): number {
    const sharesNs = this.isMixed || this.scattering ? this.sharesNs(spacingM) : 0;
    return sharesNs + (this.albedo?.costNs(spacingM) ?? 0) + (this.scattering ? HAPKE_NS : 0);
  }
}

export interface BatchOptions {
  /** If the samples form a lattice, the length of its rows. The outermost then have less true slopes. */
  readonly width?: number;
  /** Spares working out shares that the colours do not need. */
  readonly onlyColours?: boolean;
  /** The heights, if they were worked out elsewhere. */
  readonly knownM?: Float64Array;
}

/** The surface under a batch. Like its heights, each thing is worked out once, and must be asked for in its scope. */
export class SurfaceBatch extends GroundBatch {
  private readonly width: number | undefined;
  private readonly found: { relief?: Relief; land?: LandCover; shares?: Float32Array[]; hapke?: Float64Array[] } = {};
  private readonly fields = new Map<FieldName, Float32Array>();

  constructor(
    readonly surface: Surface,
    samples: Samples,
    { width, onlyColours, knownM }: BatchOptions = {},
  ) {
    super(
      samples,
      surface.ground,
      !onlyColours || surface.isMixed || surface.scattering ? surface.underlay : undefined,
      knownM && (() => knownM),
    );
    this.width = width;
  }

  field(name: FieldName): Float32Array | undefined {
    const read = this.surface.ground.field(name);
    if (read && !this.fields.has(name)) {
      const { scratch } = this.samples;
      const values = scratch.array(Float32Array, this.samples.count);
      scratch.scoped(() => read(this.samples, values));
      this.fields.set(name, values);
    }
    return this.fields.get(name);
  }

  get relief(): Relief {
    const { samples, width, surface } = this;
    this.found.relief ??= width
      ? reliefOnLattice(samples, this.heights, width)
      : reliefAtPoints(samples, surface.ground);
    return this.found.relief;
  }

  get land(): LandCover | undefined {
    this.found.land ??= this.surface.land?.read(this);
    return this.found.land;
  }

  /** Hapke's parameters for the mixture at each sample, if the materials have them. */
  get hapke(): Float64Array[] | undefined {
    this.found.hapke ??= this.surface.scattering?.photometry.mix(this.cover);
    return this.found.hapke;
  }

  /** For each of the surface's kinds. They sum to 1, and a void counts as soil. */
  get shares(): Float32Array[] {
    this.found.shares ??= this.land?.shares.slice(0, this.surface.kinds.length) ?? this.barrenShares();
    return this.found.shares;
  }

  private barrenShares(): Float32Array[] {
    const { cover, water, heights } = this;
    const { scratch } = this.samples;
    const shares = MATERIALS.map((_, material) => {
      const [own, laid] = [scratch.array(Float32Array, heights.length), cover.sharesOf(material)];
      for (let i = 0; i < own.length; i++) own[i] = Number.isNaN(heights[i]) ? +(material === SOIL) : laid[i];
      return own;
    });
    const layOver = (shareAt: (sample: number) => number) => {
      const top = scratch.array(Float32Array, heights.length);
      for (let i = 0; i < top.length; i++) {
        top[i] = Math.min(1, shareAt(i) || 0);
        if (top[i] > 0) for (const under of shares) under[i] *= 1 - top[i];
      }
      shares.push(top);
    };
    if (water) layOver((i) => (Number.isNaN(water.levelsM[i]) ? water.channels[i] : 1));
    const roads = this.field('road');
    if (roads) layOver((i) => roads[i] * (water ? 1 - shares[MATERIALS.length][i] : 1));
    return shares;
  }

  /**
   * Reflectance in linear light, seen through any water, in `bandCount` new bands; NaN where an albedo has a void.
   * Where materials scatter light an albedo only scales what they give back, and `isLit` asks for that product.
   */
  colours(isLit = false): Float32Array[] {
    const { surface, samples } = this;
    const filled = (values: ArrayLike<number> | undefined) => {
      const band = samples.scratch.array(Float32Array, samples.count);
      if (values) band.set(values);
      return values ? band : band.fill(this.hapke ? 1 : PLAIN_GREY);
    };
    const albedo = surface.albedo?.evaluate(samples);
    const bands = surface.isMixed
      ? this.mixed()
      : Array.from({ length: surface.bandCount }, (_, band) => filled(albedo?.[band % albedo.length]));
    const grains = !surface.isMixed && (isLit || !albedo) ? this.hapke?.[0] : undefined;
    for (let i = 0; grains && i < grains.length; i++) {
      const returned = diffusiveReflectance(Math.min(1, grains[i]));
      for (const band of bands) band[i] *= returned;
    }
    const { water } = this;
    if (water) addWater(bands, this.heights, water, this.found.land?.shares[SNOW]);
    return bands;
  }

  private mixed(): Float32Array[] {
    const { land, kinds } = this.surface;
    if (land) return landColours(this.samples, this.land as LandCover, land.rules);
    const mix = new ColourMix(this.samples);
    for (const [index, share] of this.shares.entries()) mix.add(kinds[index].rgb, share);
    return mix.bands;
  }
}
