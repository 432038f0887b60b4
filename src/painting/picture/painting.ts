/** From a picture's colours to a class for each pixel. Nothing here depends on a seed or on a class's numbers. */

import { InputError } from '../../core/input/errors.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { classFlags, isLand, type Legend, NO_CLASS } from '../settings/legend.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import type { ClassRaster, Ink } from './class-raster.ts';
import { isOpaque, nearestColour, rgbOf, squaredDistance } from './colours.ts';
import { despeckle } from './despeckle.ts';
import { heightmapRefusal, isGreyRelief } from './grey-relief.ts';
import { dissolveLettering } from './lettering.ts';
import { type Picture, pixelWords } from './picture.ts';
import { noSeam, type SeamReport, settleSeam } from './seam.ts';
import { withSharpColour } from './sharpen-colour.ts';
import { resolveStrokes } from './strokes.ts';

export const inksOf = ({ classes }: Legend): Ink[] =>
  classes.map(({ name, rgb, derived, sea, stroke, edge_class }) => ({
    name,
    rgb: derived ? null : rgb,
    sea,
    stroke,
    edgeClass: edge_class === null ? null : classes.findIndex((other) => other.name === edge_class),
  }));

export interface MatchReport {
  pixels: number;
  /** Further than `warn_distance` from every class. */
  unmatched_px: number;
  /** The commonest of their colours, each with where it is first seen. */
  unmatched_colours: { rgb: number[]; pixels: number; x: number; y: number; taken_as: string }[];
  /** Those of them that were taken for lettering, and given to the classes around. */
  lettering_px: number;
  transparent_px: number;
  despeckled_px: number;
  rescued_at_poles_px: number;
  dissolved_px: number;
}

export interface Painting extends ClassRaster {
  readonly match: MatchReport;
  readonly seam: SeamReport;
  readonly isGreyRelief: boolean;
}

const MIN_SIDE_PX = 8;
/** A low `warn_distance` asks for a stricter report, and not for more to be taken away. */
const LEAST_LETTERING_DISTANCE = 60;

export function readPainting(
  stored: Picture,
  inks: readonly Ink[],
  warnDistance: number,
  { wrapsX = true, needsSea = true } = {},
): Painting {
  const colours = inks.map(({ rgb }) => rgb);
  const picture = stored.hasHalvedColour ? withSharpColour(stored, colours) : stored;
  const { name: file, width, height } = picture;
  if (Math.min(width, height) < MIN_SIDE_PX) {
    throw new InputError(`is ${width} × ${height}; a painting needs at least ${MIN_SIDE_PX} pixels a side`, { file });
  }
  const { classes, seamUnmatched, strayRuns, ...match } = classify(picture, inks, warnDistance);
  const isRelief = isGreyRelief(picture);
  if (isRelief && match.unmatched_px > 0) throw heightmapRefusal(picture);
  const raster = { width, height, classes };
  const strays = { strays: strayRuns, distance: Math.max(warnDistance, LEAST_LETTERING_DISTANCE) };
  const lettering = dissolveLettering(raster, pixelWords(picture), colours, strays);
  const despeckled = despeckle(raster, pixelWords(picture), inks);
  const { rescued, dissolved } = resolveStrokes(raster, inks, file);
  const sea = classFlags(inks, (ink) => ink.sea);
  const land = classFlags(inks, isLand);
  if (needsSea && !classes.some((index) => sea[index])) {
    throw new InputError('no pixel is nearest to a sea colour, so rivers would have nowhere to go', { file });
  }
  if (!classes.some((index) => land[index])) throw new InputError('no pixel is nearest to a land colour', { file });
  return {
    ...raster,
    match: {
      ...match,
      lettering_px: lettering,
      despeckled_px: despeckled,
      rescued_at_poles_px: rescued,
      dissolved_px: dissolved,
    },
    seam: wrapsX ? settleSeam(raster, sea, seamUnmatched) : noSeam(height),
    isGreyRelief: isRelief,
  };
}

/** A photograph has millions of colours; those that a person painted come early and often. */
const COLOURS_TALLIED = 4096;
const COLOURS_REPORTED = 5;

export function classify(picture: Picture, inks: readonly Ink[], warnDistance: number) {
  const { width } = picture;
  const words = pixelWords(picture);
  const colours = inks.map(({ rgb }) => rgb);
  const classes = sharedArray(Uint8Array, words.length);
  const known = new Uint8Array(2 ** 24).fill(NO_CLASS);
  // What was left unpainted is water. Its colour is whatever the editor happened to store.
  const background = Math.max(
    0,
    inks.findIndex(({ sea }) => sea),
  );
  const strays = new Map<number, MatchReport['unmatched_colours'][number]>();
  const strayRuns: number[] = [];
  let [unmatched, transparent, seamUnmatched] = [0, 0, 0];
  for (let row = 0; row < words.length; row += width) {
    for (let start = row, end = row, last = row + width; start < last; start = end) {
      const word = words[start];
      const colour = word & 0xffffff;
      if (known[colour] === NO_CLASS) known[colour] = nearestColour(word, colours);
      const index = isOpaque(word) ? known[colour] : background;
      while (end < last && words[end] === word) end++;
      if (end - start > 1) classes.fill(index, start, end);
      else classes[start] = index;
      if (!isOpaque(word)) transparent += end - start;
      if (!isOpaque(word) || squaredDistance(word, colours[index] as Rgb) <= warnDistance ** 2) continue;
      unmatched += end - start;
      strayRuns.push(start, end);
      seamUnmatched += Number(start === row) + Number(end === last);
      if (!strays.has(colour) && strays.size < COLOURS_TALLIED) {
        strays.set(colour, { rgb: rgbOf(word), pixels: 0, x: start - row, y: row / width, taken_as: inks[index].name });
      }
      const stray = strays.get(colour);
      if (stray) stray.pixels += end - start;
    }
  }
  return {
    classes,
    seamUnmatched,
    strayRuns,
    pixels: words.length,
    unmatched_px: unmatched,
    unmatched_colours: [...strays.values()].sort((a, b) => b.pixels - a.pixels).slice(0, COLOURS_REPORTED),
    transparent_px: transparent,
  };
}
