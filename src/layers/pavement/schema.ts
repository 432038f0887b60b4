import { isGiven, isOn } from '../../core/input/conditions.ts';
import { boolean, integer, number, seed, type Values, when } from '../../core/input/fields.ts';
import { fadeField } from '../../terrain/fade.ts';
import { anchorFields } from '../shared/anchor.ts';
import { exposureField, exposureSpacingField } from '../shared/exposure.ts';
import { RIGHT_ANGLE } from '../shared/wind.ts';

export const pavementFields = {
  plate_size: number({ default: 1, above: 0, unit: 'm' }, 'Side of a square with the area of an average plate.'),
  jitter: number({ default: 1, min: 0, max: 1 }, 'From 0 for square plates to 1 for irregular polygons.'),
  warp: number({ default: 0.15, min: 0 }, 'How crooked and uneven the cracks are, as a share of the plate size.'),
  crack_width: number({ default: 0.05, above: 0, unit: 'm' }, 'The gap between two plates.'),
  crack_depth: number({ default: 0.05, min: 0, unit: 'm' }, 'How deep a crack is, or how high if raised.'),
  raised: boolean(false, 'Turns the cracks into ridges, like mineral veins that outlast the rock.'),
  edge_rounding: number(
    { default: 0.02, min: 0, unit: 'm' },
    "How far a plate's edge is worn back on each side of a crack.",
  ),
  max_tilt: number({ default: 0.05, min: 0, below: RIGHT_ANGLE, unit: 'rad' }, 'Each plate leans by up to this angle.'),
  max_step: number({ default: 0.03, min: 0, unit: 'm' }, 'Each plate is lifted or sunk by up to this much.'),
  octaves: integer(
    { default: 1, min: 1, max: 8 },
    'Generations of cracks. Each breaks up the plates of the one before.',
  ),
  ...when(isOn('octaves', 1), {
    lacunarity: number({ default: 2, above: 1 }, "How many times smaller each generation's plates are."),
    gain: number(
      { default: 0.5, above: 0, max: 1 },
      'Scales the cracks, tilts and steps from one generation to the next.',
    ),
  }),
  seed: seed(1, 'Picks the pattern.'),
  exposure: exposureField('Keeps the plates to bare ground. Without it they are everywhere.'),
  ...when(isGiven('exposure'), { exposure_spacing: exposureSpacingField() }),
  ...anchorFields('the plates are'),
  fade: fadeField('How plates, and separately their cracks, drop out when too fine for the spacing.'),
};

export type PavementConfig = Values<typeof pavementFields>;
