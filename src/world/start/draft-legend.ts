/** A first guess at what a picture's colours mean, by the habits of map makers. */
import { InputError } from '../../input/errors.ts';
import { borderColumns, viewOf } from '../../math/runs.ts';
import { isOpaque } from '../painting/colours.ts';
import { readPainting } from '../painting/painting.ts';
import { type Picture, pixelWords } from '../painting/picture.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { type MainColour, mainColours } from './main-colours.ts';
import type { NewClass } from './world-files.ts';

type Ground = NewClass['ground'];

const brightness = ([red, green, blue]: Rgb) => 0.3 * red + 0.59 * green + 0.11 * blue;
const isGrey = (rgb: Rgb) => Math.max(...rgb) - Math.min(...rgb) < 20;
const isBlue = (rgb: Rgb) => !isGrey(rgb) && rgb[2] > rgb[0] + 15 && rgb[2] >= rgb[1] - 15;
const isInkOrPaper = (rgb: Rgb) => isGrey(rgb) && Math.abs(brightness(rgb) - 128) > 90;
const pixelsOf = (colours: MainColour[]) => colours.reduce((sum, { pixels }) => sum + pixels, 0);

/** The sea is blue, unless a blank background outweighs the blues: then they are land, as on a map of climates. */
function seaColours(colours: MainColour[]): MainColour[] {
  const blues = colours.filter(({ rgb }) => isBlue(rgb));
  const isOnBlank = isInkOrPaper(colours[0].rgb) && colours[0].pixels > 2 * pixelsOf(blues);
  return isOnBlank || blues.length === 0 || blues.length === colours.length ? [colours[0]] : blues;
}

function landGround(rgb: Rgb): Ground {
  const [red, green, blue] = rgb;
  if (isGrey(rgb)) return brightness(rgb) > 215 ? 'ice' : 'highland';
  if (green > red && green > blue) return brightness(rgb) > 150 ? 'lowland' : 'highland';
  if (red >= green && green > blue + 15) return brightness(rgb) > 170 ? 'desert' : 'highland';
  return brightness(rgb) > 150 ? 'lowland' : 'hills';
}

/** The colour of black or white that runs along most of the shore, and whether it reaches a pole. */
function findOutline(picture: Picture, colours: MainColour[], seas: MainColour[]) {
  const inks = colours.map((colour) => ({
    name: '',
    rgb: colour.rgb,
    sea: seas.includes(colour),
    stroke: false,
    edgeClass: null,
  }));
  if (colours.length - seas.length < 2) return null;
  const { width, height, classes } = readPainting(picture, inks, Infinity);
  const alongShore = colours.map(() => 0);
  for (let y = 0; y < height; y++) {
    for (const x of borderColumns(viewOf(classes), width, y)) {
      const [own, east] = [classes[y * width + x], classes[y * width + ((x + 1) % width)]];
      if (inks[own].sea && !inks[east].sea) alongShore[east]++;
    }
  }
  const total = alongShore.reduce((sum, count) => sum + count);
  const index = alongShore.findIndex((count, each) => count > 0.6 * total && isInkOrPaper(colours[each].rgb));
  const isAtPole = classes.subarray(0, width).includes(index) || classes.subarray(-width).includes(index);
  return index < 0 ? null : { colour: colours[index], isAtPole };
}

/** Stands for the sea in a picture whose sea is transparent. It is darkened until no land has it. */
const UNPAINTED_SEA = [20, 70, 255];

export function draftClasses(picture: Picture): NewClass[] {
  const colours = mainColours(picture);
  const transparent = pixelWords(picture).reduce((sum, word) => sum + Number(!isOpaque(word)), 0);
  const isCutOut = transparent > 0.05 * picture.width * picture.height;
  if (isCutOut) {
    const rgb = [...UNPAINTED_SEA];
    while (colours.some((colour) => colour.rgb.join() === rgb.join())) rgb[2]--;
    colours.unshift({ rgb, pixels: transparent });
  }
  if (colours.length < 2) {
    throw new InputError('needs at least two flat colours, one for sea and one for land', { file: picture.name });
  }
  const seas = isCutOut ? [colours[0]] : seaColours(colours);
  const deepest = seas.reduce((darkest, each) => (brightness(each.rgb) < brightness(darkest.rgb) ? each : darkest));
  const outline = findOutline(picture, colours, seas);
  const classes = colours.flatMap((colour): Omit<NewClass, 'name'>[] => {
    const { rgb } = colour;
    if (seas.includes(colour)) return [{ rgb, ground: colour === deepest ? 'ocean' : 'shallows' }];
    if (colour !== outline?.colour) return [{ rgb, ground: landGround(rgb) }];
    if (!outline.isAtPole) return [{ rgb, ground: 'outline' }];
    return [
      { rgb, ground: 'outline', more: { edge_class: 'polar_cap' } },
      { rgb: [250, 250, 250], ground: 'ice', more: { name: 'polar_cap', derived: true } },
    ];
  });
  return classes.map((each, index) => {
    const earlier = classes.slice(0, index).filter(({ ground }) => ground === each.ground).length;
    return { name: earlier > 0 ? `${each.ground}_${earlier + 1}` : each.ground, ...each };
  });
}

/** A pixel a little coarser than a cell suits a painting best. */
const DRAFT_PIXEL_M = 13;

export const draftCircumferenceKm = ({ width }: Picture): number =>
  Math.min(100, Math.max(4, Math.round((width * DRAFT_PIXEL_M) / 1000)));

/** Little, since a picture from elsewhere may have coasts that were drawn with care. */
export const draftJitterPx = ({ width }: Picture): number => Math.ceil(width / 250);
