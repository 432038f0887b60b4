/** The light that each pixel of a picture returns, and how it becomes the picture. */
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { diffusiveReflectance, radianceFactor } from '../../surface/hapke.ts';
import { lunarLambert, type Sun } from '../../surface/lighting.ts';
import { GroundBatch, type Surface } from '../../surface/surface.ts';
import type { Samples } from '../../terrain/samples.ts';
import { waterFilter } from './water-filter.ts';

export interface Light {
  readonly sun: Sun;
  /** What reaches shadows, as a share of the sun's light. */
  readonly ambient: number;
  /** Only the cosine of the sun's angle to the ground, as a GIS draws it. */
  readonly hillshade: boolean;
}

/** A pixel's brightness in a band is its tint times the sum of its direct and indirect light. */
export interface Canvas {
  /** NaN where there is no ground. */
  readonly direct: Float32Array;
  readonly indirect: Float32Array;
  /** None for plain ground, one for grey, or red, green and blue. NaN where there is no albedo. */
  readonly tints: Float32Array[];
}

/** How each of some samples faces the sun and the camera. The incidence is NaN without data. */
export interface Facets {
  readonly cosIncidence: Float32Array;
  readonly cosEmission: Float32Array;
  readonly cosPhase: number;
}

export const NO_PIXEL = -1;

/** The materials, if a picture is shaded by them. */
export const shadingMaterials = ({ materials }: Surface, light: Light) =>
  materials?.photometry.isSet && !light.hillshade ? materials : undefined;

export const tintCount = (surface: Surface, light: Light): number =>
  light.hillshade
    ? 0
    : surface.ground.hasWater
      ? 3
      : (surface.albedo?.bandCount ?? (shadingMaterials(surface, light) ? 1 : 0));

export const batchToShade = (surface: Surface, samples: Samples, light: Light) =>
  new GroundBatch(samples, surface.ground, shadingMaterials(surface, light));

/** Paints each sample on its pixel: by Hapke's law where photometry is set, else by lunar-Lambert, times the albedo. */
export function shade(
  surface: Surface,
  batch: GroundBatch,
  { cosIncidence, cosEmission, cosPhase }: Facets,
  light: Light,
  { direct, indirect, tints }: Canvas,
  pixels: Int32Array,
): void {
  const bands = light.hillshade ? undefined : surface.albedo?.evaluate(batch.samples);
  const mixed = shadingMaterials(surface, light)?.photometry.mix(batch.cover);
  const water = light.hillshade ? undefined : batch.water;
  const plain = lunarLambert(Math.acos(clamp(cosPhase, -1, 1)) / RADIANS_PER_DEGREE);
  const hapke = { albedo: 0.5, b: 0.5, c: 0.5, roughness: 0.5 };
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    if (pixel === NO_PIXEL) continue;
    const cosI = cosIncidence[i];
    const cosE = cosEmission[i];
    if (light.hillshade || Number.isNaN(cosI)) {
      direct[pixel] = cosI;
      continue;
    }
    let tint = 1;
    if (mixed && !Number.isNaN(mixed[0][i])) {
      hapke.albedo = Math.min(1, mixed[0][i]);
      hapke.b = mixed[1][i];
      hapke.c = mixed[2][i];
      hapke.roughness = mixed[3][i];
      tint = diffusiveReflectance(hapke.albedo);
      direct[pixel] = radianceFactor(hapke, cosI, cosE, cosPhase) / tint || 0;
    } else {
      tint = mixed ? Number.NaN : 1;
      direct[pixel] = plain(cosI, cosE);
    }
    // Half comes from overhead and half from the sunlit slopes opposite, so that shadows keep some relief.
    indirect[pixel] = light.ambient * Math.max(0.15, (cosE + 2 * cosPhase * cosE - cosI) / 2);
    for (let band = 0; band < tints.length; band++) {
      const ground = bands ? tint * bands[band % bands.length][i] : tint;
      tints[band][pixel] = water ? ground * waterFilter(water, batch.heights, i, band) : ground;
    }
  }
}
