/** The fields that take a crater away from its plain round form. */
import { anyOf, condition, IS_ENABLED, is, isGiven, isOn } from '../../core/input/conditions.ts';
import {
  boolean,
  group,
  integer,
  number,
  oneOf,
  optional,
  type Parsed,
  seed,
  share,
  when,
} from '../../core/input/fields.ts';
import { falloffShape } from '../../terrain/fade.ts';
import { drawnField } from '../shared/drawn.ts';

export const hasDatum = (name: string) => condition(name, 'is other than none', (datum) => datum !== 'none');

export const irregularitySchema = group('Crater irregularity', {
  enabled: boolean(false, 'Turns it on.'),
  ...when(IS_ENABLED, {
    seed: seed(0, "Picks the outlines, together with each crater's id."),
    min_diameter: number({ default: 0, min: 0, unit: 'm' }, 'Narrower craters stay round.'),
    max_diameter: optional(number({ min: 0, unit: 'm' }), 'So do wider ones.'),
    min_age_gyr: number({ default: 0, min: 0, unit: 'Gyr' }, 'Younger craters stay round.'),
    max_age_gyr: optional(number({ min: 0, unit: 'Gyr' }), 'So do older ones.'),
    manual: boolean(false, 'Whether it applies to manual craters as well.'),
    rough_share: share(1, 'The chance that a rim is wavy.'),
    model: oneOf(
      {
        power_law: 'Harmonics that weaken as a power of their number, set by the fields below.',
        du_2024: 'Spectra measured on fresh lunar craters (Du et al. 2024), which depend on the diameter.',
      },
      'power_law',
      'Where the waves come from.',
    ),
    ...when(is('model', 'du_2024'), {
      scatter: boolean(true, 'For du_2024: whether spectra differ from crater to crater as the measured ones do.'),
      max_deviation: number(
        { default: 0.3, above: 0, max: 0.5 },
        'For du_2024: no rim strays more radii than this from round.',
      ),
    }),
    ...when(is('model', 'power_law'), {
      roughness: drawnField({ kind: 'uniform', a: 0.01, b: 0.03 }, "For power_law: the waves' RMS height, in radii."),
      spectral_slope: drawnField(
        { kind: 'constant', a: 1.5 },
        'For power_law: harmonic k goes as k to minus this power.',
      ),
      min_harmonic: integer({ default: 2, min: 1, max: 64 }, 'For power_law: the fewest waves around a rim.'),
      max_harmonic: integer({ default: 12, min: 1, max: 64 }, 'For power_law: the most.'),
    }),
    elongated_share: share(0.054, 'The chance that a crater is an ellipse of the same area (Bottke et al. 2000).'),
    ellipticity: drawnField({ kind: 'uniform', a: 1.1, b: 1.5 }, 'Its length over its width, from 1 up.'),
    heading: optional(
      number({ unit: 'rad' }),
      'The way that it points, counter-clockwise from east. Left out, any way.',
    ),
    ...when(isGiven('heading'), {
      heading_spread: number(
        { default: 0, min: 0, unit: 'rad' },
        'How far to either side of the heading it may point.',
      ),
    }),
    marks_share: share(0, 'The chance that a wall is fluted with ridges and grooves.'),
    ...when(isOn('marks_share'), {
      marks_amplitude: drawnField(
        { kind: 'uniform', a: 0, b: 0.005 },
        'How far they move the wall in and out, in radii. Below marks_fade_radii over 3.75.',
      ),
      marks_knots: integer(
        { default: 45, min: 3, max: 1024 },
        'How many separate movements there are around the wall.',
      ),
      marks_inner_radii: number({ default: 0.3, above: 0, below: 1 }, 'The marks are whole from this distance.'),
      marks_outer_radii: number({ default: 0.9, above: 0, below: 1 }, 'And as far as this one.'),
      marks_fade_radii: number(
        { default: 0.1, above: 0, max: 0.5 },
        'They die away over this much more at each end, which must fit between the centre and the rim.',
      ),
    }),
  }),
});

export const rimSmoothingSchema = group('Rim smoothing', {
  sigma_radii: number({ default: 0, min: 0 }, "The standard deviation of a blur along the crater's radius. 0 is none."),
  ...when(isOn('sigma_radii'), {
    inner_radii: number({ default: 0.8, min: 0, below: 1 }, 'The blur starts to count at this distance.'),
    outer_radii: number({ default: 1.2, above: 1 }, 'And ends at this one.'),
    shape: falloffShape('smootherstep', 'How it grows from either end toward the rim.'),
    strength: share(1, 'How much it counts at the rim itself.'),
  }),
});

const HAS_BUMPS = anyOf(isOn('amplitude'), isOn('rim_amplitude'));

export const noiseSchema = group('Crater noise', {
  amplitude: number({ default: 0, min: 0 }, 'The height of bumps all over a crater and its ejecta, over its diameter.'),
  ...when(isOn('amplitude'), {
    wavelength_radii: number({ default: 0.5, above: 0 }, 'The width of the broadest of them.'),
  }),
  ...when(HAS_BUMPS, {
    octaves: integer({ default: 4, min: 1, max: 12 }, 'How many sizes of bump there are, here and on the rim.'),
    gain: number({ default: 0.5, above: 0 }, "Each size's height, over that of the size twice as wide."),
  }),
  rim_amplitude: number({ default: 0, min: 0 }, 'The height of further bumps along the rim, over the diameter.'),
  ...when(isOn('rim_amplitude'), {
    rim_wavelength_radii: number({ default: 0.1, above: 0 }, 'The width of the broadest of those.'),
    rim_inner_radii: number({ default: 0.8, min: 0, below: 1 }, 'They begin at this distance.'),
    rim_outer_radii: number({ default: 1.2, above: 1 }, 'And end at this one.'),
  }),
  ...when(HAS_BUMPS, { seed: seed(0, 'Picks the bumps.') }),
});

export const textureSchema = group('Crater texture', {
  wall_streaks: number({ default: 0, min: 0 }, "The depth of gullies in a young crater's wall, over its diameter."),
  ...when(isOn('wall_streaks'), { wall_streak_width_radii: number({ default: 0.15, above: 0 }, 'How wide they are.') }),
  ejecta: number(
    { default: 0, min: 0 },
    "The height of hummocks and ridges in a young crater's ejecta, over its thickness.",
  ),
  ...when(isOn('ejecta'), {
    ejecta_lineation_radii: number({ default: 0.15, above: 0 }, 'How wide those are where they leave the rim.'),
  }),
  ...when(hasDatum('../datum'), {
    mantling: share(0, 'How much older relief the ejecta hide at the rim; less as they thin.'),
  }),
  ...when(anyOf(isOn('ejecta'), isOn('mantling')), {
    ejecta_reach_radii: number({ default: 3, above: 1 }, 'Where hummocks and mantling end.'),
  }),
  ...when(anyOf(isOn('wall_streaks'), isOn('ejecta')), {
    min_freshness: number(
      { default: 0.5, min: 0, below: 1 },
      'A crater with only this share of its depth left has lost its gullies and hummocks.',
    ),
    seed: seed(0, 'Picks the gullies and hummocks.'),
  }),
});

export const slopeSchema = group('Craters on slopes', {
  enabled: boolean(false, 'Turns on the offset floor and the low rim. It takes the plane datum.'),
  ...when(IS_ENABLED, {
    seed: seed(0, "Picks each floor's offset."),
    floor_offset: drawnField(
      { kind: 'uniform', a: 0.045, b: 0.194 },
      'How far downhill the floor lies, in diameters (Plescia et al. 2019). From 0 to below 0.23.',
    ),
    upslope_rim: share(0, 'How much of the rim is left on the uphill side.'),
    full_slope: number({ default: Math.PI / 36, above: 0, unit: 'rad' }, 'Gentler ground has less of both effects.'),
  }),
  ...when(is('../../degradation.type', 'freshness', 'diffusion'), {
    critical_gradient: optional(
      number({ above: 0 }),
      'Makes craters wear faster as the rise over run nears this (Roering et al. 1999), even if enabled is false.',
    ),
  }),
  ...when(isGiven('critical_gradient'), {
    max_wear_rate: number({ default: 10, min: 1 }, 'They wear at most this many times as fast as on the level.'),
  }),
});

export type IrregularityConfig = Parsed<typeof irregularitySchema>;
export type SlopeConfig = Parsed<typeof slopeSchema>;
