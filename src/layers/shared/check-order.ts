import { refuse } from '../../core/input/errors.ts';

/** Refuses the second of two fields if it is less than the first. Either may be unset. */
export function checkOrder<Key extends string>(config: Record<Key, number | null>, low: Key, high: Key): void {
  const [least, most] = [config[low] ?? -Infinity, config[high] ?? Infinity];
  if (most < least) refuse(high, `must be at least ${low} (${least}), not ${most}`);
}
