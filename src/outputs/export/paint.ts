/** From shares of the ground to masks and colours. */
import type { Triple } from '../../core/math/rotation.ts';
import type { Water } from '../../terrain/water.ts';
import { waterFilter } from '../picture/water-filter.ts';

export interface MaskLayer {
  /** Safe in a file's name. */
  readonly name: string;
  /** Its look where nothing gives a better one, in sRGB. */
  readonly rgb: Triple;
}

type Values = Float32Array | Float64Array;

/** Rounds running totals, so that weights add up to exactly 255 and a share of 0 stays 0. Shares must sum to 1. */
export function weightsOf(shares: readonly Values[]): Uint8Array[] {
  const count = shares[0].length;
  const [sums, given] = [new Float32Array(count), new Uint8Array(count)];
  return shares.map((share) => {
    const weights = new Uint8Array(count);
    for (let i = 0; i < count; i++) {
      if (!(share[i] > 0)) continue;
      sums[i] += share[i];
      const total = Math.min(255, (255 * sums[i] + 0.5) | 0);
      weights[i] = total - given[i];
      given[i] = total;
    }
    return weights;
  });
}

// The transfer curve of IEC 61966-2-1.
export const linearOf = (level: number) => (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4);
const levelOf = (light: number) => 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
const STEPS = 2 ** 13;
const LEVELS = Uint8Array.from({ length: STEPS + 1 }, (_, step) => Math.round(levelOf(step / STEPS)));

/** Linear red, green and blue: the layers' own, mixed by their shares. */
export function mixedColours(layers: readonly MaskLayer[], shares: readonly Values[]): Float32Array[] {
  const [red, green, blue] = [0, 1, 2].map(() => new Float32Array(shares[0].length));
  for (const [layer, share] of shares.entries()) {
    const [r, g, b] = layers[layer].rgb.map(linearOf);
    for (let i = 0; i < share.length; i++) {
      if (!(share[i] > 0)) continue;
      red[i] += r * share[i];
      green[i] += g * share[i];
      blue[i] += b * share[i];
    }
  }
  return [red, green, blue];
}

/** Linear bands as sRGB bytes, seen through any water. */
export function encodedColours(bands: readonly Values[], heightsM: Float64Array, water?: Water): Uint8Array[] {
  return bands.map((band, index) => {
    const levels = new Uint8Array(band.length);
    for (let i = 0; i < band.length; i++) {
      const light = water ? band[i] * waterFilter(water, heightsM, i, index) : band[i];
      levels[i] = LEVELS[(Math.min(1, Math.max(0, light)) * STEPS + 0.5) | 0];
    }
    return levels;
  });
}
