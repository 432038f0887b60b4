/** Reads a map that was drawn for people, and repaints it in flat colours with nothing but the ground left. */
import { InputError } from '../../core/input/errors.ts';
import type { ClassRaster } from '../picture/class-raster.ts';
import { isOpaque, rgbOf, squaredDistance, wordOf } from '../picture/colours.ts';
import { despeckle } from '../picture/despeckle.ts';
import { heightmapRefusal, isGreyRelief } from '../picture/grey-relief.ts';
import { classify } from '../picture/painting.ts';
import { type Picture, pixelWords } from '../picture/picture.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { dissolveInk, forEachMeeting, INK } from './figures.ts';
import { withinFrame } from './frame.ts';
import { isBlue, isInk, isPaper } from './hues.ts';
import { fillLineMap } from './line-map.ts';
import { markHalo, markLinework } from './linework.ts';
import { type MainColour, mainColours } from './main-colours.ts';
import { markOrnaments } from './ornaments.ts';
import { BLUE, GREEN } from './starter.ts';
import { findWaters } from './waters.ts';

export interface ReadMap {
  /** The picture that was given, if a legend is all that it needs. */
  readonly painting: Picture;
  /** Those of the ground, commonest first. */
  readonly colours: readonly { rgb: Rgb; isSea: boolean }[];
}

/** Stands for the sea in a picture whose sea is transparent. It is darkened until no land has it. */
const UNPAINTED_SEA = [20, 70, 255];
/** Colours that all lie within this of each other are numbers for a program, and none of them is ink. */
const INDEX_DISTANCE = 64;

export function readMap(given: Picture): ReadMap {
  if (given.isDeepGrey || isGreyRelief(given)) throw heightmapRefusal(given);
  const picture = withinFrame(given);
  const { name, width, height } = picture;
  const colours = mainColours(picture);
  const isCutOut = addTransparentSea(picture, colours);
  const tooPlain = new InputError('needs at least two flat colours, one for sea and one for land', { file: name });
  if (colours.length < 2) throw tooPlain;

  // Despeckling would break a fine line, so whatever may be one is left alone as a stroke.
  const inks = colours.map(({ rgb, isFlat }, colour) => {
    const stroke = !isFlat || (colour > 0 && (isInk(rgb) || colours.length === 2));
    return { name: '', rgb, sea: true, stroke, edgeClass: null };
  });
  const raster = { width, height, classes: classify(picture, inks, Infinity).classes };
  despeckle(raster, pixelWords(picture), inks);
  const background = isCutOut ? 0 : edgeColour(raster);
  const shades = mergeShades(raster, pixelWords(picture), colours, background);
  recount(raster, colours);
  const shadesOf = colours.map(({ rgb }, colour) => (colour === background ? shades : [rgb]));
  const markInk = () => {
    if (colours.some(({ rgb }) => squaredDistance(wordOf(rgb), colours[0].rgb) > INDEX_DISTANCE ** 2))
      markLinework(raster, colours, background);
    markHalo(raster, pixelWords(picture), shadesOf);
    return recount(raster, colours);
  };
  const hasInk = markInk();

  if (colours.every(({ pixels }, colour) => colour === background || pixels === 0)) {
    if (!hasInk) throw tooPlain;
    fillLineMap(raster, name);
    const filled = [BLUE, GREEN].map((rgb) => ({ rgb, isSea: rgb === BLUE }));
    return { painting: painted(name, raster, filled), colours: filled };
  }
  const waters = isCutOut ? [0] : findWaters(raster, colours, background);
  const pixelsBefore = colours.map(({ pixels }) => pixels);
  markOrnaments(raster, colours, waters);
  const isRedrawn = recount(raster, colours);
  // A bold rose makes its ink look like ground, so names in that ink show only once it has gone.
  if (colours.some(({ pixels }, colour) => pixels > 0 && pixels < 0.7 * pixelsBefore[colour])) markInk();
  if (isRedrawn) dissolveInk(raster);
  return {
    painting: isRedrawn || shades.length > 1 || picture !== given ? painted(name, raster, colours) : given,
    colours: colours.flatMap(({ rgb, pixels }, colour) => (pixels > 0 ? { rgb, isSea: waters.includes(colour) } : [])),
  };
}

/** Puts a colour first for the transparent pixels, if there are enough of them to be the sea. */
function addTransparentSea(picture: Picture, colours: MainColour[]): boolean {
  const pixels = pixelWords(picture).reduce((sum, word) => sum + Number(!isOpaque(word)), 0);
  if (pixels <= 0.05 * picture.width * picture.height) return false;
  const rgb = [...UNPAINTED_SEA];
  while (colours.some((colour) => colour.rgb.join() === rgb.join())) rgb[2]--;
  colours.unshift({ rgb, pixels, isFlat: true });
  return true;
}

/** The colour that most of a ring just inside the picture's edge has. */
function edgeColour({ width, height, classes }: ClassRaster): number {
  const counts = new Uint32Array(256);
  const inset = Math.floor(Math.min(width, height) / 50);
  for (let x = 0; x < width; x++) for (const y of [inset, height - 1 - inset]) counts[classes[y * width + x]]++;
  for (let y = 0; y < height; y++) for (const x of [inset, width - 1 - inset]) counts[classes[y * width + x]]++;
  return counts.indexOf(Math.max(...counts));
}

/** Stained paper and shaded sea are several colours with no edge between. Makes them the background, and lists them. */
function mergeShades(raster: ClassRaster, words: Int32Array, colours: readonly MainColour[], background: number) {
  const isAlike = [isBlue, isPaper].find((test) => test(colours[background].rgb));
  const shades = [...colours.keys()].filter((colour) => isAlike?.(colours[colour].rgb));
  if (shades.length < 2) return [colours[background].rgb];
  const { classes } = raster;
  const [all, soft] = [new Uint32Array(2 ** 16), new Uint32Array(2 ** 16)];
  forEachMeeting(raster, 0, (before, after) => {
    const [a, b, step] = [classes[before], classes[after], 2 * (after - before)];
    const [near, far] = [words[before - step] ?? words[before], words[after + step] ?? words[after]];
    const contrast = squaredDistance(wordOf(colours[a].rgb), colours[b].rgb);
    const pair = 256 * Math.min(a, b) + Math.max(a, b);
    all[pair]++;
    if (squaredDistance(near, rgbOf(far)) < contrast / 3) soft[pair]++;
  });
  const merged = new Set([background]);
  for (const a of merged) {
    for (const b of shades) {
      const pair = 256 * Math.min(a, b) + Math.max(a, b);
      if (soft[pair] > 0.5 * all[pair]) merged.add(b);
    }
  }
  for (let at = 0; at < classes.length; at++) if (merged.has(classes[at])) classes[at] = background;
  return [...merged].map((colour) => colours[colour].rgb);
}

/** Counts each colour's pixels again, and says whether any are ink. */
function recount({ classes }: ClassRaster, colours: readonly MainColour[]): boolean {
  const counts = new Uint32Array(256);
  for (let at = 0; at < classes.length; at++) counts[classes[at]]++;
  for (const [index, colour] of colours.entries()) colour.pixels = counts[index];
  return counts[INK] > 0;
}

function painted(name: string, { width, height, classes }: ClassRaster, colours: readonly { rgb: Rgb }[]): Picture {
  const palette = colours.map(({ rgb }) => wordOf(rgb));
  const words = new Int32Array(classes.length);
  for (let at = 0; at < words.length; at++) words[at] = palette[classes[at]];
  return { name, width, height, rgba: new Uint8Array(words.buffer) };
}
