import type { Vector } from '../core/geometry/cube.ts';
import { RADIANS_PER_DEGREE } from '../core/math/curves.ts';

/** Where the sun stands. Unlike a config's azimuths, this one runs clockwise from north, as in GIS hillshades. */
export interface Sun {
  readonly azimuthDegrees: number;
  readonly elevationDegrees: number;
}

/** The sun's angular diameter at 1 au, which sets the width of a penumbra. */
export const SUN_WIDTH = 0.533 * RADIANS_PER_DEGREE;

/** The same sun in a frame where true north lies so many degrees clockwise from the y axis. */
export const turned = (sun: Sun, northDegrees: number): Sun => ({
  ...sun,
  azimuthDegrees: sun.azimuthDegrees + northDegrees,
});

/** The unit vector toward the sun: east, north and up. */
export function towardSun({ azimuthDegrees, elevationDegrees }: Sun): Vector {
  const azimuth = azimuthDegrees * RADIANS_PER_DEGREE;
  const elevation = elevationDegrees * RADIANS_PER_DEGREE;
  return [Math.sin(azimuth) * Math.cos(elevation), Math.cos(azimuth) * Math.cos(elevation), Math.sin(elevation)];
}

/** Relative brightness, from the cosines of the angles that the sun and the camera make with the surface normal. */
export type Reflectance = (cosIncidence: number, cosEmission: number) => number;

/**
 * Regolith at a phase angle α in degrees, by the lunar-Lambert law: 2L μ0 / (μ0 + μ) + (1 - L) μ0, with
 * L = 1 - 0.019α + 2.42e-4 α² - 1.46e-6 α³ (McEwen 1996). Unlike Lambert's, it keeps a full moon bright to its limb.
 */
export function lunarLambert(phaseDegrees: number): Reflectance {
  const lunar = Math.max(0, 1 - 0.019 * phaseDegrees + (2.42e-4 - 1.46e-6 * phaseDegrees) * phaseDegrees ** 2);
  return (cosIncidence, cosEmission) =>
    cosIncidence > 0 ? ((2 * lunar) / (cosIncidence + cosEmission) + 1 - lunar) * cosIncidence : 0;
}
