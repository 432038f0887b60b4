/** Adding, renaming, recolouring and removing the class or mark in hand, with all that depends on it. */
import type { FieldPath } from '../../../../core/input/errors.ts';
import { insertItem } from '../../../../core/input/json-patch.ts';
import { squaredDistance } from '../../../../painting/picture/colours.ts';
import type { Rgb } from '../../../../painting/settings/shared-fields.ts';
import { BLANK, wordOf } from '../../../shared/pixels.ts';
import type { Draft } from '../../draft.ts';
import { sayFault } from '../../ui/status.tsx';
import type { World } from '../world.ts';
import type { Brushes } from './brushes.ts';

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
  const entry = { name: nameAt(number), rgb, uplift_mm_yr: isOverlay ? undefined : 0.08 };
  draft.edit((text) => insertItem(text, [key], entries.length, entry));
  brushes.choose(entries.length);
}

/** Every field that names a class. */
function mentions({ legend, overlayLegend, classes, marks }: World, name: string): [Draft, FieldPath][] {
  const found: [Draft, FieldPath][] = [];
  for (const [index, { edge_class }] of classes.entries()) {
    if (edge_class === name) found.push([legend, ['classes', index, 'edge_class']]);
  }
  for (const [index, { generate }] of marks.entries()) {
    for (const key of ['only_classes', 'not_classes'] as const) {
      const at = generate?.[key]?.indexOf(name) ?? -1;
      if (at >= 0) found.push([overlayLegend as Draft, ['marks', index, 'generate', key, at]]);
    }
  }
  return found;
}

export function renameEntry(world: World, brushes: Brushes, name: string): void {
  const { draft, key } = listOf(world, brushes);
  const others = brushes.isOverlay ? [] : mentions(world, brushes.entries[brushes.index].name);
  world.history.together(() => {
    draft.set([key, brushes.index, 'name'], name);
    for (const [other, path] of others) other.set(path, name);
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

/** A mark's pixels are erased. A class's stay, for a plan to point out. */
export function removeEntry(world: World, brushes: Brushes): void {
  const { draft, key } = listOf(world, brushes);
  const others = brushes.isOverlay ? [] : mentions(world, brushes.entries[brushes.index].name);
  world.history.together(() => {
    if (brushes.isOverlay) brushes.repaint(BLANK);
    for (const [other, path] of others) other.set(path, undefined);
    draft.set([key, brushes.index], undefined);
  });
}
