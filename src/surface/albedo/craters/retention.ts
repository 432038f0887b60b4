import { refuse } from '../../../core/input/errors.ts';
import { group, number, type Parsed } from '../../../core/input/fields.ts';
import { power } from '../../../core/math/power.ts';

export const retentionSchema = group('Ray retention', {
  small_diameter: number({ default: 1000, above: 0, unit: 'm' }, 'Craters up to this size last small_myr.'),
  small_myr: number({ default: 5, above: 0, unit: 'Myr' }, 'From here a power law of diameter leads to mid_myr.'),
  mid_diameter: number({ default: 5000, above: 0, unit: 'm' }, 'Craters from this size on last mid_myr.'),
  mid_myr: number({ default: 750, above: 0, unit: 'Myr' }, 'It holds as far as large_diameter.'),
  large_diameter: number({ default: 50000, above: 0, unit: 'm' }, 'Wider craters last large_myr.'),
  large_myr: number({ default: 750, above: 0, unit: 'Myr' }, 'It holds for all of them.'),
  scale: number({ default: 1, above: 0 }, 'Multiplies all three times.'),
});

/** How many Myr a crater of a diameter stays bright (Werner and Medvedev 2010). */
export function createRetention(config: Parsed<typeof retentionSchema>): (diameterM: number) => number {
  const { small_diameter: smallM, mid_diameter: midM, large_diameter: largeM, small_myr, mid_myr, scale } = config;
  if (midM < smallM) refuse('mid_diameter', `must be at least small_diameter (${smallM}), not ${midM}`);
  if (largeM < midM) refuse('large_diameter', `must be at least mid_diameter (${midM}), not ${largeM}`);
  const exponent = Math.log(mid_myr / small_myr) / Math.log(midM / smallM);
  return (diameterM) => {
    if (diameterM <= smallM) return scale * small_myr;
    if (diameterM < midM) return scale * small_myr * power(diameterM / smallM, exponent);
    return scale * (diameterM <= largeM ? mid_myr : config.large_myr);
  };
}
