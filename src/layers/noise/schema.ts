import { type Condition, is, isLeftOut, isOn } from '../../core/input/conditions.ts';
import { boolean, group, integer, number, oneOf, optional, type Parsed, seed, when } from '../../core/input/fields.ts';
import type { Basis, FractalSum } from '../../core/kernels/noise.ts';
import { fadeField } from '../../terrain/fade.ts';

export const MAX_STACK = 8;

const FOLLOWS_ANOTHER: Condition = {
  words: 'another entry comes before this one',
  holds: (_, entry) => entry.at(-1) !== 0,
};

export const noiseSchema = group('Noise', {
  enabled: boolean(true, 'Set to false to leave this entry out.'),
  basis: oneOf<Basis>(
    {
      perlin: 'Gradient noise on a square lattice: rolling ground, and the fastest.',
      simplex: 'Gradient noise on a triangular lattice: busier than Perlin at the same wavelength.',
      value: 'Random heights on a square lattice, eased between: lumpy.',
      worley_f1: 'Distance to the nearest of scattered points: conical pits.',
      worley_f2: 'Distance to the second nearest: crystalline facets.',
      worley_f2_minus_f1: 'The gap between those two distances: polygons with creases between them.',
      voronoi: 'One height for all ground nearest each point: level polygons with cliffs.',
    },
    'perlin',
    'The pattern of a single octave.',
  ),
  fractal: oneOf<FractalSum>(
    {
      fbm: 'A plain sum.',
      ridged: 'Sharp crests, with detail gathered along them.',
      billow: 'Rounded swells with creases between.',
      hybrid_multifractal: 'Detail on high ground, and little in hollows.',
    },
    'fbm',
    'How the octaves are summed.',
  ),
  ...when(FOLLOWS_ANOTHER, {
    blend: oneOf(
      {
        add: 'The sum of the two.',
        max: 'The higher of the two.',
        min: 'The lower of the two.',
        mask: 'What came before, scaled from 0 where this entry is lowest to 1 where it is highest.',
      },
      'add',
      'How this entry joins those before it in the stack. The first enabled entry has nothing to join.',
    ),
  }),
  seed: seed(0, 'Picks the pattern.'),
  wavelength: number({ default: 1000, above: 0, unit: 'm' }, 'Size of the coarsest octave.'),
  amplitude: number({ default: 100, unit: 'm' }, 'The entry stays within plus and minus this.'),
  octaves: integer({ default: 8, min: 1, max: 32 }, 'How many ever finer patterns are summed.'),
  lacunarity: number({ default: 2, above: 1 }, 'How many times finer each octave is than the last.'),
  ...when(isLeftOut('hurst'), {
    gain: number({ default: 0.5, above: 0 }, "Each octave's amplitude over the last one's, unless hurst is given."),
  }),
  hurst: optional(number({}), 'Sets the gain to lacunarity to the power of minus this. Lower is rougher.'),
  ...when(is('fractal', 'ridged', 'hybrid_multifractal'), {
    offset: number({ default: 1, above: 0 }, 'For ridged and hybrid_multifractal: higher spreads detail more evenly.'),
  }),
  warp_amplitude: number({ default: 0, min: 0, unit: 'm' }, 'How far a second noise pushes the pattern sideways.'),
  ...when(isOn('warp_amplitude'), {
    warp_wavelength: number({ default: 500, above: 0, unit: 'm' }, 'Size of that second noise.'),
  }),
  fade: fadeField('How octaves too fine for the spacing give way to their mean.'),
});

export type NoiseConfig = Parsed<typeof noiseSchema>;
