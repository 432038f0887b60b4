import { refuse } from '../core/input/errors.ts';
import { mixWide } from '../core/math/hash.ts';

/**
 * Mixes a config's own seed into every seed below it. Seeds that were equal stay equal, so layers that share a pattern
 * still agree, and no two masters below 2^32 give a layer the same seed.
 */
export function withMasterSeed<Config extends { seed: number | null }>(config: Config): Config {
  const { seed: master, ...rest } = config;
  if (master === null) return config;
  let count = 0;
  const mixed = (value: unknown, key?: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => mixed(item));
    if (typeof value === 'object' && value !== null)
      return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, mixed(member, name)]));
    if (key !== 'seed' || typeof value !== 'number') return value;
    count++;
    return mixWide(mixWide(0, value), master) >>> 0;
  };
  const redrawn = mixed(rest) as Config;
  if (count === 0) refuse('seed', 'changes nothing, since no layer of this config is drawn at random');
  return { ...redrawn, seed: master };
}
