import { fieldsOf } from '../../core/input/describe.ts';
import { refuse } from '../../core/input/errors.ts';
import { group, list, nested, number, type Parsed } from '../../core/input/fields.ts';
import { validate } from '../../core/input/validate.ts';
import { colour } from './shared-fields.ts';

const stop = group('stop', {
  t: number({ min: 0, max: 1 }, 'Its place on the ramp, from 0 at sea level to 1 at the top.'),
  rgb: colour('The colour there.'),
});

const LAND_STOPS = [
  { t: 0, rgb: [96, 142, 90] },
  { t: 0.04, rgb: [126, 162, 100] },
  { t: 0.12, rgb: [156, 178, 110] },
  { t: 0.28, rgb: [192, 188, 126] },
  { t: 0.5, rgb: [188, 160, 112] },
  { t: 0.72, rgb: [152, 126, 104] },
  { t: 0.9, rgb: [186, 178, 172] },
  { t: 1, rgb: [242, 242, 242] },
];

export const paletteSchema = group('palette', {
  land_stops: list(
    nested(stop, undefined, ''),
    { default: LAND_STOPS, minItems: 2 },
    'Land colours by height, lowest first.',
  ),
  land_top_percentile: number(
    { default: 99.5, above: 0, max: 100, unit: '%' },
    "The ramp ends at the height that this share of the world's land lies below.",
  ),
  land_top_m: number({ default: 0, min: 0, unit: 'm' }, 'Ends the ramp at a fixed height; 0 uses the percentile.'),
  sea_shallow: colour('Water at the shore.', [116, 178, 196]),
  sea_deep: colour('The deepest water.', [24, 62, 108]),
  river: colour('Rivers.', [52, 108, 180]),
  ice: colour('Classes marked as snow.', [236, 242, 248]),
  sun_azimuth_deg: number(
    { default: 315, min: -360, max: 360, unit: '°' },
    'Where the light comes from, clockwise from north.',
  ),
  sun_altitude_deg: number({ default: 45, above: 0, max: 90, unit: '°' }, 'The height of the light above the horizon.'),
  ambient: number({ default: 0.35, min: 0, max: 2 }, 'The brightness of ground in shadow.'),
  gain: number({ default: 0.92, min: 0, max: 4 }, 'The brightness added to ground that faces the light.'),
  exaggeration: number(
    { default: 3, min: 0, max: 1000 },
    'Steepens slopes for shading, so that plains show their valleys. Pixels over 100 m long are steepened more.',
  ),
});

export type Palette = Parsed<typeof paletteSchema>;

export function parsePalette(value: unknown): Palette {
  const palette = validate(paletteSchema, value);
  palette.land_stops.forEach(({ t }, index, stops) => {
    if (index > 0 && t < stops[index - 1].t) refuse(['land_stops', index, 't'], 'stops must be in rising order of t');
  });
  return palette;
}

/** The default palette as a commented file. */
export function paletteText(): string {
  const inLine = (value: unknown) => JSON.stringify(value).replace(/[,:]/g, '$& ');
  const entries = fieldsOf(paletteSchema).map(({ name, description, default: value }) => {
    const written = name === 'land_stops' ? `[\n    ${LAND_STOPS.map(inLine).join(',\n    ')}\n  ]` : inLine(value);
    return `  "_${name}": ${JSON.stringify(description)},\n  "${name}": ${written}`;
  });
  return `{\n${entries.join(',\n\n')}\n}\n`;
}
