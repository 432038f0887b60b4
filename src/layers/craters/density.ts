import { refuse, within } from '../../core/input/errors.ts';
import { alternative, choice, later, list, number, oneOf, type Parsed, type Schema } from '../../core/input/fields.ts';
import { power } from '../../core/math/power.ts';
import type { SizeDistribution } from '../../terrain/features/sizes.ts';
import {
  createLaw,
  type LawConfig,
  piecewisePowerLawSchema,
  piecewiseUniformSchema,
  powerLaw,
  powerLawSchema,
  powerLaws,
  tabulatedSchema,
} from '../sizes/laws.ts';
import { CHRONOLOGIES, chronologyField, EQUILIBRIA, MAX_AGE_GYR, PRODUCTIONS, productionField } from './production.ts';

const surfaceSchema = alternative(
  'production_surface',
  'Every crater formed since a surface was new. Small ones would have been erased, so cap it with an equilibrium in a minimum.',
  {
    production: productionField('The sizes that craters form at.'),
    chronology: chronologyField('How many have formed by a given age.'),
    age_gyr: number({ default: 3.5, min: 0, max: MAX_AGE_GYR, unit: 'Gyr' }, 'Age of the surface.'),
  },
);

const mooreSchema = alternative('moore', "H. J. Moore's lunar models, made for planning rover traverses.", {
  terrain: oneOf(
    {
      rough_mare: '0.1 D^-2, steepening to D^-3 at 100 m.',
      smooth_mare: '0.1 D^-2, then exponents of 3, 1.68 and 3 from 40, 100 and 200 m.',
      uplands: '0.1 D^-2, steepening to D^-3 at 1 km.',
      heavily_cratered: '0.1 D^-2 throughout; valid to 10 km.',
    },
    'rough_mare',
    'The kind of ground.',
  ),
});

export type DensityConfig =
  | LawConfig
  | Parsed<typeof surfaceSchema | typeof mooreSchema>
  | { type: 'trask' }
  | { type: 'hartmann' }
  | { type: 'viper' }
  | { type: 'minimum'; distributions: DensityConfig[] };

export const densitySchema: Schema<DensityConfig> = choice('Crater density', [
  powerLawSchema,
  piecewisePowerLawSchema,
  tabulatedSchema,
  surfaceSchema,
  alternative('minimum', 'At each diameter, whichever of several densities is lowest.', {
    distributions: list(
      later(() => densitySchema),
      { minItems: 1 },
      'The densities.',
    ),
  }),
  alternative('trask', 'Lunar equilibrium after Trask (1966): 0.0794 D^-2 per square metre.', {}),
  alternative('hartmann', 'Lunar equilibrium after Hartmann (1984): 0.0224 D^-1.83 per square metre.', {}),
  mooreSchema,
  alternative('viper', "The design environment of NASA's VIPER rover, at the lunar south pole.", {}),
  piecewiseUniformSchema,
]);

const segments = (...rows: [number, number, number][]) =>
  rows.map(([start, coefficient, exponent]) => ({ start, coefficient, exponent }));

const MOORE = {
  rough_mare: powerLaws(segments([0, 0.1, 2], [100, 10, 3])),
  smooth_mare: powerLaws(
    segments([0, 0.1, 2], [40, power(10, 0.602), 3], [100, power(10, -2.038), 1.68], [200, 10, 3]),
  ),
  uplands: powerLaws(segments([0, 0.1, 2], [1000, 100, 3])),
  heavily_cratered: powerLaw(0.1, 2, 10_000),
};

/** VIPER-MSE-SPEC-001. Its two laws do not meet, and the drop between them becomes craters of exactly 80 m. */
const VIPER: SizeDistribution = {
  minM: 0,
  maxM: Number.POSITIVE_INFINITY,
  breaksM: [80],
  cumulative: (diameterM) =>
    diameterM <= 80 ? 0.029174 * power(diameterM, -1.92) : 0.156228 * power(diameterM, -2.389),
};

export function createDensity(config: DensityConfig): SizeDistribution {
  switch (config.type) {
    case 'production_surface':
      return productionSurface(config);
    case 'minimum':
      return least(
        config.distributions.map((member, index) => within(['distributions', index], () => createDensity(member))),
      );
    case 'trask':
    case 'hartmann':
      return powerLaw(EQUILIBRIA[config.type].coefficient, EQUILIBRIA[config.type].exponent);
    case 'moore':
      return MOORE[config.terrain];
    case 'viper':
      return VIPER;
    default:
      return createLaw(config);
  }
}

/** N(D) = N₁(T) P(D) / P(1 km) */
function productionSurface(config: Parsed<typeof surfaceSchema>): SizeDistribution {
  const { minM, maxM, rate } = PRODUCTIONS[config.production];
  const scale = (1e-6 * CHRONOLOGIES[config.chronology].count(config.age_gyr)) / rate(1000);
  return { minM, maxM, breaksM: [10], cumulative: (diameterM) => scale * rate(diameterM) };
}

function least(members: SizeDistribution[]): SizeDistribution {
  const minM = Math.max(...members.map((member) => member.minM));
  const maxM = Math.min(...members.map((member) => member.maxM));
  if (minM >= maxM) refuse('distributions', 'have no diameters in common');
  return {
    minM,
    maxM,
    breaksM: members.flatMap((member) => member.breaksM),
    cumulative: (diameterM) => Math.min(...members.map((member) => member.cumulative(diameterM))),
  };
}
