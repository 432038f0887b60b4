import { IS_ENABLED, isOn } from '../../core/input/conditions.ts';
import {
  boolean,
  group,
  nested,
  number,
  optional,
  type Parsed,
  seed,
  type Values,
  when,
} from '../../core/input/fields.ts';
import { morphometryField } from '../craters/morphometry.ts';
import { drawnField } from '../shared/drawn.ts';
import { rayLayoutSchema } from '../shared/rays.ts';

const raysSchema = group('Secondary rays', {
  enabled: boolean(false, 'Turns it on.'),
  ...when(IS_ENABLED, {
    layout: nested(
      rayLayoutSchema,
      {},
      "Where the rays run. Give the albedo's rays the same, and they lie over the chains.",
    ),
    share: number(
      { default: 0.7, min: 0, max: 1 },
      'How many of the secondaries lie in rays. The others lie anywhere.',
    ),
    min_half_angle_degrees: number(
      { default: 2, above: 0, below: 90, unit: 'deg' },
      'Far out, a ray widens so as to cover this angle on each side, as seen from the primary.',
    ),
    clustering: number({ default: 0.8, min: 0, max: 1 }, "How many of a ray's secondaries lie in clumps."),
    cluster_spacing: number(
      { default: 0.15, above: 0 },
      'The gap from one clump to the next: 0.15 is about 15% farther out.',
    ),
  }),
});

const shapesSchema = group('Secondary shapes', {
  elongated_share: number(
    { default: 0, min: 0, max: 1 },
    'The chance that one is an ellipse that points at its primary.',
  ),
  ...when(isOn('elongated_share'), {
    ellipticity: drawnField(
      { kind: 'uniform', a: 1.2, b: 1.8 },
      'Its length over its width, from 1 up, where secondaries begin. They grow round toward the outer range.',
    ),
  }),
});

export const secondaryFields = {
  seed: seed(0, 'Picks the secondaries.'),
  onset_count: optional(
    number({ above: 0 }),
    'Must be given. Where secondaries begin, how many of the counted size and up lie on ground as large as their primary.',
  ),
  count_fraction: number({ default: 0.01, above: 0 }, "That counted size, over the primary's diameter."),
  size_slope: number({ default: 4, above: 0 }, 'The number at least d wide goes as d to minus this power.'),
  min_diameter: number({ default: 1, above: 0, unit: 'm' }, 'No secondary is narrower. This sets most of the cost.'),
  max_diameter: optional(number({ above: 0, unit: 'm' }), 'None is this wide, nor wider than its primary can throw.'),
  outer_range: optional(
    number({ above: 0 }),
    "Where they end, in diameters from the primary's centre. Left out, with the longer rays of Elliott et al. (2018).",
  ),
  min_primary_diameter: number({ default: 0, min: 0, unit: 'm' }, 'Narrower craters throw none.'),
  max_primary_diameter: optional(number({ min: 0, unit: 'm' }), 'Nor do wider ones.'),
  min_age_gyr: number({ default: 0, min: 0, unit: 'Gyr' }, 'Younger craters throw none.'),
  max_age_gyr: optional(number({ min: 0, unit: 'Gyr' }), 'Nor do older ones.'),
  manual: boolean(true, 'Whether manual craters throw any.'),
  cell_size_factor: number(
    { default: 16, above: 0 },
    'The side of the cells that they are drawn in, over their diameter. It changes which are drawn, but no statistic.',
  ),
  rays: nested(raysSchema, {}, 'Gathers them into chains and clusters, and leaves their number as it is.'),
  shapes: nested(shapesSchema, {}, 'Makes some of them oval.'),
  depth_ratio: number(
    { default: 0.11, above: 0 },
    'Their depth over their diameter, at any age (Pike and Wilhelms 1978).',
  ),
  morphometry: morphometryField("Which body's measurements give them their rims."),
};

export type SecondaryConfig = Values<typeof secondaryFields>;
export type RaysConfig = Parsed<typeof raysSchema>;
