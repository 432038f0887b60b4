/** Which of a catalogue's columns hold what, in which units, by their names. */
import { refuse } from '../../input/errors.ts';

export const ROLES = ['x', 'y', 'diameter', 'age_gyr', 'id'] as const;
type Role = (typeof ROLES)[number];

export interface Column {
  readonly index: number;
  readonly name: string;
  /** Takes the file's values to metres, degrees or Gyr. */
  readonly factor: number;
}

/** In the order of `ROLES`. The last two may be missing. */
export type Columns = readonly (Column | undefined)[];

interface Meaning {
  role: Role;
  factor: number;
  /** For a coordinate whose name says which it is in. */
  unit?: 'metres' | 'degrees';
}

const table = (entries: Record<string, number>) =>
  new Map(Object.entries(entries).flatMap(([words, value]) => words.split('|').map((word) => [word, value] as const)));

const LENGTHS = table({ 'm|metres|meters': 1, 'km|kilometres|kilometers': 1000, cm: 0.01, mm: 0.001 });
const AGES = table({ 'gyr|ga|gy': 1, 'myr|ma|my': 1e-3, 'kyr|ka': 1e-6, 'yr|years': 1e-9 });
const DEGREES = /^(deg|degrees|dd)? ?(e|east|n|north)?$/;
/** The circle fits of Robbins's lunar and Martian catalogues, whose diameters are in kilometres. */
const CIRCLE_FIT = /^circ(le)? (img|image)$/;

const wordsOf = (name: string): string[] =>
  name
    .normalize('NFKC')
    .replace(/([a-z]{3})([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => !['', 'in', 'crater', 'boulder', 'rock', 'centre', 'center'].includes(word));

function meaningOf(name: string): Meaning | undefined {
  const [word, ...rest] = wordsOf(name);
  const unit = rest.join(' ');
  const metres = unit === '' ? 1 : LENGTHS.get(unit);
  const isAngle = DEGREES.test(unit) || CIRCLE_FIT.test(unit);
  const meaning = (role: Role, factor: number | undefined, said?: Meaning['unit']) =>
    factor === undefined ? undefined : { role, factor, unit: said };
  if (word === 'x' || word === 'y')
    return unit === '' ? meaning(word, 1) : isAngle ? meaning(word, 1, 'degrees') : meaning(word, metres, 'metres');
  if (/^(easting|northing)$/.test(word)) return meaning(word === 'easting' ? 'x' : 'y', metres, 'metres');
  if (/^(lon|long|lng|longitude)$/.test(word) && isAngle) return meaning('x', 1, 'degrees');
  if (/^(lat|latitude)$/.test(word) && isAngle) return meaning('y', 1, 'degrees');
  if (/^(d|dia|diam|diameter)$/.test(word)) return meaning('diameter', CIRCLE_FIT.test(unit) ? 1000 : metres);
  if (word === 'radius') return meaning('diameter', metres && 2 * metres);
  if (word === 'age') return meaning('age_gyr', AGES.get(unit));
  return word === 'id' && unit === '' ? meaning('id', 1) : undefined;
}

/** How many of the three needed columns a row names: 2 or more mark it as the header. */
export const headerScore = (names: string[]): number =>
  new Set(names.map((name) => meaningOf(name)?.role).filter((role) => role && ROLES.indexOf(role) < 3)).size;

const EXAMPLES = { x: 'x or lon', y: 'y or lat', diameter: 'diameter, diameter_km or radius' };

/** Other columns are passed over. */
export function findColumns(names: string[], isWholeBody: boolean): Columns {
  const known = names.flatMap((name, index) => {
    const meaning = meaningOf(name);
    return meaning ? [{ ...meaning, index, name: name.trim() }] : [];
  });
  const [wanted, unwanted] = isWholeBody ? ['degrees', 'metres'] : ['metres', 'degrees'];
  return ROLES.map((role) => {
    const all = known.filter((column) => column.role === role);
    const stated = all.filter(({ unit }) => unit === wanted);
    const fitting = stated.length > 0 && isWholeBody ? stated : all.filter(({ unit }) => unit !== unwanted);
    if (fitting.length > 1) refuse([], `"${fitting[0].name}" and "${fitting[1].name}" both give ${role}; keep one`);
    if (fitting.length === 1 || role === 'id') return fitting[0];
    if (all.length > 0) refuse([], `"${all[0].name}" is in ${unwanted}, but places on this body are in ${wanted}`);
    if (role !== 'age_gyr') return refuse([], `no column gives ${role}; name one ${EXAMPLES[role]}`);
    const age = names.find((name) => wordsOf(name)[0] === 'age');
    return age === undefined ? undefined : refuse([], `"${age.trim()}" has no known unit; name it age_gyr or age_myr`);
  });
}
