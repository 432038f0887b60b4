import { group, list, number, optional, text, type Values } from '../../core/input/fields.ts';

export const MAX_WIDTH_M = 60;

const road = group('Road', {
  points: list(list(number({}), { minItems: 2, maxItems: 2 }, ''), { minItems: 2 }, 'Its centreline, as [x, y].'),
  width: optional(number({ min: 0.2, max: MAX_WIDTH_M, unit: 'm' }), "If not the layer's."),
});

const pad = group('Pad', {
  x: number({ default: 0 }, "The centre's x, or longitude."),
  y: number({ default: 0 }, "The centre's y, or latitude."),
  radius: number({ above: 0, unit: 'm' }, 'Of its level ground.'),
  height: optional(number({ unit: 'm' }), 'Left out, that of the ground on average, as near as its roads allow.'),
});

export const gradingFields = {
  roads: list(road, { default: [] }, 'Roads, given here.'),
  pads: list(pad, { default: [] }, 'Round pads, given here.'),
  path: optional(
    text({}),
    'A GeoJSON file. Lines are roads, and may have a `width`. Polygons are pads, as are points with a `radius`; either may have a `height`.',
  ),
  marks: optional(
    list(text({}), { minItems: 1 }, ''),
    "Marks of a painted world's overlay: paths are roads, and areas pads. With nothing else given, its roads and towns.",
  ),
  width: number({ default: 6, min: 0.2, max: MAX_WIDTH_M, unit: 'm' }, 'Of a road that gives none.'),
  max_grade: number({ default: 0.1, above: 0, max: 1 }, 'The most that a road climbs in a metre.'),
  smoothing: number(
    { default: 25, min: 0, max: 1000, unit: 'm' },
    'A road passes over rises and dips much shorter than this.',
  ),
  cut_gradient: number({ default: 1, min: 0.05, max: 10 }, 'The rise in a metre of the face of a cut.'),
  fill_gradient: number({ default: 0.6, min: 0.05, max: 10 }, 'The fall in a metre of the side of an embankment.'),
  bridge_clearance: number({ default: 1.5, min: 0, unit: 'm' }, 'How far a bridge stands above the water.'),
};

export type GradingConfig = Values<typeof gradingFields>;
