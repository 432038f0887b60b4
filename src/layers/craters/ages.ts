import { alternative, choice, implied, number, oneOf, type Parsed } from '../../core/input/fields.ts';
import { power } from '../../core/math/power.ts';
import { CHRONOLOGIES, chronologyField, EQUILIBRIA, MAX_AGE_GYR, PRODUCTIONS, productionField } from './production.ts';

const LIFETIME_GYR = 1;
/** Below this the published diffusivities no longer match production, and would erase most of an equilibrium. */
const LEAST_MATCHED_M = 2.5;

export const agesSchema = choice('Crater ages', [
  alternative('uniform', 'Any age up to one lifetime is equally likely.', {
    lifetime_gyr: implied(
      number({ above: 0, unit: 'Gyr' }),
      LIFETIME_GYR,
      'The greatest age, at which a crater is worn out. Left out, it is less for craters that diffusion wears out sooner.',
    ),
  }),
  alternative('fresh', 'All craters are new.', {}),
  alternative(
    'steady_state',
    'Small craters are erased as fast as they form, so the smaller a crater, the shorter its life.',
    {
      age_gyr: number(
        { default: 3.5, min: 0, max: MAX_AGE_GYR, unit: 'Gyr' },
        'Age of the surface. No crater is older.',
      ),
      production: productionField('How fast each size forms. Diameters must lie within its range.'),
      equilibrium: oneOf(
        { trask: 'Trask (1966).', hartmann: 'Hartmann (1984), which holds fewer small craters.' },
        'trask',
        'How many of each size survive at once.',
      ),
      chronology: chronologyField('How the rate of impacts has changed, which sets the spread of ages.'),
    },
  ),
]);

export type AgesConfig = Parsed<typeof agesSchema>;

export interface Ages {
  /** The diameters that the model holds for. */
  readonly minM: number;
  readonly maxM: number;
  lifetimeGyr(diameterM: number): number;
  /** The age that this share of such craters is younger than. */
  ageGyr(lifetimeGyr: number, share: number): number;
}

/** `survivalGyr` is how long a crater can be seen, up to the age given. It bounds a lifetime that is left out. */
export function createAges(config: AgesConfig, survivalGyr = (_diameterM: number, mostGyr: number) => mostGyr): Ages {
  if (config.type === 'steady_state') return steadyState(config, survivalGyr);
  const givenGyr = config.type === 'uniform' ? config.lifetime_gyr : 0;
  return {
    minM: 0,
    maxM: Infinity,
    lifetimeGyr: (diameterM) => givenGyr ?? survivalGyr(diameterM, LIFETIME_GYR),
    ageGyr: (lifetime, share) => share * lifetime,
  };
}

/**
 * L(D) = n_equilibrium(D) / n_production(D), a ratio of differential densities, up to the surface's age
 * (NASA SLS-SPEC-159, 3.4.1.1). Ages within it follow the rate at which craters formed.
 */
function steadyState(
  config: Extract<AgesConfig, { type: 'steady_state' }>,
  survivalGyr: (diameterM: number, mostGyr: number) => number,
): Ages {
  const production = PRODUCTIONS[config.production];
  const chronology = CHRONOLOGIES[config.chronology];
  const { coefficient, exponent } = EQUILIBRIA[config.equilibrium];
  return {
    minM: production.minM,
    maxM: production.maxM,
    lifetimeGyr(diameterM) {
      const standing = exponent * coefficient * power(diameterM, -exponent);
      const forming = production.exponent(diameterM) * production.rate(diameterM);
      const lifetimeGyr = forming > 0 ? Math.min(standing / forming, config.age_gyr) : config.age_gyr;
      return diameterM < LEAST_MATCHED_M ? survivalGyr(diameterM, lifetimeGyr) : lifetimeGyr;
    },
    ageGyr: (lifetimeGyr, share) => chronology.ageOf(share * chronology.count(lifetimeGyr)),
  };
}
