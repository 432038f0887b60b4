import type { Canvas } from './canvas.ts';

/** The share of lit pixels that may burn out. */
const CLIPPED_SHARE = 0.0005;
/** White is at least this many times the median of what is lit, so that even ground is grey. */
const WHITE_OVER_MEDIAN = 2.1;
/** Nor is it below this share of full sunlight, so that night stays night. */
const LEAST_WHITE = 0.05;
/** Between a linear stretch and sRGB's 2.2, which would wash relief out. */
const GAMMA = 1.5;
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

function whiteOf({ direct, indirect, tints }: Canvas, fullSun: number): number {
  const lit: number[] = [];
  // An odd stride, which does not keep to the same columns.
  for (let pixel = 0; pixel < direct.length; pixel += Math.floor(direct.length / METERED) | 1) {
    let tint = tints.length > 0 ? 0 : 1;
    for (const band of tints) tint = Math.max(tint, band[pixel]);
    if (direct[pixel] > 0) lit.push(tint * (direct[pixel] + indirect[pixel]));
  }
  const sorted = Float32Array.from(lit).sort();
  const above = (share: number) => sorted[Math.floor((1 - share) * sorted.length)] ?? 0;
  return Math.max(above(CLIPPED_SHARE), WHITE_OVER_MEDIAN * above(0.5), LEAST_WHITE * fullSun);
}

/** Levels for each pixel's one or three bands, exposed for the highlights. They are 0 only where there is no ground. */
export function develop(canvas: Canvas): Uint8Array {
  const { direct, indirect, tints } = canvas;
  const fullSun = tints.length > 0 ? Math.max(...tints.map((tint) => fillVoids(tint, direct))) : 1;
  const perLight = (LEVELS - 1) / whiteOf(canvas, fullSun);
  const curve = Uint8ClampedArray.from({ length: LEVELS }, (_, at) => 1 + 254 * (at / (LEVELS - 1)) ** (1 / GAMMA));
  const bands = Math.max(1, tints.length);
  const levels = new Uint8Array(bands * direct.length);
  for (let band = 0; band < bands; band++) {
    const tint: Float32Array | undefined = tints[band];
    for (let pixel = 0; pixel < direct.length; pixel++) {
      const light = (direct[pixel] + indirect[pixel]) * (tint ? tint[pixel] : 1) * perLight;
      if (light >= 0) levels[bands * pixel + band] = curve[Math.min(LEVELS - 1, light + 0.5) | 0];
    }
  }
  return levels;
}
