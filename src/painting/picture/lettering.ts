/** Names, compass roses and grid lines in colours that the legend lacks. They are drawn over the ground, and are not it. */
import type { Rgb } from '../settings/shared-fields.ts';
import type { ClassRaster } from './class-raster.ts';
import { isOpaque, rgbOf, squaredDistance, squaredDistanceToBlend } from './colours.ts';
import { dissolve } from './strokes.ts';

/** A colour that fills a square of this share of the painting's shorter side is ground, whose colour is a little off. */
const BROAD_SHARE = 1 / 16;
const LEAST_BROAD_PX = 8;
/** Black, sepia and navy are likely ink, and must fill a square this many times wider, as no rose does. */
const DARK_TIMES = 3;
const isDark = (rgb: Rgb) => Math.max(...rgb) < Math.min(100, Math.min(...rgb) + 75);
/** Such a square is tested at this many points a side. */
const PROBES = 5;
/** Soft edges reach this far from what was drawn. */
const HALO_PX = 2;
/** A soft edge between two of this many nearest colours is no lettering. */
const BLENDED = 5;

/**
 * Gives lettering to the classes around it, and returns how many pixels that was. `strays` holds where each run of
 * pixels that is further than `distance` from every class starts and ends.
 */
export function dissolveLettering(
  raster: ClassRaster,
  words: Int32Array,
  colours: readonly (Rgb | null)[],
  { strays, distance }: { strays: readonly number[]; distance: number },
): number {
  if (strays.length === 0) return 0;
  const { width, classes } = raster;
  const isFar = (at: number, limit: number) =>
    isOpaque(words[at]) && squaredDistance(words[at], colours[classes[at]] as Rgb) > limit ** 2;
  const broad = broadColours(raster, words, distance, (at) => isFar(at, distance));
  const grounds = [...colours.filter((rgb) => rgb !== null), ...broad];
  const verdicts = new Map<number, boolean>();
  const matched = new Float64Array(colours.length);
  for (let at = 0; at < classes.length; at++) matched[classes[at]]++;
  for (let run = 0; run < strays.length; run += 2) matched[classes[strays[run]]] -= strays[run + 1] - strays[run];
  const isLettering = (word: number, index: number) => {
    const own = colours[index] as Rgb;
    // A class that is painted nowhere else may have had its colour typed from memory.
    if (squaredDistance(word, own) <= (matched[index] > 0 ? distance : 2 * distance) ** 2) return false;
    const nearest = grounds.toSorted((a, b) => squaredDistance(word, a) - squaredDistance(word, b)).slice(0, BLENDED);
    return (
      broad.every((rgb) => squaredDistance(word, rgb) > distance ** 2) &&
      nearest.every((from) => nearest.every((to) => squaredDistanceToBlend(word, from, to) > (distance / 2) ** 2))
    );
  };

  const real = new Uint8Array(classes.length).fill(1);
  let count = 0;
  for (let run = 0; run < strays.length; run += 2) {
    const [start, end] = [strays[run], strays[run + 1]];
    const word = words[start];
    if (!verdicts.has(word)) verdicts.set(word, isLettering(word, classes[start]));
    if (!verdicts.get(word)) continue;
    count += end - start;
    for (let step = -HALO_PX * width; step <= HALO_PX * width; step += width) {
      const last = Math.min(classes.length, end + step + HALO_PX);
      for (let at = Math.max(0, start + step - HALO_PX); at < last; at++) if (isFar(at, distance / 4)) real[at] = 0;
    }
  }
  if (count === 0 || !real.includes(1)) return 0;
  dissolve(raster, real);
  return count;
}

function broadColours(
  { width, height }: ClassRaster,
  words: Int32Array,
  distance: number,
  isStray: (at: number) => boolean,
): Rgb[] {
  const step = Math.ceil(Math.max(LEAST_BROAD_PX, BROAD_SHARE * Math.min(width, height)) / (PROBES - 1));
  const span = step * (PROBES - 1);
  const square = Array.from({ length: PROBES ** 2 }, (_, i) => step * (Math.floor(i / PROBES) * width + (i % PROBES)));
  const broad: Rgb[] = [];
  for (let y = 0; y + span < height; y += step) {
    for (let at = y * width, end = at + width - span; at < end; at += step) {
      if (!isStray(at) || broad.some((rgb) => squaredDistance(words[at], rgb) <= (distance / 2) ** 2)) continue;
      const rgb = rgbOf(words[at]);
      const times = isDark(rgb) ? DARK_TIMES : 1;
      if (
        square.every(
          (offset) =>
            at + times * offset < words.length && squaredDistance(words[at + times * offset], rgb) <= distance ** 2,
        )
      )
        broad.push(rgb);
    }
  }
  return broad;
}
