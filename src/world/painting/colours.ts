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
