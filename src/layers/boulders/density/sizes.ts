/** How many boulders there are of each size. */

import { alternative, choice, oneOf, type Parsed } from '../../../core/input/fields.ts';
import { power } from '../../../core/math/power.ts';
import type { SizeDistribution } from '../../../terrain/features/sizes.ts';
import {
  createLaw,
  logLogCurve,
  piecewisePowerLawSchema,
  piecewiseUniformSchema,
  powerLaw,
  powerLawSchema,
  tabulatedSchema,
} from '../../sizes/laws.ts';
import type { GolombekRapp } from './golombek-rapp.ts';

const curve = oneOf(
  { minimum: 'The least blocky ground.', nominal: 'Typical ground.', maximum: 'The most blocky ground.' },
  'nominal',
  'Which of the three published curves.',
);

export const sizesSchema = choice('Boulder sizes', [
  alternative('golombek_rapp', 'Golombek and Rapp (1997): rocks at least D wide cover k exp(-qD) of the ground.', {}),
  alternative('sp8023_intercrater', 'Lunar blocks away from craters, from figure 7 of NASA SP-8023.', { curve }),
  alternative('sp8023_crater', 'Lunar blocks around blocky craters, from its figure 9. It starts near 1 m.', { curve }),
  alternative('synthterrain', "The power laws of NASA Ames's synthterrain.", {
    model: oneOf(
      {
        intercrater: 'Few blocks: N(D) = 0.0001 D^-1.75457.',
        haworth: 'Many, as at Haworth crater: N(D) = 0.002 D^-2.6607.',
        viper_specification: 'What the VIPER rover was designed for: N(D) = 0.0003 D^-2.482.',
      },
      'intercrater',
      'Which law, per square metre with D in metres.',
    ),
  }),
  powerLawSchema,
  piecewisePowerLawSchema,
  tabulatedSchema,
  piecewiseUniformSchema,
]);

export type SizesConfig = Parsed<typeof sizesSchema>;

/** NASA SP-8023 (1969), as pairs of log10 D in metres and log10 N per square metre. */
const FINE_END = [-4.5, 7.885, -3.839, 6.154, -3.194, 4.416, -2.749, 3.304];
// biome-ignore format: a table
const SP8023 = {
  sp8023_intercrater: {
    minimum: [...FINE_END, -2.293, 2.136, -1.844, 1.078, -1.409, -0.044, -0.973, -1.174, -0.286, -2.825,
      -0.057, -3.397, 0.154, -3.874, 0.358, -4.447, 0.563, -5.052, 0.768, -5.522],
    nominal: [...FINE_END, -2.293, 2.136, -1.844, 1.22, -1.409, 0.287, -0.973, -0.615, -0.744, -1.063,
      -0.515, -1.515, -0.286, -1.933, -0.057, -2.455, 0.154, -3.184, 0.358, -3.769, 0.563, -4.481, 0.768, -5.196],
    maximum: [...FINE_END, -2.293, 2.489, -1.844, 1.713, -1.409, 0.951, -0.973, 0.164, -0.744, -0.23,
      -0.515, -0.819, -0.286, -1.489, -0.057, -2.153, 0.358, -3.469, 0.768, -4.777, 0.973, -5.426],
  },
  sp8023_crater: {
    minimum: [-0.071, -2.606, 0.063, -3.05, 0.197, -3.547, 0.33, -3.998, 0.463, -4.497, 0.597, -4.968,
      0.73, -5.422, 0.863, -5.889],
    nominal: [-0.071, -2.282, 0.063, -2.574, 0.197, -2.887, 0.33, -3.239, 0.463, -3.603, 0.597, -4.028,
      0.73, -4.436, 0.863, -4.841, 0.997, -5.19, 1.125, -5.572, 1.254, -5.935],
    maximum: [0.152, -2.022, 0.286, -2.299, 0.419, -2.608, 0.552, -2.927, 0.686, -3.271, 0.819, -3.651,
      0.952, -4.093, 1.082, -4.608, 1.211, -5.17, 1.339, -5.748, 1.382, -5.94],
  },
};

const SYNTHTERRAIN = {
  intercrater: [0.0001, 1.75457],
  haworth: [0.002, 2.6607],
  viper_specification: [0.0003, 2.482],
} as const;

/** That model's constants are fields of the layer, so `golombekRapp` comes ready made. */
export function createSizes(config: SizesConfig, golombekRapp: GolombekRapp): SizeDistribution {
  switch (config.type) {
    case 'golombek_rapp':
      return golombekRapp;
    case 'sp8023_intercrater':
    case 'sp8023_crater': {
      const values = SP8023[config.type][config.curve].map((logarithm) => power(10, logarithm));
      return logLogCurve(
        values.filter((_, index) => index % 2 === 0),
        values.filter((_, index) => index % 2 === 1),
      );
    }
    case 'synthterrain': {
      const [coefficient, exponent] = SYNTHTERRAIN[config.model];
      return powerLaw(coefficient, exponent);
    }
    default:
      return createLaw(config);
  }
}
