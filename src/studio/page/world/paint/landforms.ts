/** What a class can be made in one step. Its other settings stay, or are set aside. */
import { setValue, valueAt } from '../../../../core/input/json-patch.ts';
import { KEYS_OF_KIND } from '../../../../painting/settings/legend.ts';
import { withGroupTurned, withKindChanged } from '../../../shared/set-aside.ts';
import type { TypedClass, World } from '../world.ts';

export const NEW_PEAK_M = 400;

/** The flag that makes a class of each kind. Land has none. */
export const KIND_FLAGS: Record<string, string | null> = { land: null, sea: 'sea', lake: 'lake', outline: 'stroke' };

export const kindOf = ({ sea, stroke, lake }: TypedClass): string =>
  sea ? 'sea' : stroke ? 'outline' : lake ? 'lake' : 'land';

export function withKind(before: string, index: number, kind: string): string {
  const path = ['classes', index];
  const was = kindOf(valueAt(before, path) as TypedClass);
  if (was === kind) return before;
  let text = withKindChanged(before, path, was, kind, Object.values(KEYS_OF_KIND).flat());
  for (const [each, flag] of Object.entries(KIND_FLAGS)) {
    if (flag) text = setValue(text, [...path, flag], each === kind || undefined);
  }
  const hasHeight = ['peak_m', 'uplift_mm_yr', 'crater'].some((key) => valueAt(text, [...path, key]) !== undefined);
  return kind === 'land' && !hasHeight ? setValue(text, [...path, 'peak_m'], NEW_PEAK_M) : text;
}

/** The keys that make one form of land, and not another. */
const FORM_KEYS = ['uplift_mm_yr', 'massif', 'beds', 'volcano', 'crater', 'ice_line_m'];

export const LANDFORMS: Record<string, Record<string, unknown>> = {
  plain: { peak_m: 120, massif: { fraction: 0.3 } },
  hills: { peak_m: NEW_PEAK_M },
  mountains: { peak_m: 1500 },
  alps: { peak_m: 3000, ice_line_m: 1000 },
  mesas: { peak_m: 300, beds: { thickness_m: 90, plateau: 0.3 } },
  volcano: { peak_m: 2000, volcano: { kind: 'cone' } },
};

/** `form` is a landform, or a kind other than land. */
export function setLandform({ legend }: World, index: number, form: string): void {
  const [keys, at] = [LANDFORMS[form], (key: string) => ['classes', index, key]];
  legend.edit((before) => {
    if (!keys) return withKind(before, index, form);
    const plain = FORM_KEYS.reduce(
      (text, key) => withGroupTurned(text, at(key), false, keys[key]),
      withKind(before, index, 'land'),
    );
    return Object.entries(keys).reduce((text, [key, value]) => setValue(text, at(key), value), plain);
  });
}
