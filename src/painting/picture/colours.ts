/** A pixel as a word: red in the low byte, alpha in the high one. */
import type { Rgb } from '../settings/shared-fields.ts';

/** At least half opaque. */
export const isOpaque = (word: number): boolean => word < 0;

export const rgbOf = (word: number): number[] => [word & 255, (word >> 8) & 255, (word >> 16) & 255];

export function squaredDistance(word: number, rgb: Rgb): number {
  const red = (word & 255) - rgb[0];
  const green = ((word >> 8) & 255) - rgb[1];
  const blue = ((word >> 16) & 255) - rgb[2];
  return red * red + green * green + blue * blue;
}

/** The index of the nearest colour, or −1 if all are null. */
export function nearestColour(word: number, colours: readonly (Rgb | null)[]): number {
  let nearest = -1;
  for (let index = 0, least = Infinity; index < colours.length; index++) {
    const rgb = colours[index];
    const distance = rgb ? squaredDistance(word, rgb) : Infinity;
    if (distance >= least) continue;
    least = distance;
    nearest = index;
  }
  return nearest;
}

/** The squared distance to the nearest mixture of two colours. */
export function squaredDistanceToBlend(word: number, from: Rgb, to: Rgb): number {
  const [red, green, blue] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
  const along =
    ((word & 255) - from[0]) * red + (((word >> 8) & 255) - from[1]) * green + (((word >> 16) & 255) - from[2]) * blue;
  if (along <= 0) return squaredDistance(word, from);
  const squaredLength = red * red + green * green + blue * blue;
  return along >= squaredLength ? squaredDistance(word, to) : squaredDistance(word, from) - along ** 2 / squaredLength;
}

export const wordOf = ([red, green, blue]: Rgb): number => red | (green << 8) | (blue << 16) | (255 << 24);
