/**
 * In a JPEG, a band two pixels wide between two classes keeps its brightness but shares its hue with the ground on both sides. Blurring
 * keeps a sum, so the band's hue is what is left of the sum across it once the two sides' are taken away.
 */
import { clamp } from '../../core/math/curves.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { nearestColour } from './colours.ts';
import { type Picture, pixelWords } from './picture.ts';

/** The ground this far to each side has little of the band's hue. */
const REACH = 4;
/** A band is this much brighter or darker than both sides, which the format's ringing is not. */
const LEAST_CONTRAST = 10;
/** Brightness is kept so much better than hue. */
const LUMA_WEIGHT = 3;
const MOST_MISFIT = 90;
/** A wider band keeps its own hue. */
const MOST_PIXELS = 3;
/** Fewer sections than this in one place are a speck. */
const LEAST_SECTIONS = 6;

type Colours = readonly (Rgb | null)[];

/** A cut across a band: its pixels, the sum of their red, green and blue less brightness, and the classes beside it. */
interface Section {
  readonly pixels: number;
  readonly hues: number[];
  readonly sides: number[];
}

const lumaOf = ([red, green, blue]: Rgb): number => (77 * red + 150 * green + 29 * blue) / 256;

function findSections(picture: Picture, luma: Uint8Array, colours: Colours): Map<number, Section> {
  const { width, height, rgba } = picture;
  const words = pixelWords(picture);
  const sections = new Map<number, Section>();

  /** How much a pixel stands out from both of those at an offset. */
  function contrastAt(at: number, offset: number): number {
    const before = luma[at] - luma[at - offset];
    const after = luma[at] - luma[at + offset];
    return before * after > 0 ? Math.min(Math.abs(before), Math.abs(after)) : 0;
  }

  function cut(at: number, step: number): void {
    const sides = [-1, 1].map((way) => nearestColour(words[at + way * REACH * step], colours));
    const [before, after] = sides.map((side) => luma[at] - lumaOf(colours[side] as Rgb));
    if (sides[0] === sides[1] || before * after < 0 || Math.min(Math.abs(before), Math.abs(after)) < LEAST_CONTRAST)
      return;
    const hues = [0, 0, 0];
    let pixels = 0;
    for (let offset = -REACH; offset <= REACH; offset++) {
      const other = at + offset * step;
      const side = colours[sides[Number(offset > 0)]] as Rgb;
      const sideLuma = lumaOf(side);
      const isBand = Math.abs(luma[other] - luma[at]) < Math.abs(luma[other] - sideLuma);
      if (isBand) pixels++;
      for (let channel = 0; channel < 3; channel++)
        hues[channel] += rgba[4 * other + channel] - luma[other] - (isBand ? 0 : side[channel] - sideLuma);
    }
    if (pixels > 0 && pixels <= MOST_PIXELS) sections.set(at, { pixels, hues, sides });
  }

  const steps = [1, width, width + 1, width - 1];
  for (let y = REACH; y < height - REACH; y++) {
    for (let at = y * width + REACH, end = (y + 1) * width - REACH; at < end; at++) {
      if (Math.abs(luma[at] - luma[at + 2]) + Math.abs(luma[at] - luma[at + 2 * width]) < LEAST_CONTRAST) continue;
      let most = LEAST_CONTRAST;
      let across = 0;
      for (const step of steps) {
        const contrast = Math.min(contrastAt(at, 2 * step), contrastAt(at, 3 * step));
        if (contrast > most) [most, across] = [contrast, step];
      }
      if (across) cut(at, across);
    }
  }
  return sections;
}

/** Gives the pixels of thin bands in `stored` the hue of their class, in `restored`. */
export function restoreBands(stored: Picture, luma: Uint8Array, colours: Colours, restored: Uint8Array): void {
  const sections = findSections(stored, luma, colours);
  const around = Array.from({ length: 49 }, (_, tap) => (Math.floor(tap / 7) - 3) * stored.width + (tap % 7) - 3);
  for (const [at, { sides }] of sections) {
    // One section is noisy, so those along the band are pooled.
    const hues = [0, 0, 0];
    let [pixels, count, lumaSum] = [0, 0, 0];
    for (const offset of around) {
      const section = Math.abs(luma[at + offset] - luma[at]) < 3 * LEAST_CONTRAST && sections.get(at + offset);
      if (!section) continue;
      for (let channel = 0; channel < 3; channel++) hues[channel] += section.hues[channel];
      pixels += section.pixels;
      lumaSum += luma[at + offset];
      count++;
    }
    const misfitOf = (rgb: Rgb) =>
      Math.hypot(
        ...hues.map((sum, channel) => sum / pixels - rgb[channel] + lumaOf(rgb)),
        LUMA_WEIGHT * (lumaSum / count - lumaOf(rgb)),
      );
    const misfits = colours.map((rgb) => (rgb ? misfitOf(rgb) : Infinity));
    const index = misfits.indexOf(Math.min(...misfits));
    if (count < LEAST_SECTIONS || misfits[index] > MOST_MISFIT || sides.includes(index)) continue;
    const rgb = colours[index] as Rgb;
    for (let channel = 0; channel < 3; channel++)
      restored[4 * at + channel] = clamp(rgb[channel] + (luma[at] - lumaOf(rgb)) / 2, 0, 255);
  }
}
