import { isOn } from '../../../core/input/conditions.ts';
import { refuse, within } from '../../../core/input/errors.ts';
import {
  group,
  integer,
  list,
  nested,
  number,
  oneOf,
  type Parsed,
  seed,
  text,
  when,
} from '../../../core/input/fields.ts';
import { checkOrder } from '../../shared/check-order.ts';

const intervalSchema = group('Interval', {
  min: number({ default: 0 }, 'Values are drawn evenly from this.'),
  max: number({ default: 0 }, 'Up to this.'),
});

const interval = (min: number, max: number, description: string) => nested(intervalSchema, { min, max }, description);

const styleSchema = group('Rock style', {
  name: text({ default: '' }, 'A label for your own use.'),
  weight: number({ default: 1, min: 0 }, 'How often it is picked, against the other styles.'),
  solid: oneOf(
    {
      icosahedron: 'Twenty faces: a lump.',
      cube: 'A block.',
      pyramid: 'Four faces on a square base.',
      prism: 'A wedge with a ridge along its length.',
      tetrahedron: 'Four faces: a shard.',
    },
    'icosahedron',
    'What is stretched, broken and worn to make the rock.',
  ),
  intermediate: interval(0.6, 0.85, 'Width over length: above 0 and up to 1.'),
  short_axis: interval(0.4, 0.6, 'Height over length while it is shaped. A boulder then takes its own height ratio.'),
  rounding: interval(0, 0, 'From 0 for the solid to 1 for an ellipsoid.'),
  min_fractures: integer({ default: 0, min: 0, max: 64 }, 'The fewest flat breaks.'),
  max_fractures: integer({ default: 0, min: 0, max: 64 }, 'The most.'),
  ...when(isOn('max_fractures'), {
    fracture_depth: interval(0.6, 0.9, 'How far out each break lies: near 0 is through the middle, 1 grazes a corner.'),
    max_fracture_tilt: number({ default: 1, min: 0, max: 1 }, 'At 0 all breaks are upright; at 1 they face any way.'),
  }),
  noise_amplitude: number({ default: 0.05, min: 0, below: 1 }, 'The most that bumps change the radius, as a share.'),
  noise_wavelength: number({ default: 0.6, above: 0 }, 'The size of the largest bumps, in lengths of the rock.'),
  noise_octaves: integer({ default: 3, min: 1, max: 12 }, 'How many sizes of bump, each half the last.'),
  edge_softness: interval(0, 0, 'How far edges are worn back, from 0 for sharp to 0.5.'),
  ...when(isOn('max_fractures'), {
    face_roughness: number(
      { default: 0, min: 0, max: 0.5 },
      'How uneven the breaks are, as a share of their distance.',
    ),
  }),
});

export type Style = Parsed<typeof styleSchema>;

type Pair = [number, number];
type Row = [string, number, Style['solid'], Pair, Pair, number, Pair, Pair, number, number, number, Pair, number];

// biome-ignore format: a table
const STYLES: Row[] = [
  // name, weight, solid, width, height, most rounding, fractures, their depth and tilt, bumps and their size, softness, roughness
  ['angular',    0.2,  'icosahedron', [0.6, 0.9],   [0.45, 0.7],  0,    [7, 12], [0.55, 0.85], 1,   0.06, 0.9, [0.02, 0.06], 0.03],
  ['platy',      0.12, 'icosahedron', [0.6, 0.9],   [0.22, 0.38], 0,    [5, 9],  [0.6, 0.88],  0.7, 0.05, 0.9, [0.02, 0.05], 0.03],
  ['subrounded', 0.15, 'icosahedron', [0.65, 0.9],  [0.45, 0.7],  0,    [4, 7],  [0.65, 0.9],  1,   0.07, 0.8, [0.06, 0.12], 0.02],
  ['rounded',    0.1,  'icosahedron', [0.7, 0.95],  [0.5, 0.75],  0,    [0, 3],  [0.75, 0.95], 1,   0.1,  0.7, [0.1, 0.18],  0.02],
  ['block',      0.13, 'cube',        [0.6, 0.85],  [0.4, 0.6],   0.15, [3, 7],  [0.6, 0.85],  1,   0.07, 0.8, [0.06, 0.12], 0.06],
  ['wedge',      0.1,  'prism',       [0.55, 0.85], [0.4, 0.6],   0.2,  [2, 5],  [0.65, 0.9],  1,   0.07, 0.8, [0.06, 0.12], 0.06],
  ['pyramid',    0.1,  'pyramid',     [0.7, 0.95],  [0.45, 0.7],  0.2,  [2, 4],  [0.7, 0.92],  1,   0.07, 0.8, [0.06, 0.12], 0.06],
  ['shard',      0.05, 'tetrahedron', [0.6, 0.9],   [0.4, 0.6],   0.2,  [2, 4],  [0.7, 0.92],  1,   0.04, 0.8, [0.02, 0.05], 0.03],
  ['sphere',     0.05, 'icosahedron', [0.85, 1],    [0.7, 0.9],   0,    [0, 1],  [0.8, 0.95],  1,   0.08, 0.7, [0.12, 0.2],  0.02],
];

function styleOf(row: Row): Style {
  const [name, weight, solid, width, height, rounding, fractures, depth, tilt, bumps, size, softness, roughness] = row;
  const between = ([min, max]: Pair) => ({ min, max });
  return {
    name,
    weight,
    solid,
    intermediate: between(width),
    short_axis: between(height),
    rounding: between([0, rounding]),
    min_fractures: fractures[0],
    max_fractures: fractures[1],
    fracture_depth: between(depth),
    max_fracture_tilt: tilt,
    noise_amplitude: bumps,
    noise_wavelength: size,
    noise_octaves: 4,
    edge_softness: between(softness),
    face_roughness: roughness,
  };
}

export const shapesSchema = group('Rock shapes', {
  styles: list(
    styleSchema,
    { default: STYLES.map(styleOf), minItems: 1 },
    'The kinds of rock. The default nine run from shards to cobbles.',
  ),
  subdivisions: integer({ default: 3, min: 0, max: 6 }, "Each multiplies a shape's triangles by four."),
  weathering: number({ default: 1, min: 0 }, "Multiplies every style's edge_softness."),
  seed: seed(0, 'Picks the shapes.'),
});

export type ShapesConfig = Parsed<typeof shapesSchema>;

const INTERVALS = [
  { key: 'intermediate', mayBeZero: false, most: 1 },
  { key: 'short_axis', mayBeZero: false, most: 1 },
  { key: 'rounding', mayBeZero: true, most: 1 },
  { key: 'fracture_depth', mayBeZero: false, most: 1 },
  { key: 'edge_softness', mayBeZero: true, most: 0.5 },
] as const;

export function checkStyles(styles: Style[]): void {
  if (styles.every(({ weight }) => weight === 0)) refuse('styles', 'at least one style needs a weight above 0');
  for (const [index, style] of styles.entries()) {
    within(['styles', index], () => {
      checkOrder(style, 'min_fractures', 'max_fractures');
      for (const { key, mayBeZero, most } of INTERVALS) {
        const { min, max } = style[key];
        if (min < 0 || (min === 0 && !mayBeZero))
          refuse([key, 'min'], `must be ${mayBeZero ? 'at least' : 'above'} 0, not ${min}`);
        if (max > most) refuse([key, 'max'], `must be at most ${most}, not ${max}`);
        within(key, () => checkOrder(style[key], 'min', 'max'));
      }
    });
  }
}
