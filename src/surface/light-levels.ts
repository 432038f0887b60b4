/** Between linear light and the levels of sRGB (IEC 61966-2-1). */
import { power } from '../core/math/power.ts';
import type { Triple } from '../core/math/rotation.ts';

/** The reflectance of ground that nothing gives a colour. */
export const PLAIN_GREY = 0.2;
export const DEEP_WATER: Triple = [0.006, 0.032, 0.085];

export const linearOf = (level: number): number =>
  level <= 10 ? level / 255 / 12.92 : power((level / 255 + 0.055) / 1.055, 2.4);

const STEPS = 2 ** 13;
export const LEVELS = Uint8Array.from({ length: STEPS + 1 }, (_, step) => {
  const light = step / STEPS;
  return Math.round(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055));
});

/** NaN is plain grey. */
export const levelOf = (light: number): number =>
  LEVELS[light >= 1 ? STEPS : light <= 0 ? 0 : ((light || PLAIN_GREY) * STEPS + 0.5) | 0];
