import { anyOf, is, isGiven, isOn } from '../../core/input/conditions.ts';
import {
  boolean,
  group,
  integer,
  list,
  nested,
  number,
  oneOf,
  optional,
  type Parsed,
  seed,
  type Values,
  when,
} from '../../core/input/fields.ts';
import { fadeField, falloffShape } from '../../terrain/fade.ts';
import { belowSourceField } from '../shared/below-source.ts';
import { densityMapSchema } from '../shared/density-map.ts';
import { scalarFieldSchema } from '../shared/scalar-field.ts';
import { manualFileField, manualSchema } from '../sizes/manual.ts';
import { agesSchema } from './ages.ts';
import { degradationSchema } from './degradation.ts';
import { densitySchema } from './density.ts';
import { morphometryField } from './morphometry.ts';
import { profileSchema } from './profiles.ts';
import {
  hasDatum,
  irregularitySchema,
  noiseSchema,
  rimSmoothingSchema,
  slopeSchema,
  textureSchema,
} from './shaping.ts';

const spacingSchema = group('Crater spacing', {
  ...when(isOn('separation'), {
    diameter_ratio: number(
      { default: 1.5, min: 1 },
      'Two craters are alike if the larger is at most this many times the smaller.',
    ),
  }),
  separation: number(
    { default: 0, min: 0 },
    "How near two alike craters' centres may be, in diameters of the larger. 0 is no limit.",
  ),
});

const blendSchema = group('Crater blend', {
  start_radii: number({ default: 0.8, min: 0 }, 'Within this distance, older relief is replaced in full.'),
  end_radii: number({ default: 1.2, above: 0 }, 'Beyond this one, it is left as it was.'),
  shape: falloffShape('smootherstep', 'How the one gives way to the other.'),
});

const applySchema = group('Crater cutting', {
  ...when(hasDatum('datum'), {
    order: oneOf(
      {
        oldest_first: 'As in nature: young craters cut into old ones.',
        largest_first: 'Small craters cut into large ones.',
      },
      'oldest_first',
      'Which of two overlapping craters is cut first.',
    ),
  }),
  fade: fadeField('How craters too small for the spacing drop out.'),
  datum: oneOf(
    {
      none: 'Profiles are simply added to the ground.',
      plane: 'The plane that best fits the ground, so a crater on a slope tilts with it.',
      mean_height: 'Level, at the mean height of the ground.',
      centre_height: 'Level, at the height of the ground at the centre.',
    },
    'none',
    'The surface that replaces older relief inside a crater, before its profile is added.',
  ),
  ...when(anyOf(is('datum', 'plane', 'mean_height'), isGiven('slope.critical_gradient')), {
    datum_fit_radii: number({ default: 1, above: 0 }, 'How far from the centre the ground is read for the datum.'),
  }),
  ...when(hasDatum('datum'), {
    interior_replacement: number({ default: 1, min: 0, max: 1 }, 'How much of the older relief the datum replaces.'),
    blend: nested(blendSchema, {}, 'Where that replacement ends.'),
  }),
  irregularity: nested(irregularitySchema, {}, 'Wavy rims, ellipses and fluted walls.'),
  rim_smoothing: nested(rimSmoothingSchema, {}, 'Rounds the crest.'),
  noise: nested(noiseSchema, {}, 'Bumps that scale with each crater.'),
  texture: nested(textureSchema, {}, 'Gullies, hummocky ejecta, and the burial of older relief.'),
  slope: nested(slopeSchema, {}, 'What sloping ground does to a crater.'),
});

export const craterFields = {
  morphometry: morphometryField("Which body's measurements give a fresh crater its depth and rim."),
  generate: boolean(true, 'Set to false for the manual craters alone.'),
  ...when(is('generate', true), {
    seed: seed(1, 'Picks the craters.'),
    density: nested(densitySchema, { type: 'power_law' }, 'How many there are of each size.'),
  }),
  ages: nested(agesSchema, { type: 'uniform' }, 'How old they are. Changing this moves none of them.'),
  ...when(is('generate', true), {
    min_diameter: number(
      { default: 4, above: 0, unit: 'm' },
      'No generated crater is narrower. This sets most of the cost.',
    ),
    max_diameter: number({ default: 250, above: 0, unit: 'm' }, 'No generated crater is this wide.'),
    spacing: nested(
      spacingSchema,
      {},
      'Drops the older of two alike craters that lie too close, and so thins the field.',
    ),
    max_craters: integer(
      { default: 0, min: 0 },
      "Keeps only this many generated craters in each output's extent, the largest ones. 0 keeps all.",
    ),
  }),
  manual: list(manualSchema, { default: [] }, 'Craters at given places. They are never dropped.'),
  profile: nested(profileSchema, { type: 'martin_parkes_dunstan' }, 'The cross-section of a fresh crater.'),
  degradation: nested(degradationSchema, { type: 'freshness' }, 'What age does to it.'),
  apply: nested(applySchema, {}, 'How craters meet the ground and each other.'),
  ...when(is('generate', true), {
    below_source: belowSourceField,
    density_map: optional(densityMapSchema, 'Makes craters of all sizes more or less common from place to place.'),
    completeness: optional(
      scalarFieldSchema,
      'The diameter, in metres, from which the manual craters are all that there are. None so wide is generated there.',
    ),
  }),
  manual_file: manualFileField,
  ...when(anyOf(isGiven('manual'), isGiven('manual_file')), {
    dig_manual: oneOf(
      {
        where_missing: 'One that the base already shows is left as the base has it.',
        always: 'All are dug, whatever the base shows.',
        never: 'None is dug. They are still listed, and still throw boulders, secondaries and rays.',
      },
      'where_missing',
      'Which manual craters change the heights.',
    ),
  }),
};

export type CraterConfig = Values<typeof craterFields>;
export type ApplyConfig = Parsed<typeof applySchema>;
