/** A first guess at what a picture's colours mean, by the habits of map makers. */
import { borderColumns, viewOf } from '../../core/math/runs.ts';
import { readPainting } from '../picture/painting.ts';
import type { Picture } from '../picture/picture.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { brightness, isBlackOrWhite, isGrey } from './hues.ts';
import type { ReadMap } from './read-map.ts';
import type { NewClass } from './world-files.ts';

type Ground = NewClass['ground'];

function landGround(rgb: Rgb): Ground {
  const [red, green, blue] = rgb;
  if (isGrey(rgb)) return brightness(rgb) > 215 ? 'ice' : 'highland';
  if (green > red && green > blue) return brightness(rgb) > 150 ? 'lowland' : 'highland';
  if (red >= green && green > blue + 15) return brightness(rgb) > 170 ? 'desert' : 'highland';
  return brightness(rgb) > 150 ? 'lowland' : 'hills';
}

/** The broad band of black or white that runs along most of the shore, and whether it reaches a pole. */
function findOutline({ painting: picture, colours }: ReadMap) {
  const inks = colours.map(({ rgb, isSea }) => ({ name: '', rgb, sea: isSea, stroke: false, edgeClass: null }));
  const lands = colours.filter(({ isSea }) => !isSea);
  if (lands.length < 2 || !lands.some(({ rgb }) => isBlackOrWhite(rgb))) return null;
  const { width, height, classes } = readPainting(picture, inks, Infinity);
  const alongShore = colours.map(() => 0);
  for (let y = 0; y < height; y++) {
    for (const x of borderColumns(viewOf(classes), width, y)) {
      const [own, east] = [classes[y * width + x], classes[y * width + ((x + 1) % width)]];
      if (inks[own].sea && !inks[east].sea) alongShore[east]++;
    }
  }
  const total = alongShore.reduce((sum, count) => sum + count);
  const index = alongShore.findIndex((count, each) => count > 0.6 * total && isBlackOrWhite(colours[each].rgb));
  const isAtPole = classes.subarray(0, width).includes(index) || classes.subarray(-width).includes(index);
  return index < 0 ? null : { colour: colours[index], isAtPole };
}

export function draftClasses(map: ReadMap): NewClass[] {
  const { colours } = map;
  const seas = colours.filter(({ isSea }) => isSea);
  const deepest = seas.reduce((darkest, each) => (brightness(each.rgb) < brightness(darkest.rgb) ? each : darkest));
  const outline = findOutline(map);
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
