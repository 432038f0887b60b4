import { refuse } from '../../core/input/errors.ts';

/** Refuses the upper of two fields if it is below the lower. Either may be unset. */
export function checkOrder<Key extends string>(config: Record<Key, number | null>, low: Key, high: Key): void {
  if ((config[high] ?? Infinity) < (config[low] ?? -Infinity))
    refuse(high, `must be at least ${low} (${config[low]}), not ${config[high]}`);
}
