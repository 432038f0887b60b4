import { extensionOf, type Files, type InputFile, pathBeside } from '../../core/input/files.ts';

const HEAD_BYTES = 1 << 16;
const STL_TITLE_BYTES = 80;
const REMARK = /#.*|^(?:comment|obj_info|solid)\s.*/gm;
/** In a PDS3 or PDS4 label. A unit that follows a number, such as a resolution's, is neither. */
const COLUMN_UNIT = /^\s*UNITS?\s*=\s*"?[a-z]+"?(?=\s*$)|<unit>[a-z]+</gim;
const UNITS = [
  { metres: 1000, name: 'kms?|kilomet(?:re|er)s?' },
  { metres: 1, name: 'm|met(?:re|er)s?' },
  { metres: 0.01, name: 'cm|centimet(?:re|er)s?' },
  { metres: 0.001, name: 'mm|millimet(?:re|er)s?' },
];
/** What comes before a unit that is the coordinates' own, and not that of a resolution or a diameter. */
const LEAD = String.raw`\b(?:units?|coordinates|coords|vertices|vertex|dimensions|lengths|values|extent|centroid|mesh|x\W+y\W+z)\b(?:\s+(?:are|is|of|length|given|positions|expressed))*(?:\W+in)?\W+`;

const headOf = (file: InputFile, bytes = HEAD_BYTES): string => new TextDecoder('latin1').decode(file.read(0, bytes));

function remarksOf(file: InputFile, extension: string): string {
  if (extension === '.stl') return headOf(file, STL_TITLE_BYTES);
  // glTF asks for metres, but converters keep their source's numbers, and published dwarf planets are in kilometres.
  if (extension.startsWith('.gl')) return /"generator":\s*"Terrane"/.test(headOf(file)) ? 'units: m' : '';
  return (headOf(file).split('end_header')[0].match(REMARK) ?? []).join('\n');
}

/**
 * The metres in a unit, from the remarks at the top of a mesh file and from a PDS label beside it: undefined if they
 * give none, and "unclear" if they give two, or only mention kilometres.
 */
export function statedUnit(path: string, files: Files): number | 'unclear' | undefined {
  const label = pathBeside(files, path, '.lbl', '.lblx', '.xml');
  const columnUnits = (label && headOf(files.open(label)).match(COLUMN_UNIT)) || [];
  const remarks = [remarksOf(files.open(path), extensionOf(path)), ...columnUnits].join('\n').replaceAll('_', ' ');
  const says = (pattern: string) => new RegExp(`${pattern}\\b`, 'i').test(remarks);
  const stated = UNITS.filter(({ name }) => says(`${LEAD}(?:${name})`));
  if (stated.length === 1) return stated[0].metres;
  return stated.length > 1 || says(`(?<![a-z])(?:${UNITS[0].name})`) ? 'unclear' : undefined;
}
