/** The light that each pixel of a picture returns, and how it becomes the picture. */
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { diffusiveReflectance, radianceFactor } from '../../surface/hapke.ts';
import { lunarLambert, type Sun } from '../../surface/lighting.ts';
import { type Surface, SurfaceBatch } from '../../surface/surface.ts';
import type { Samples } from '../../terrain/samples.ts';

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

export const tintCount = (surface: Surface, light: Light): number => (light.hillshade ? 0 : surface.bandCount);

/** `width` is given if the samples form a lattice. */
export const batchToShade = (surface: Surface, samples: Samples, width?: number) =>
  new SurfaceBatch(surface, samples, { width, onlyColours: true });

/** Paints each sample on its pixel: by Hapke's law where photometry is set, else by lunar-Lambert, times the albedo. */
export function shade(
  batch: SurfaceBatch,
  { cosIncidence, cosEmission, cosPhase }: Facets,
  light: Light,
  { direct, indirect, tints }: Canvas,
  pixels: Int32Array,
): void {
  const bands = light.hillshade ? [] : batch.colours(true);
  const mixed = light.hillshade ? undefined : batch.hapke;
  const isUnderSky = batch.surface.land !== undefined && !mixed;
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
    for (let band = 0; band < tints.length; band++) tints[band][pixel] = bands[band][i];
    if (isUnderSky) {
      // Lambert's law, and the share of the sky that a slope faces.
      direct[pixel] = Math.max(0, cosI);
      indirect[pixel] = (light.ambient * (1 + cosE)) / 2;
      continue;
    }
    if (mixed && !Number.isNaN(mixed[0][i])) {
      hapke.albedo = Math.min(1, mixed[0][i]);
      hapke.b = mixed[1][i];
      hapke.c = mixed[2][i];
      hapke.roughness = mixed[3][i];
      // The colours hold what the grains give back.
      direct[pixel] = radianceFactor(hapke, cosI, cosE, cosPhase) / diffusiveReflectance(hapke.albedo) || 0;
    } else {
      direct[pixel] = plain(cosI, cosE);
    }
    // Half comes from overhead and half from the sunlit slopes opposite, so that shadows keep some relief.
    indirect[pixel] = light.ambient * Math.max(0.15, (cosE + 2 * cosPhase * cosE - cosI) / 2);
  }
}
