/** What map makers mean by a colour. */
import type { Rgb } from '../settings/shared-fields.ts';

export const brightness = ([red, green, blue]: Rgb): number => 0.3 * red + 0.59 * green + 0.11 * blue;
const chroma = (rgb: Rgb) => Math.max(...rgb) - Math.min(...rgb);
export const isGrey = (rgb: Rgb): boolean => chroma(rgb) < 20;
export const isBlue = (rgb: Rgb): boolean => !isGrey(rgb) && rgb[2] > rgb[0] + 15 && rgb[2] >= rgb[1] - 15;
export const isBlackOrWhite = (rgb: Rgb): boolean => isGrey(rgb) && Math.abs(brightness(rgb) - 128) > 90;
/** Black, grey or white; or sepia or navy. */
export const isInk = (rgb: Rgb): boolean => chroma(rgb) < 30 || (brightness(rgb) < 90 && chroma(rgb) < 100);
/** White, cream or parchment. */
export const isPaper = (rgb: Rgb): boolean =>
  brightness(rgb) > 140 && (isGrey(rgb) || (rgb[0] >= rgb[1] && rgb[1] >= rgb[2] && chroma(rgb) < 90));
/** A red with this much green in it is a pink. */
const PALE = 140;
/** Pink or mauve, which no ground is. */
export const isPolitical = ([red, green, blue]: Rgb): boolean =>
  red > green + 20 && blue > green - (green > PALE ? 10 : 0);
