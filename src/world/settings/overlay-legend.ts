import { refuse, within } from '../../input/errors.ts';
import { group, integer, list, nested, number, oneOf, optional, type Parsed, text } from '../../input/fields.ts';
import { unknownWord, validate } from '../../input/validate.ts';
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
  cover: optional(number({ min: 0, max: 1 }), 'Forest: the share of suitable ground that it takes.'),
  wavelength_km: optional(number({ above: 0, unit: 'km' }), 'Forest: the size of its patches.'),
  max_slope_deg: optional(number({ above: 0, max: 90, unit: '°' }), 'The steepest ground that the mark may lie on.'),
  count: optional(integer({ min: 0, max: 100_000 }), 'Settlement: how many to place.'),
  min_spacing_km: optional(number({ min: 0, unit: 'km' }), 'Settlement: the least distance to another.'),
  only_classes: classNames('If any are named, the mark keeps to these classes.'),
  not_classes: classNames('Classes that the mark keeps off.'),
});

const mark = group('mark', {
  name: text({}, 'What reports and exported features call the mark.'),
  rgb: colour('Its colour in the overlay.'),
  kind: oneOf({ area: 'A patch of ground.', path: 'A line, such as a road.' }, 'area', 'What a piece of the mark is.'),
  width_m: optional(number({ above: 0, unit: 'm' }), 'Path: its width on the ground.'),
  min_area_px: optional(integer({ min: 0, unit: 'px' }), "Replaces the legend's `min_area_px` for this mark."),
  coast_jitter: optional(
    number({ min: 0, max: 20 }),
    'Multiplies the roughening of any shore that the mark touches; 0 keeps that shore as painted.',
  ),
  generate: optional(nested(generate, undefined, 'How to propose the mark from the terrain.')),
});

export const overlayLegendSchema = group('overlay legend', {
  image: optional(text({}), 'The overlay, if the manifest names none. The path starts at this file.'),
  match_distance: number(
    { default: 40, min: 0 },
    'An opaque pixel further than this from every mark, in RGB, is dropped.',
  ),
  min_area_px: integer({ default: 24, min: 0, unit: 'px' }, 'A smaller piece of a mark is a speck, and is not listed.'),
  marks: list(nested(mark, undefined, ''), { maxItems: 254 }, 'What each colour means.'),
});

export type OverlayLegend = Parsed<typeof overlayLegendSchema>;

export function parseOverlayLegend(value: unknown, legend: Legend): OverlayLegend {
  const overlay = validate(overlayLegendSchema, value);
  checkDistinct('marks', overlay.marks);
  const known = legend.classes.map(({ name }) => name);
  for (const [index, { generate }] of overlay.marks.entries()) {
    for (const key of ['only_classes', 'not_classes'] as const) {
      within(['marks', index, 'generate', key], () => {
        for (const [at, name] of generate?.[key].entries() ?? []) {
          if (!known.includes(name)) refuse(at, unknownWord('class', name, known));
        }
      });
    }
  }
  return overlay;
}
