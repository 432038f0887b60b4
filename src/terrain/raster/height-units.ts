/** The unit of a DEM's heights. */

import { refuse } from '../../core/input/errors.ts';
import { keyValue } from '../../formats/geotiff/crs.ts';
import { projectionOf } from '../../formats/geotiff/projection.ts';
import type { RasterFile } from '../../formats/raster/file.ts';

export const METRES_IN = {
  metre: 1,
  foot: 0.3048,
  us_survey_foot: 1200 / 3937,
  kilometre: 1000,
  decimetre: 0.1,
  centimetre: 0.01,
  millimetre: 0.001,
};

export type HeightUnit = keyof typeof METRES_IN;

/** The first that matches counts, once all but letters are spaces. */
const SPELLINGS: [RegExp, HeightUnit][] = [
  [
    /\b(ftus|usft|usfeet|usfoot)\b|\b(us|u s|survey)\b.*\b(ft|foot|feet)\b|\b(ft|foot|feet) (us|survey)\b/,
    'us_survey_foot',
  ],
  [/\b(ft|foot|feet)\b/, 'foot'],
  [/\b(km|kilomet(re|er)s?)\b/, 'kilometre'],
  [/\b(dm|decimet(re|er)s?)\b/, 'decimetre'],
  [/\b(cm|centimet(re|er)s?)\b/, 'centimetre'],
  [/\b(mm|millimet(re|er)s?)\b/, 'millimetre'],
  [/\b(m|masl|mamsl|m[eè]t(re|er|ro)s?)\b/, 'metre'],
];
const SAYS_NOTHING = /^(|unknown|unspecified|undefined|none|n a|dn|elevation|height|altitude)$/;

const VERTICAL_UNIT_KEY = 4099;
/** By EPSG code: units, and the vertical systems that are not in metres, whose files need not state a unit. */
const CODES: [HeightUnit, number[]][] = [
  ['metre', [9001]],
  ['foot', [9002, 9095, 5614, 5754, 6130, 6131, 6132, 8050, 8051, 8228, 8897]],
  ['us_survey_foot', [9003, 5702, 6358, 6359, 6360, 8052, 8053]],
  ['kilometre', [9036]],
  ['centimetre', [1033]],
  ['millimetre', [1025]],
];

const ask = (doubt: string): never =>
  refuse('height_unit', `${doubt}; say which unit its heights are in, such as "metre" or "foot"`);

function unitOfCrs({ name, crs }: RasterFile): HeightUnit | undefined {
  const [unit, system] = [VERTICAL_UNIT_KEY, 'verticalCrs' as const].map((key) => crs && keyValue(crs, key));
  const named = CODES.find(([, codes]) => codes.includes(unit || system || 0))?.[0];
  if (unit) return named ?? ask(`${name} has heights in EPSG unit ${unit}`);
  return named ?? (system ? 'metre' : undefined);
}

/** What the file says; nothing if it is silent, and then metres are meant. Refuses one that leaves room for doubt. */
export async function statedUnit(file: RasterFile, band: number): Promise<HeightUnit | undefined> {
  const words = file
    .unitOf(band)
    .toLowerCase()
    .replace(/\P{L}+/gu, ' ')
    .trim();
  const ofCrs = unitOfCrs(file);
  if (!SAYS_NOTHING.test(words)) {
    const quoted = JSON.stringify(file.unitOf(band).slice(0, 40));
    const ofBand =
      SPELLINGS.find(([spelling]) => spelling.test(words))?.[1] ?? ask(`${file.name} has values in ${quoted}`);
    if (ofCrs && Math.abs(METRES_IN[ofCrs] / METRES_IN[ofBand] - 1) > 1e-3)
      ask(`${file.name} has a band in ${quoted} but a vertical CRS in the unit "${ofCrs}"`);
    return ofCrs ?? ofBand;
  }
  if (!ofCrs && Math.abs((await metresAcross(file)) - METRES_IN.foot) < 0.01)
    ask(`${file.name} has x and y in feet, and does not say whether its heights are too`);
  return ofCrs;
}

/** A system that is known by its code need not state its unit. */
async function metresAcross({ crs }: RasterFile): Promise<number> {
  if (crs?.kind !== 'projected' || crs.metresPerUnit) return crs?.metresPerUnit ?? 1;
  return (await projectionOf(crs))?.metresPerUnit ?? 1;
}
