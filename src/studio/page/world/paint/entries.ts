/** Adding, renaming, recolouring and removing the class or mark in hand, with all that depends on it. */
import type { FieldPath } from '../../../../core/input/errors.ts';
import { insertItem } from '../../../../core/input/json-patch.ts';
import { squaredDistance } from '../../../../painting/picture/colours.ts';
import type { Rgb } from '../../../../painting/settings/shared-fields.ts';
import { BLANK, scanRuns, wordOf } from '../../../shared/pixels.ts';
import type { Draft } from '../../draft.ts';
import { sayFault } from '../../ui/status.tsx';
import type { TypedClass, World } from '../world.ts';
import type { Brushes } from './brushes.ts';
import { NEW_PEAK_M } from './landforms.ts';

const LEVELS = [60, 105, 150, 195, 230];
const COLOURS = LEVELS.flatMap((red) =>
  LEVELS.flatMap((green) => LEVELS.slice(0, 4).map((blue) => [red, green, blue])),
);

const listOf = (world: World, { isOverlay }: Brushes) =>
  isOverlay ? { draft: world.overlayLegend as Draft, key: 'marks' } : { draft: world.legend, key: 'classes' };

/** Its colour is the furthest from all in use, so that it takes no pixels from them. */
export function addEntry(world: World, brushes: Brushes): void {
  const { entries, isOverlay } = brushes;
  const { draft, key } = listOf(world, brushes);
  const clearance = (colour: Rgb) =>
    Math.min(...entries.map(({ rgb }) => (rgb ? squaredDistance(wordOf(colour), rgb) : Infinity)));
  const rgb = COLOURS.reduce((best, colour) => (clearance(colour) > clearance(best) ? colour : best));
  const nameAt = (number: number) => `${isOverlay ? 'mark' : 'class'}_${number}`;
  let number = entries.length + 1;
  while (entries.some(({ name }) => name === nameAt(number))) number++;
  const isInMetres = world.classes.some(({ peak_m }) => peak_m);
  const height = isInMetres ? { peak_m: NEW_PEAK_M } : { uplift_mm_yr: 0.08 };
  const entry = { name: nameAt(number), rgb, ...(!isOverlay && height) };
  draft.edit((text) => insertItem(text, [key], entries.length, entry));
  brushes.choose(entries.length);
}

interface Mention {
  draft: Draft;
  path: FieldPath;
  /** Whether it is all that its list holds. */
  isAlone: boolean;
}

const CLASS_LISTS = ['classes', 'only_classes', 'not_classes'];

/** Every field of the three files that names a class, however deep it lies in a layer or a mask. */
function mentions({ manifest, legend, overlayLegend }: World, name: string): Mention[] {
  const within = (draft: Draft, value: unknown, path: FieldPath): Mention[] =>
    Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, member], _, all) => {
      const own = [...path, Array.isArray(value) ? Number(key) : key];
      if (member !== name) return within(draft, member, own);
      // A key that is set aside ends in its own name.
      const holder = String(Array.isArray(value) ? path.at(-1) : key).replace(/^_.*\./, '');
      const isMention = Array.isArray(value) ? CLASS_LISTS.includes(holder) : holder === 'edge_class';
      return isMention ? [{ draft, path: own, isAlone: all.every(([, other]) => other === name) }] : [];
    });
  return [manifest, legend, overlayLegend ?? []].flat().flatMap((draft) => within(draft, draft.value.value, []));
}

export function renameEntry(world: World, brushes: Brushes, name: string): void {
  const { draft, key } = listOf(world, brushes);
  const others = brushes.isOverlay ? [] : mentions(world, brushes.entries[brushes.index].name);
  world.history.together(() => {
    draft.set([key, brushes.index, 'name'], name);
    for (const other of others) other.draft.set(other.path, name);
  }, `${key} ${brushes.index} name`);
}

/** What was painted with it takes the new colour too. */
export function recolourEntry(world: World, brushes: Brushes, rgb: Rgb): void {
  const { draft, key } = listOf(world, brushes);
  const twin = brushes.entries.find((other, index) => index !== brushes.index && other.rgb?.join() === rgb.join());
  if (twin) sayFault(`That is the colour of ${twin.name}; each needs its own`);
  else {
    world.history.together(() => {
      brushes.repaint(wordOf(rgb));
      draft.set([key, brushes.index, 'rgb'], rgb);
    });
  }
}

/** Whether it would mean something else, or nothing, with its class struck out. */
const needsHeir = ({ path, isAlone }: Mention) =>
  typeof path.at(-1) === 'string' || (isAlone && path.at(-2) !== 'not_classes');

/** Whether the class in hand has paint or rules, which another must take over. */
export function hasEstate(world: World, brushes: Brushes): boolean {
  if (brushes.isOverlay) return false;
  const [read, { index }] = [brushes.reader(), brushes];
  let isPainted = false;
  scanRuns(world.sheets.painting.pixels.words, (_start, _count, word) => {
    isPainted ||= read(word) === index;
  });
  return isPainted || mentions(world, brushes.entries[index].name).some(needsHeir);
}

/** A mark's pixels are erased. A class's go to its heir, with the rules that name it alone. */
export function removeEntry(world: World, brushes: Brushes, heir?: TypedClass): void {
  const { draft, key } = listOf(world, brushes);
  const others = brushes.isOverlay ? [] : mentions(world, brushes.entries[brushes.index].name);
  world.history.together(() => {
    if (brushes.isOverlay || heir) brushes.repaint(heir?.rgb ? wordOf(heir.rgb) : BLANK);
    for (const other of others.toReversed()) {
      if (needsHeir(other)) other.draft.set(other.path, heir?.name);
      else other.draft.set(other.isAlone ? other.path.slice(0, -1) : other.path, undefined);
    }
    draft.set([key, brushes.index], undefined);
  });
}
