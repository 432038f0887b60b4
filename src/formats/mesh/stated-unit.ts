import type { InputFile } from '../../core/input/files.ts';

const HEAD_BYTES = 1 << 16;
const STL_TITLE_BYTES = 80;
const REMARK = /#.*|^(?:comment|obj_info|solid)\s.*/gm;
const UNITS = [
  { metres: 1000, name: 'kms?|kilomet(?:re|er)s?' },
  { metres: 1, name: 'm|met(?:re|er)s?' },
  { metres: 0.01, name: 'cm|centimet(?:re|er)s?' },
  { metres: 0.001, name: 'mm|millimet(?:re|er)s?' },
];
/** What comes before a unit that is the coordinates' own, and not that of a resolution or a diameter. */
const LEAD = String.raw`\b(?:units?|coordinates|coords|vertices|vertex|dimensions|lengths|values|extent|centroid|mesh|x\W+y\W+z)\b(?:\s+(?:are|is|of|length|given|positions|expressed))*(?:\W+in)?\W+`;

/**
 * The metres in a unit, from the remarks at the top of a mesh file: undefined if they give none, and "unclear" if
 * they give two, or only mention kilometres.
 */
export function statedUnit(file: InputFile, isStl: boolean): number | 'unclear' | undefined {
  const head = new TextDecoder('latin1').decode(file.read(0, isStl ? STL_TITLE_BYTES : HEAD_BYTES));
  const remarks = (isStl ? head : (head.split('end_header')[0].match(REMARK) ?? []).join('\n')).replaceAll('_', ' ');
  const says = (pattern: string) => new RegExp(`${pattern}\\b`, 'i').test(remarks);
  const stated = UNITS.filter(({ name }) => says(`${LEAD}(?:${name})`));
  if (stated.length === 1) return stated[0].metres;
  return stated.length > 1 || says(`(?<![a-z])(?:${UNITS[0].name})`) ? 'unclear' : undefined;
}
