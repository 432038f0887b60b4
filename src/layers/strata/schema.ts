import { isOn } from '../../core/input/conditions.ts';
import { number, seed, type Values, when } from '../../core/input/fields.ts';
import { fadeField } from '../../terrain/fade.ts';
import { anchorFields } from '../shared/anchor.ts';
import { RIGHT_ANGLE } from '../shared/wind.ts';

export const strataFields = {
  bed_thickness: number({ default: 2, above: 0, unit: 'm' }, 'Average vertical distance from one bed to the next.'),
  thickness_variation: number(
    { default: 0.4, min: 0, below: 1 },
    'Beds are thinner or thicker than the average by up to this share.',
  ),
  dip: number({ default: 0, min: 0, below: RIGHT_ANGLE, unit: 'rad' }, 'Tilt of the beds.'),
  ...when(isOn('dip'), {
    dip_azimuth: number({ default: 0, unit: 'rad' }, 'Where they tilt down to, anticlockwise from east.'),
  }),
  sharpness: number({ default: 4, min: 1 }, "How many times steeper than the original slope a hard bed's cliff is."),
  strength: number({ default: 1, min: 0, max: 1 }, 'Blends from the original slope, at 0, to full steps.'),
  cliff_share: number({ default: 0.3, above: 0, max: 1 }, 'The upper share of each hard bed that shows as bedrock.'),
  seed: seed(1, 'Picks the thickness and hardness of each bed.'),
  ...anchorFields('the beds are'),
  hard_share: number({ default: 1, min: 0, max: 1 }, 'The chance that a bed is hard. Soft beds show no bedrock.'),
  ...when(isOn('hard_share', 1), { soft_sharpness: number({ default: 1, min: 1 }, 'As sharpness, for soft beds.') }),
  fade: fadeField('How beds drop out where a slope shows them too close together for the spacing.'),
};

export type StrataConfig = Values<typeof strataFields>;
