import { IS_ENABLED } from '../../../core/input/conditions.ts';
import {
  boolean,
  group,
  integer,
  nested,
  number,
  optional,
  type Parsed,
  preset,
  seed,
  when,
} from '../../../core/input/fields.ts';
import { drawnField } from '../../../layers/shared/drawn.ts';

const zoneSchema = group('Reflectance zone', {
  share: number({ default: 1, min: 0, max: 1 }, 'The chance that a crater has it.'),
  change: drawnField({}, 'What it does to reflectance when new: -0.1 is 10% less.'),
  coefficient: number({ default: 1, above: 0, unit: 'm' }, 'Its radius about a crater 1 m across.'),
  exponent: number({ default: 1, above: 0 }, "Its radius goes as the crater's diameter to this power."),
  scale: drawnField({}, 'Multiplies that radius.'),
  raggedness: number({ default: 0, min: 0, below: 1 }, 'The deepest bays in its edge, over its radius.'),
  finger_width_degrees: number({ default: 10, above: 0, unit: 'deg' }, 'About how far apart those bays are.'),
  feather: number({ default: 0.3, above: 0, max: 1 }, 'The width of its blurred edge, over its radius.'),
  retention_myr: optional(number({ above: 0, unit: 'Myr' }), 'It is gone at this age, if the crater is still bright.'),
});

const shadowSchema = group('Zone shadows', {
  enabled: boolean(false, 'Set to true to have them.'),
  ...when(IS_ENABLED, {
    jet_angle_degrees: number(
      { default: 3, above: 0, below: 90, unit: 'deg' },
      'How steeply the jet from the impact can sink once it has cleared a rise.',
    ),
    depth: number({ default: 0.5, above: 0, unit: 'm' }, 'Ground this far beneath the jet is wholly sheltered.'),
    azimuths: integer({ default: 720, min: 8, max: 8192 }, 'In how many directions the jet is followed.'),
    radial_samples: integer({ default: 400, min: 8, max: 8192 }, 'How many heights are read in each.'),
  }),
});

const CHURNED_MYR = 0.081;
const DISTAL = { scale: { kind: 'constant', a: 1 }, finger_width_degrees: 8, retention_myr: CHURNED_MYR };

export const zonesSchema = group('Reflectance zones', {
  enabled: boolean(false, 'Set to true to have them.'),
  ...when(IS_ENABLED, {
    max_diameter: number({ default: 50, above: 0, unit: 'm' }, 'Wider craters have none.'),
    mature_depth: number(
      { default: 1, min: 0, unit: 'm' },
      'A crater must dig deeper than this to have proximal_high.',
    ),
    excavation_ratio: number({ default: 0.1, above: 0 }, 'How deep a crater digs, over its diameter.'),
    proximal_high: preset(
      zoneSchema,
      {
        change: { kind: 'normal', a: 0.12, b: 0.09, min: 0.01, max: 0.5 },
        coefficient: 1.5,
        scale: { kind: 'log_normal', a: 1, b: 0.82, min: 0.4, max: 5 },
        raggedness: 0.3,
        finger_width_degrees: 25,
      },
      'The near, bright zone of unweathered soil. It lies over the other three.',
    ),
    proximal_low: preset(
      zoneSchema,
      {
        change: { kind: 'normal', a: -0.09, b: 0.04, min: -0.2, max: -0.01 },
        coefficient: 2.9,
        scale: { kind: 'log_normal', a: 1, b: 0.44, min: 0.5, max: 3 },
        raggedness: 0.3,
        finger_width_degrees: 20,
        retention_myr: CHURNED_MYR,
      },
      'The near, dark zone. It lies over the far ones.',
    ),
    distal_high: preset(
      zoneSchema,
      {
        ...DISTAL,
        share: 0.24,
        change: { kind: 'uniform', a: 0.01, b: 0.04 },
        coefficient: 0.52,
        exponent: 2.5,
        raggedness: 0.5,
        feather: 0.4,
      },
      'The far, bright zone.',
    ),
    distal_low: preset(
      zoneSchema,
      {
        ...DISTAL,
        share: 0.84,
        change: { kind: 'uniform', a: -0.06, b: -0.02 },
        coefficient: 5.03,
        exponent: 2,
        raggedness: 0.6,
        feather: 0.6,
      },
      'The far, dark zone. Of the two far ones, the smaller lies over the other.',
    ),
    shadows: nested(shadowSchema, {}, 'Gaps in the far zones, where the ground was sheltered by a rise.'),
    seed: seed(0, 'Picks the zones.'),
  }),
});

export type ZonesConfig = Parsed<typeof zonesSchema>;
export type ZoneConfig = Parsed<typeof zoneSchema>;
export type ShadowConfig = Parsed<typeof shadowSchema>;
