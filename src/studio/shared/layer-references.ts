/** An albedo layer names a craters or boulders layer by its number among those of its type, which edits can change. */
import { refuse } from '../../core/input/errors.ts';
import { setValue, valueAt } from '../../core/input/json-patch.ts';
import { switchesOf } from './switched-off.ts';

const REFERENCES = { crater_layer: 'craters', boulder_layer: 'boulders' };

function itemsAt(text: string, ...path: string[]): (Record<string, unknown> | null)[] {
  const items = valueAt(text, path);
  return Array.isArray(items) ? items : [];
}

/** The indices of the layers that a reference counts: those of its type that are on and have no mask. */
function counted(text: string, type: string): number[] {
  const isOn = switchesOf(text, ['layers']);
  return itemsAt(text, 'layers').flatMap((layer, index) =>
    layer?.type === type && !layer.mask && isOn[index] ? index : [],
  );
}

/** Gives the new index of the layer that had an index; −1 if it is gone. */
export type Reindex = (index: number) => number;

/** Unfolded text after an edit, with each reference still on its layer. It refuses an edit that would leave one with none. */
export function withReferencesKept(before: string, after: string, reindex: Reindex = (index) => index): string {
  let text = after;
  for (const [key, type] of Object.entries(REFERENCES)) {
    if (!after.includes(key)) continue;
    const [was, is] = [counted(before, type), counted(after, type)];
    for (const [at, user] of itemsAt(after, 'albedo', 'layers').entries()) {
      const index = was[user?.[key] as number];
      if (index === undefined) continue;
      const [path, number] = [['albedo', 'layers', at, key], is.indexOf(reindex(index))];
      if (number < 0)
        refuse([], `Albedo layer ${at + 1} (${user?.type}) uses this layer; first change its ${key}, or remove it`);
      text = setValue(text, path, number);
    }
  }
  return text;
}
