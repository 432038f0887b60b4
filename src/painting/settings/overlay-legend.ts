import { refuse, within } from '../../core/input/errors.ts';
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
  text,
} from '../../core/input/fields.ts';
import { unknownWord, validate } from '../../core/input/validate.ts';
import type { Legend } from './legend.ts';
import { checkDistinct, colour } from './shared-fields.ts';

const classNames = (description: string) => list(text({}), { default: [] }, description);

const generate = group('generate', {
  kind: oneOf(
    {
      forest: 'Patches on gentle ground below the treeline.',
      settlement: 'The best sites by rivers, flat ground and the sea.',
      road: 'The cheapest ways that join the settlements.',
      coast: 'A band along the waterline.',
    },
    undefined,
    'How the mark is placed.',
  ),
  cover: optional(number({ min: 0, max: 1 }), 'Forest: the share of suitable ground that it takes. Left out, 0.4.'),
  wavelength_km: optional(
    number({ min: 0.001, unit: 'km' }),
    'Forest: the size of its patches. Left out, 6% of the circumference.',
  ),
  treeline_m: optional(
    number({ unit: 'm' }),
    'Forest: the highest ground that it grows on. Left out, the height that 97% of the land lies below.',
  ),
  max_slope_deg: optional(
    number({ above: 0, max: 90, unit: '°' }),
    'The steepest ground that the mark may lie on. Left out, 30 for a forest and any for the rest.',
  ),
  count: optional(
    integer({ min: 0, max: 100_000 }),
    'Settlement: how many there should be, those already painted included. Left out, 10.',
  ),
  min_spacing_km: optional(
    number({ min: 0, unit: 'km' }),
    'Settlement: the least distance to a settlement of any mark. Left out, 3% of the circumference.',
  ),
  radius_m: optional(
    number({ above: 0, unit: 'm' }),
    'Settlement: its usual radius. Left out, that of four times its `min_area_px`.',
  ),
  only_classes: classNames('If any are named, the mark keeps to these classes.'),
  not_classes: classNames('Classes that the mark keeps off.'),
});

const mark = group('mark', {
  name: text({}, 'What reports and exported features call the mark.'),
  rgb: colour('Its colour in the overlay.'),
  kind: oneOf({ area: 'A patch of ground.', path: 'A line, such as a road.' }, 'area', 'What a piece of the mark is.'),
  width_m: optional(
    number({ above: 0, unit: 'm' }),
    'The width on the ground of a path, or of a generated road or coast.',
  ),
  min_area_px: optional(integer({ min: 0, unit: 'px' }), "Replaces the legend's `min_area_px` for this mark."),
  coast_jitter: optional(
    number({ min: 0, max: 20 }),
    'Multiplies the roughening of any shore that the mark touches; 0 keeps that shore as painted.',
  ),
  river: boolean(false, 'Whether it is the course of a river, which a bake then follows. Paint it down to the sea.'),
  generate: optional(nested(generate, undefined, 'How to propose the mark from the terrain.')),
});

export const MATCH_DISTANCE = 40;

export const overlayLegendSchema = group('overlay legend', {
  image: optional(text({}), 'The overlay, if the manifest names none. The path starts at this file.'),
  match_distance: number(
    { default: MATCH_DISTANCE, min: 0 },
    'An opaque pixel further than this from every mark, in RGB, is dropped.',
  ),
  min_area_px: integer({ default: 24, min: 0, unit: 'px' }, 'A smaller piece of a mark is a speck, and is not listed.'),
  marks: list(nested(mark, undefined, ''), { maxItems: 254 }, 'What each colour means.'),
});

export type OverlayLegend = Parsed<typeof overlayLegendSchema>;

export type Mark = OverlayLegend['marks'][number];
export type Generate = NonNullable<Mark['generate']>;

export const leastPxOf = (mark: Mark, legend: OverlayLegend): number => mark.min_area_px ?? legend.min_area_px;

const KEYS_OF_KIND = {
  forest: ['cover', 'wavelength_km', 'treeline_m'],
  settlement: ['count', 'min_spacing_km', 'radius_m'],
} as const;

function checkGenerate(generate: Generate, legend: Legend): void {
  for (const [kind, keys] of Object.entries(KEYS_OF_KIND)) {
    const stray = kind !== generate.kind && keys.find((key) => generate[key] !== null);
    if (stray) refuse(stray, `belongs to a ${kind}, and this is a ${generate.kind}`);
  }
  const known = legend.classes.map(({ name }) => name);
  for (const key of ['only_classes', 'not_classes'] as const) {
    for (const [at, name] of generate[key].entries()) {
      if (!known.includes(name)) refuse([key, at], unknownWord('class', name, known));
    }
  }
}

export function parseOverlayLegend(value: unknown, legend: Legend): OverlayLegend {
  const overlay = validate(overlayLegendSchema, value);
  checkDistinct('marks', overlay.marks);
  for (const [index, { generate }] of overlay.marks.entries()) {
    if (generate) within(['marks', index, 'generate'], () => checkGenerate(generate, legend));
  }
  return overlay;
}
