import { anyOf, is, isGiven } from '../../core/input/conditions.ts';
import { refuse } from '../../core/input/errors.ts';
import {
  alternative,
  choice,
  group,
  nested,
  number,
  oneOf,
  optional,
  type Parsed,
  when,
} from '../../core/input/fields.ts';
import { power } from '../../core/math/power.ts';
import type { AgesConfig } from './ages.ts';
import type { Morphometry } from './morphometry.ts';

const powerLawSchema = group('Diffusivity law', {
  coefficient: number({ default: 1, above: 0, unit: 'm^2/Myr' }, 'The diffusivity for a crater 1 km wide.'),
  exponent: number({ default: 0 }, 'The power of the diameter that diffusivity goes as.'),
  min_diameter: number({ default: 0, min: 0, unit: 'm' }, 'Smaller craters wear with the diffusivity of this size.'),
});

const CAN_BE_OLD = anyOf(
  is('../ages.type', 'uniform', 'steady_state'),
  isGiven('../manual'),
  isGiven('../manual_file'),
);

const diffusionSchema = alternative('diffusion', 'Soil creeps downhill, rounding the rim and filling the bowl.', {
  ...when(CAN_BE_OLD, {
    diffusivity: oneOf(
      {
        matched: "The Fassett et al. (2022) law for the ages' equilibrium; Hartmann's unless that is Trask's.",
        fassett_2022_hartmann: '3.6 m²/Myr at 1 km, with an exponent of 0.87.',
        fassett_2022_trask: '3.1 m²/Myr at 1 km, with an exponent of 1.05.',
        fassett_thomson_2014:
          '5.5 m²/Myr at any size. It was fitted to craters of kilometres, and soon erases small ones.',
        fassett_thomson_2014_calibration:
          "That paper's curve of total diffusion against age, for craters of kilometres.",
        power_law: 'Your own law, and the only choice for Mars.',
      },
      'matched',
      'How fast the soil moves.',
    ),
  }),
  ...when(is('diffusivity', 'power_law'), { power_law: nested(powerLawSchema, {}, 'Your own law.') }),
  reach_radii: number({ default: 3 }, 'How far out a worn crater may spread. It must hold the whole fresh profile.'),
});

export const degradationSchema = choice('Crater degradation', [
  alternative('freshness', 'Depth and rim shrink in step with age, until the end of the lifetime.', {
    ...when(CAN_BE_OLD, {
      cutoff_depth_ratio: number({ default: 0.04, above: 0, below: 0.1 }, 'The depth over diameter that is then left.'),
    }),
  }),
  alternative('none', 'Craters do not wear.', {
    depth_ratio: optional(number({ above: 0 }), "One depth over diameter for all, in place of the morphometry's."),
  }),
  diffusionSchema,
]);

export type DegradationConfig = Parsed<typeof degradationSchema>;
export type DiffusionConfig = Parsed<typeof diffusionSchema>;

const PUBLISHED_LAWS = {
  fassett_2022_hartmann: { coefficient: 3.6, exponent: 0.87, min_diameter: 5 },
  fassett_2022_trask: { coefficient: 3.1, exponent: 1.05, min_diameter: 5 },
  fassett_thomson_2014: { coefficient: 5.5, exponent: 0, min_diameter: 0 },
};

const MYR_PER_GYR = 1000;

/** κt, in m², for a crater's diameter and age. */
export function createDiffusionAge(config: DiffusionConfig, ages: AgesConfig, isMars: boolean) {
  const isTrask = ages.type === 'steady_state' && ages.equilibrium === 'trask';
  const matched = isTrask ? 'fassett_2022_trask' : 'fassett_2022_hartmann';
  const name = config.diffusivity === 'matched' ? matched : config.diffusivity;
  if (isMars && name !== 'power_law') {
    refuse('diffusivity', `"${config.diffusivity}" is fitted to the Moon; with the mars morphometry use "power_law"`);
  }
  if (name === 'fassett_thomson_2014_calibration') {
    // Fassett and Thomson (2014), eq. 6.
    return (_diameterM: number, t: number) =>
      Math.max(0, ((((435.83 * t - 3621.2) * t + 11204) * t - 16811) * t + 17546) * t);
  }
  const { coefficient, exponent, min_diameter } = name === 'power_law' ? config.power_law : PUBLISHED_LAWS[name];
  return (diameterM: number, ageGyr: number) =>
    coefficient * power(Math.max(diameterM, min_diameter) / 1000, exponent) * MYR_PER_GYR * ageGyr;
}

/**
 * How long diffusion takes to wear a crater to a depth of 0.04 D, past which it is no longer counted (Fassett et al.
 * 2022), up to `mostGyr`. That is at τ = κt/D² ≈ 0.46 H₀/D − 0.021, a line through the solutions for fresh depths H₀ from
 * 0.10 D to 0.21 D.
 */
export function createSurvival(
  diffusionAgeM2: (diameterM: number, ageGyr: number) => number,
  morphometry: Morphometry,
) {
  return (diameterM: number, mostGyr: number): number => {
    const depthRatio = Math.max(0.1, morphometry.depthM(diameterM) / diameterM);
    const wornM2 = (0.46 * depthRatio - 0.021) * diameterM ** 2;
    let ageGyr = mostGyr;
    // One step is exact for a steady diffusivity; the rest are for the calibration's curve.
    for (let step = 0; step < 3; step++)
      ageGyr = Math.min(mostGyr, (ageGyr * wornM2) / diffusionAgeM2(diameterM, ageGyr)) || 0;
    return ageGyr;
  };
}
