/** The light that comes back along each ray, as the radiance factor I/F: 1 is a white matt sheet facing the sun. */

import { clamp, RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { Triple } from '../../core/math/rotation.ts';
import { diffusiveReflectance, radianceFactor } from '../../surface/hapke.ts';
import { lunarLambert, SUN_WIDTH } from '../../surface/lighting.ts';
import type { Air } from './air.ts';
import { BLENDED, type Hits } from './hits.ts';
import { LOOK } from './look.ts';
import { RAY_DIRECTION, RAY_WORDS } from './records.ts';

export interface Lighting {
  /** Toward it, in the camera's space. */
  readonly sun: Triple;
  readonly air: Air | undefined;
  readonly law: 'hapke' | 'lunar' | 'matt';
  readonly tint: Triple | undefined;
  /** The light in shadows as a share of the sun's, in place of that from the sky and the ground around. */
  readonly ambient: number | undefined;
  /** The ground's typical reflectance, for the light that it throws back. */
  readonly reflectance: number;
  /** The camera's, above the datum. */
  readonly heightM: number;
  /** By which the ground curves. */
  readonly radiusM: number;
}

/** The share of the view from level ground that is sunlit slopes. */
const SLOPES_IN_VIEW = 0.12;
/** Water reflects this share at normal incidence. Waves tilt it by about this slope. */
const [WATER_REFLECTANCE, WAVE_SLOPE] = [0.02, 0.14];
/** The sun's disc is a million times as bright as this; the cap keeps its edge smooth. */
const SUN_RADIANCE = 50;
/** A flat world has no horizon to hide its far ground, so its haze is thinned to this share. */
const FLAT_HAZE = 0.5;
const COS_SUN_RADIUS = Math.cos(SUN_WIDTH / 2);
const LUNAR_STEPS = 2048;
/** By the cosine of the phase angle. */
const LUNAR_LAWS = Array.from({ length: LUNAR_STEPS + 1 }, (_, step) =>
  lunarLambert(Math.acos((2 * step) / LUNAR_STEPS - 1) / RADIANS_PER_DEGREE),
);

export function writeRadiance(
  hits: Hits,
  sunShares: Float32Array,
  rays: Float32Array,
  count: number,
  lighting: Lighting,
  out: Float32Array,
): void {
  const { depthsM, shadingNormals: normals, looks, openness } = hits;
  const { air, law, tint, ambient, reflectance, heightM, radiusM } = lighting;
  const [sunX, sunY, sunZ] = lighting.sun;
  const hapke = { albedo: 0.5, b: 0.5, c: 0.5, roughness: 0.5 };
  for (let i = 0; i < count; i++) {
    const ray = i * RAY_WORDS + RAY_DIRECTION;
    const length = Math.sqrt(rays[ray] ** 2 + rays[ray + 1] ** 2 + rays[ray + 2] ** 2);
    const x = rays[ray] / length;
    const y = rays[ray + 1] / length;
    const z = rays[ray + 2] / length;
    const cosSun = x * sunX + y * sunY + z * sunZ;
    const isSky = depthsM[i] === Infinity;
    // The vertical where the ray ends, or for the sky where it is lowest.
    const rangeM = isSky ? (radiusM < Infinity ? Math.max(0, -z) * (radiusM + heightM) : 0) : depthsM[i] * length;
    const leanX = (rangeM * x) / radiusM;
    const leanY = (rangeM * y) / radiusM;
    const leanZ = 1 + (rangeM * z + heightM) / radiusM;
    const radii = Math.sqrt(leanX * leanX + leanY * leanY + leanZ * leanZ);
    const sunSine = (leanX * sunX + leanY * sunY + leanZ * sunZ) / radii;
    if (isSky) {
      const disc = cosSun > COS_SUN_RADIUS ? SUN_RADIANCE : 0;
      air?.along(heightM, 0, Infinity, z, cosSun, sunSine);
      for (let band = 0; band < 3; band++) out[3 * i + band] = air ? air.added[band] + disc * air.through[band] : disc;
      continue;
    }
    const look = BLENDED * i;
    const cosI = normals[3 * i] * sunX + normals[3 * i + 1] * sunY + normals[3 * i + 2] * sunZ;
    const cosE = Math.max(0.03, -(normals[3 * i] * x + normals[3 * i + 1] * y + normals[3 * i + 2] * z));
    const upright = (normals[3 * i] * leanX + normals[3 * i + 1] * leanY + normals[3 * i + 2] * leanZ) / radii;
    let direct = sunShares[i];
    if (direct > 0 && law === 'hapke') {
      hapke.albedo = Math.min(1, looks[look + LOOK.hapke]);
      hapke.b = looks[look + LOOK.hapke + 1];
      hapke.c = looks[look + LOOK.hapke + 2];
      hapke.roughness = 90 * looks[look + LOOK.hapke + 3];
      direct *= radianceFactor(hapke, cosI, cosE, -cosSun) / diffusiveReflectance(hapke.albedo) || 0;
    } else if (direct > 0) {
      direct *= law === 'matt' ? cosI : LUNAR_LAWS[Math.round(((1 - cosSun) / 2) * LUNAR_STEPS)](cosI, cosE);
    }
    // Faces that are turned from the sun see the sunlit sides of all around them, so shadows keep their relief.
    const away = 1 - 0.7 * (cosI - upright * sunSine);
    const thrownBack = reflectance * clamp(sunSine + 0.1, 0, 1) * (SLOPES_IN_VIEW + (1 - upright) / 2) * away;
    for (let band = 0; band < 3; band++) {
      const beam = air ? air.beam(band, sunSine) : 1;
      const sky = ambient ?? (air ? air.skylight(band, sunSine) : 0);
      const around = ambient === undefined ? thrownBack * beam : 0;
      const indirect = (sky * (0.5 + 0.5 * upright + 0.15 * cosI) + around) * openness[i];
      out[3 * i + band] = looks[look + LOOK.colour + band] * (tint ? tint[band] : 1) * (direct * beam + indirect);
    }
    if (!air) continue;
    const endM = radiusM < Infinity ? (radii - 1) * radiusM : heightM + rangeM * z;
    const wetness = smoothstep(2 * looks[look + LOOK.wet] - 0.5);
    if (wetness > 0) {
      // Schlick's (1994) Fresnel term, the sky that it mirrors, and the sun's glitter (Cox and Munk 1954).
      const mirrored =
        wetness * (WATER_REFLECTANCE + (1 - WATER_REFLECTANCE) * power(1 - Math.hypot(cosE, WAVE_SLOPE) / 1.01, 5));
      const cosHalf2 = (cosI + cosE) ** 2 / (2 - 2 * cosSun);
      const glitter =
        (sunShares[i] * Math.exp((1 - 1 / cosHalf2) / WAVE_SLOPE ** 2)) / (4 * WAVE_SLOPE ** 2 * (cosE + 0.2));
      air.along(endM, 0, Infinity, Math.min(1, cosE + WAVE_SLOPE), cosSun + 2 * cosE * cosI, sunSine);
      for (let band = 0; band < 3; band++)
        out[3 * i + band] += mirrored * (air.added[band] + glitter * air.beam(band, sunSine) - out[3 * i + band]);
    }
    air.along(heightM, endM, radiusM < Infinity ? rangeM : FLAT_HAZE * rangeM, z, cosSun, sunSine);
    for (let band = 0; band < 3; band++) out[3 * i + band] = out[3 * i + band] * air.through[band] + air.added[band];
  }
}
