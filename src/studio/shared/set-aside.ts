/**
 * A setting that a change of kind or a switch leaves with no use stays in the file as a remark, such as `_land.peak_m`,
 * which every reader skips. Going back brings it back.
 */
import type { FieldPath } from '../../core/input/errors.ts';
import { renameKey, setValue, valueAt } from '../../core/input/json-patch.ts';

const keysAt = (text: string, path: FieldPath) => Object.keys(Object(valueAt(text, path)));

/** Sets aside the `unused` keys of an object that is of kind `from`, and brings back those that it had as a `to`. */
export function withKindChanged(text: string, path: FieldPath, from: string, to: string, unused: string[]): string {
  const [was, again] = [`_${from}.`, `_${to}.`];
  const back = keysAt(text, path).flatMap((key) => (key.startsWith(again) ? key.slice(again.length) : []));
  const cleared = [...new Set([...unused, ...back])].reduce((each, key) => renameKey(each, path, key, was + key), text);
  return back.reduce((each, key) => renameKey(each, path, again + key, key), cleared);
}

/** Switches a group on or off. `fresh` is what it starts as, which is not worth keeping; `off` is left in its place. */
export function withGroupTurned(text: string, path: FieldPath, isOn: boolean, fresh: unknown, off?: null): string {
  const [around, key] = [path.slice(0, -1), path[path.length - 1]];
  if (typeof key === 'number') return setValue(text, path, isOn ? fresh : null);
  const aside = `_off.${key}`;
  if (isOn)
    return keysAt(text, around).includes(aside) ? renameKey(text, around, aside, key) : setValue(text, path, fresh);
  const isFresh = JSON.stringify(valueAt(text, path)) === JSON.stringify(fresh);
  return setValue(isFresh ? text : renameKey(text, around, key, aside), path, off);
}
