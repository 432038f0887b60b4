import type { Vector } from '../bodies/cube.ts';
import { RADIANS_PER_DEGREE } from '../math/curves.ts';

/** Where the sun stands. Unlike a config's azimuths, this one runs clockwise from north, as in GIS hillshades. */
export interface Sun {
  readonly azimuthDegrees: number;
  readonly elevationDegrees: number;
}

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
  const lunar = Math.max(0, 1 - 0.019 * phaseDegrees + 2.42e-4 * phaseDegrees ** 2 - 1.46e-6 * phaseDegrees ** 3);
  return (cosIncidence, cosEmission) =>
    cosIncidence > 0 ? ((2 * lunar) / (cosIncidence + cosEmission) + 1 - lunar) * cosIncidence : 0;
}

const LEVELS = 4096;
/** The share of lit pixels that may burn out. */
const CLIPPED_SHARE = 0.001;
/** Between a linear stretch and sRGB's 2.2, which would wash relief out. */
const GAMMA = 1.2;

/** Grey levels for a picture's brightness, exposed for its highlights. Brightness beyond 2 is white. */
export function expose(brightness: Float32Array): Uint8Array {
  const levelOf = (value: number) => Math.min(LEVELS - 1, Math.round((value * LEVELS) / 2));
  const histogram = new Uint32Array(LEVELS);
  for (const value of brightness) histogram[levelOf(value)]++;
  let white = LEVELS - 1;
  // A dark picture is not stretched past a tenth of full sunlight, so that night stays night.
  for (let spare = CLIPPED_SHARE * (brightness.length - histogram[0]); white > levelOf(0.1); white--) {
    spare -= histogram[white];
    if (spare < 0) break;
  }
  const greyOf = Uint8ClampedArray.from(histogram, (_, level) => 245 * (level / white) ** (1 / GAMMA));
  const grey = new Uint8Array(brightness.length);
  for (let pixel = 0; pixel < grey.length; pixel++) grey[pixel] = greyOf[levelOf(brightness[pixel])];
  return grey;
}
