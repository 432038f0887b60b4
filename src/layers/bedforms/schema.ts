import { isGiven, isOn } from '../../core/input/conditions.ts';
import { number, seed, type Values, when } from '../../core/input/fields.ts';
import { fadeField } from '../../terrain/fade.ts';
import { exposureField, exposureSpacingField } from '../shared/exposure.ts';
import { windField } from '../shared/wind.ts';

export const bedformFields = {
  ...when(isOn('cover'), {
    wavelength: number(
      { default: 1, above: 0, unit: 'm' },
      'Distance between crests. Each patch differs from it by up to a fifth.',
    ),
    height: number(
      { default: 0.1, min: 0, unit: 'm' },
      'Of a crest above its trough. Patches with wider crests are higher in proportion.',
    ),
    wind_azimuth: windField('Crests run across it.'),
    azimuth_spread: number(
      { default: 0, min: 0, unit: 'rad' },
      "Each patch's wind is turned by up to this much, either way.",
    ),
    lee_fraction: number(
      { default: 0.5, above: 0, below: 1 },
      'The downwind face, as a share of the wavelength. Below 0.5 it is the steeper one.',
    ),
    sinuosity: number({ default: 0.5, min: 0 }, 'How much crests bend, in wavelengths. Crests that bend also fork.'),
  }),
  cover: number(
    { default: 0, min: 0, max: 0.9 },
    'How much of the ground the patches take. At the default there are none.',
  ),
  ...when(isOn('cover'), {
    field_size: number({ default: 100, above: 0, unit: 'm' }, 'Average width of a patch.'),
    seed: seed(1, 'Picks the patches and their crests.'),
    exposure: exposureField('Drops patches that are centred on bare rock, so that sand keeps to the lows.'),
    ...when(isGiven('exposure'), { exposure_spacing: exposureSpacingField() }),
    fade: fadeField('How crests too close together for the spacing drop out.'),
  }),
};

export type BedformConfig = Values<typeof bedformFields>;
