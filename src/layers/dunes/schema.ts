import { anyOf, is, isOn } from '../../core/input/conditions.ts';
import { group, nested, number, oneOf, seed, share, type Values, when } from '../../core/input/fields.ts';
import { fadeField } from '../../terrain/fade.ts';
import { anchorFields } from '../shared/anchor.ts';
import { ANGLE_OF_REPOSE, RIGHT_ANGLE, windField } from '../shared/wind.ts';

const slope = (value: number, description: string) =>
  number({ default: value, above: 0, below: RIGHT_ANGLE, unit: 'rad' }, description);
const length = (value: number, description: string) => number({ default: value, above: 0, unit: 'm' }, description);

const rippleSchema = group('Ripples', {
  ...when(isOn('height'), {
    wavelength: number(
      { default: 0, min: 0, unit: 'm' },
      'Distance between crests on level sand. At 0 there are none.',
    ),
  }),
  ...when(isOn('wavelength'), {
    height: number({ default: 0, min: 0, unit: 'm' }, 'Of the tallest crests above their troughs, on level sand.'),
    ...when(isOn('height'), {
      lee_fraction: number(
        { default: 0.5, above: 0, below: 1 },
        'The downwind face, as a share of the wavelength. Below 0.5 it is the steeper one.',
      ),
      sinuosity: number({ default: 0.3, min: 0 }, 'How much crests bend, in wavelengths.'),
      slope_coupling: number(
        { default: 1, min: 0 },
        "How much crests swing round a dune's flanks and crowd on its lee. At 0 they ignore it.",
      ),
    }),
    interdune_cover: share(0, 'How much rippled sand lies between the dunes.'),
    ...when(isOn('height'), {
      defect_density: number(
        { default: 0, min: 0, unit: '1/m' },
        'Pairs of forks for each metre of crest: about 0.1 for large Martian ripples. At most 4 a wavelength.',
      ),
      flank_straightening: share(0, 'How much of their bending crests lose on slopes that do not face the wind.'),
      fade: fadeField('How ripples too close together for the spacing drop out.'),
    }),
  }),
});

const grainflowSchema = group('Grainflows', {
  cover: share(0, 'How thickly they lie: at 1, one for every area of the longest flow by the widest.'),
  ...when(isOn('cover'), {
    min_scarp_width: length(0.5, 'Least width of the scar that a flow leaves.'),
    max_scarp_width: length(0.5, 'Its greatest width.'),
    min_scarp_length: length(1, 'Its least length, down the slope.'),
    max_scarp_length: length(1, 'Its greatest length.'),
    min_lobe_width: length(0.5, 'Least width of the tongue of sand below the scar.'),
    max_lobe_width: length(0.5, 'Its greatest width.'),
    min_lobe_length: length(3, 'Its least length.'),
    max_lobe_length: length(3, 'Its greatest length.'),
    thickness: number({ default: 0.015, min: 0, unit: 'm' }, 'How far the scar sinks and the tongue stands out.'),
    fade: fadeField('How flows drop out when min_lobe_width is too fine for the spacing.'),
  }),
});

const IS_MOUND = is('shape', 'barchan', 'dome');

export const duneFields = {
  shape: oneOf(
    {
      barchan: 'Separate crescents, with horns that point downwind.',
      dome: 'Separate smooth mounds.',
      transverse: 'Ridges across the wind, steep on the downwind side.',
      barchanoid: 'Ridges across the wind, made of crescents joined at their horns.',
      linear: 'Sharp ridges along the wind, alike on both sides.',
    },
    'barchan',
    'The first two are sized by width and spacing; the three kinds of ridge by height and wavelength.',
  ),
  wind_azimuth: windField('Slip faces look that way.'),
  ...when(IS_MOUND, {
    azimuth_spread: number(
      { default: 0, min: 0, unit: 'rad' },
      'Each barchan or dome is turned by up to this much, either way.',
    ),
  }),
  ...when(
    anyOf(is('shape', 'barchan', 'transverse', 'barchanoid'), isOn('ripples.wavelength'), isOn('grainflows.cover')),
    { slip_face_angle: slope(ANGLE_OF_REPOSE, 'Steepness of the downwind face, where sand avalanches.') },
  ),
  ...when(anyOf(is('shape', 'barchan', 'transverse', 'barchanoid'), isOn('ripples.flank_straightening')), {
    stoss_slope: slope(0.17453292519943295, 'Average steepness of the upwind face. Less than slip_face_angle.'),
  }),
  ...when(is('shape', 'barchan', 'transverse', 'barchanoid'), {
    stoss_exponent: number(
      { default: 3, above: 0 },
      'The upwind face is a cosine to this power. Higher gives a longer, thinner foot.',
    ),
  }),
  ...when(IS_MOUND, {
    dome_exponent: number({ default: 1.8, above: 0 }, 'The same for domes.'),
    spacing: length(800, 'The ground is divided into squares of this side, with room for one barchan or dome in each.'),
    density: share(0.5, 'The share of those squares that have one.'),
    width: length(400, 'Of the average barchan or dome, across the wind.'),
    width_spread: number({ default: 0.3, min: 0, below: 1 }, 'Each is narrower or wider by up to this share.'),
  }),
  ...when(is('shape', 'barchan'), {
    min_width: number(
      { default: 200, min: 0, unit: 'm' },
      'A barchan narrower than this is a dome. Its slip face is whole from 1.5 times this.',
    ),
  }),
  ...when(IS_MOUND, {
    height_ratio: number(
      { default: 0.06666666666666667, above: 0 },
      "A barchan's or dome's height, for each metre of width.",
    ),
  }),
  ...when(is('shape', 'barchan'), {
    horn_length: number(
      { default: 9.1, min: 0 },
      "From a barchan's summit to the tips of its horns, along the wind, in its heights.",
    ),
  }),
  ...when(IS_MOUND, {
    dome_length: number({ default: 2, above: 0 }, "A dome's length along the wind, in its widths."),
  }),
  ...when(is('shape', 'transverse', 'barchanoid', 'linear'), {
    wavelength: length(550, 'Distance between ridges.'),
    height: number({ default: 20, min: 0, unit: 'm' }, 'Of a ridge, before defects lower it.'),
    sinuosity: number({ default: 0.3, min: 0 }, 'How much ridges bend, in wavelengths.'),
    defects: share(0.3, 'Ridges sag in places, by up to this share of their height.'),
    defect_density: number(
      { default: 0, min: 0, unit: '1/m' },
      'Gaps for each metre of ridge: 0.0027 in Olympia Undae (Ewing et al. 2010).',
    ),
  }),
  ...when(is('shape', 'linear'), {
    flank_slope: slope(0.3490658503988659, 'Average steepness of the sides of linear dunes.'),
  }),
  seed: seed(1, 'Picks the dunes, their ripples and their grainflows.'),
  ...anchorFields('the dunes are'),
  fade: fadeField('How dunes drop out when their width or wavelength is too fine for the spacing.'),
  ripples: nested(rippleSchema, {}, 'Wind ripples on the dunes.'),
  grainflows: nested(grainflowSchema, {}, 'Small avalanches on the slip faces.'),
};

export type DuneConfig = Values<typeof duneFields>;
