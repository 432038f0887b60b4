import { clamp } from '../../core/math/curves.ts';
import type { Canvas } from './canvas.ts';

/** The share of lit pixels that may burn out. */
const CLIPPED_SHARE = 0.0005;
/** White is at least this many times the median of what is lit, so that even ground is grey. */
const WHITE_OVER_MEDIAN = 1.8;
/** Nor is it below this share of full sunlight, so that night stays night. */
const LEAST_WHITE = 0.05;
/** The curve is the power that brings that median to this grey, as far as the two gammas allow. */
const MEDIAN_GREY = 0.46;
/** In colour, it is of the strongest band. */
const MEDIAN_COLOUR = 0.57;
const [HARDEST_GAMMA, SOFTEST_GAMMA] = [0.85, 1.9];
/** Colours are kept as a display shows them, whatever the curve. */
const DISPLAY_GAMMA = 2.2;
/** Exposure is judged on about this many pixels. */
const METERED = 2 ** 18;
const LEVELS = 2 ** 14;

/** Gives ground that has no albedo the mean of the rest, and returns that mean. */
function fillVoids(tint: Float32Array, direct: Float32Array): number {
  let [sum, count] = [0, 0];
  for (let pixel = 0; pixel < tint.length; pixel++) {
    if (Number.isNaN(tint[pixel] + direct[pixel])) continue;
    sum += tint[pixel];
    count++;
  }
  const mean = sum / count || 1;
  for (let pixel = 0; pixel < tint.length; pixel++) if (Number.isNaN(tint[pixel])) tint[pixel] = mean;
  return mean;
}

/** The tint of a pixel's strongest band. */
function peakTint(tints: Float32Array[], pixel: number): number {
  if (tints.length === 3) return Math.max(tints[0][pixel], tints[1][pixel], tints[2][pixel]);
  return tints.length === 1 ? tints[0][pixel] : 1;
}

function meter({ direct, indirect, tints }: Canvas, fullSun: number): { white: number; gamma: number } {
  const lit: number[] = [];
  // An odd stride, which does not keep to the same columns.
  for (let pixel = 0; pixel < direct.length; pixel += Math.floor(direct.length / METERED) | 1) {
    if (direct[pixel] > 0) lit.push(peakTint(tints, pixel) * (direct[pixel] + indirect[pixel]));
  }
  const sorted = Float32Array.from(lit).sort();
  const above = (share: number) => sorted[Math.floor((1 - share) * sorted.length)] ?? 0;
  const white = Math.max(above(CLIPPED_SHARE), WHITE_OVER_MEDIAN * above(0.5), LEAST_WHITE * fullSun);
  const median = tints.length === 3 ? MEDIAN_COLOUR : MEDIAN_GREY;
  return { white, gamma: clamp(Math.log(above(0.5) / white) / Math.log(median), HARDEST_GAMMA, SOFTEST_GAMMA) };
}

/** Ground of this reflectance is bright in a landscape, whatever else is in the picture. */
const LANDSCAPE_WHITE = 0.6;

/** Colours as they are, with a shoulder that keeps the shapes in snow. */
function landscapeTone({ direct, indirect }: Canvas): (light: number) => number {
  const usual = meter({ direct, indirect, tints: [] }, 1).white / WHITE_OVER_MEDIAN;
  const curve = curveOf(DISPLAY_GAMMA);
  return (light) => curve(light / Math.sqrt(light * light + (LANDSCAPE_WHITE * usual) ** 2));
}

function meteredTone(canvas: Canvas, fullSun: number): (light: number) => number {
  const { white, gamma } = meter(canvas, fullSun);
  const curve = curveOf(gamma);
  return (light) => curve(light / white);
}

/** A power, tabulated from 0 to 1 and flat beyond. */
function curveOf(gamma: number): (share: number) => number {
  const table = Float32Array.from({ length: LEVELS + 1 }, (_, level) => (level / LEVELS) ** (1 / gamma));
  return (share) => table[(Math.min(1, share) * LEVELS + 0.5) | 0];
}

/** Levels for each pixel's one or three bands, stretched as a spacecraft's are unless they are a landscape's. They are 0 only where there is no ground. */
export function develop(canvas: Canvas, isLandscape = false): Uint8Array {
  const { direct, indirect, tints } = canvas;
  const fullSun = tints.length > 0 ? Math.max(...tints.map((tint) => fillVoids(tint, direct))) : 1;
  const [tone, colour] = [isLandscape ? landscapeTone(canvas) : meteredTone(canvas, fullSun), curveOf(DISPLAY_GAMMA)];
  const bands = Math.max(1, tints.length);
  const levels = new Uint8Array(bands * direct.length);
  for (let pixel = 0; pixel < direct.length; pixel++) {
    if (Number.isNaN(direct[pixel])) continue;
    const peak = peakTint(tints, pixel);
    const level = 254 * tone((direct[pixel] + indirect[pixel]) * peak);
    for (let band = 0; band < bands; band++)
      levels[bands * pixel + band] = 1.5 + (bands === 1 ? level : level * colour(tints[band][pixel] / peak));
  }
  return levels;
}
