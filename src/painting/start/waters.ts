/** Which of a map's colours are water. */
import type { ClassRaster } from '../picture/class-raster.ts';
import { forEachMeeting, linePx } from './figures.ts';
import { isBlackOrWhite, isBlue, isPaper, isPolitical } from './hues.ts';
import type { MainColour } from './main-colours.ts';

/** `colours` has a count of 0 for any that is no longer in the raster. */
export function findWaters(raster: ClassRaster, colours: readonly MainColour[], background: number): number[] {
  const used = [...colours.keys()].filter((colour) => colours[colour].pixels > 0);
  const blues = used.filter((colour) => isBlue(colours[colour].rgb));
  const pixelsOf = (chosen: number[]) => chosen.reduce((sum, colour) => sum + colours[colour].pixels, 0);
  const { rgb, pixels } = colours[background];
  // On a blank background that outweighs them the blues are land, as on a map of climates.
  const isOnBlank = isBlackOrWhite(rgb) && pixels > 2 * pixelsOf(blues);
  if (isOnBlank || blues.length === 0 || blues.length === used.length) return [background];
  // On parchment they are its lakes.
  const isOnParchment = isPaper(rgb) && pixels > 10 * pixelsOf(blues) && used.length > blues.length + 1;
  if (isOnParchment) return [background, ...blues];

  const sea = blues.includes(background) ? background : blues[0];
  const lands = used.filter((colour) => !blues.includes(colour));
  const { length, inked } = bordersOf(raster);
  const shoreOf = (waters: number[]) => length(waters, lands);
  // A blue that lines most of the shore is shallows, and then the others are depths, with or without contours.
  if (blues.some((blue) => blue !== sea && shoreOf([blue]) > 0.6 * shoreOf(blues))) return blues;
  const hasBorders =
    lands.some((land) => isPolitical(colours[land].rgb)) ||
    inked(lands, lands) > 0.6 * length(lands, lands) + shoreOf(blues) / 50;
  const isCountry = (blue: number) => {
    const coast = length([blue], [sea]);
    if (coast > 4 * linePx(raster) && inked([blue], [sea]) > 0.6 * coast) return true;
    return hasBorders && shoreOf([blue]) > coast / 4 && colours[blue].pixels > pixelsOf(lands) / lands.length / 4;
  };
  return blues.filter((blue) => blue === sea || !isCountry(blue));
}

/** How long the borders between two sets of colours are, and how much of that is drawn in ink. */
function bordersOf(raster: ClassRaster) {
  const [all, drawn] = [new Uint32Array(2 ** 16), new Uint32Array(2 ** 16)];
  forEachMeeting(raster, linePx(raster), (before, after, isInked) => {
    const [a, b] = [raster.classes[before], raster.classes[after]];
    if (a === b) return;
    all[256 * a + b]++;
    if (isInked) drawn[256 * a + b]++;
  });
  const sumOf = (counts: Uint32Array) => (these: number[], those: number[]) =>
    these.flatMap((a) => those.map((b) => counts[256 * a + b] + counts[256 * b + a])).reduce((sum, n) => sum + n, 0);
  return { length: sumOf(all), inked: sumOf(drawn) };
}
