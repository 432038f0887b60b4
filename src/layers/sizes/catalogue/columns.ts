/** Which of a catalogue's columns hold what, in which units, by their names. */
import { InputError, type Place, refuse, rewriteRefusal } from '../../../core/input/errors.ts';

export type Kind = 'craters' | 'boulders';

/** `diameter_again` is a second column of sizes, which must agree with the first. */
export const ROLES = ['x', 'y', 'diameter', 'age_gyr', 'height', 'burial', 'diameter_again', 'id'] as const;
export type Role = (typeof ROLES)[number];

interface Meaning {
  readonly role: Role;
  /** Takes the file's values to metres, degrees or Gyr. */
  readonly factor: number;
  /** Where the name says which it is. */
  readonly unit?: 'metres' | 'degrees';
}

export interface Column extends Meaning {
  readonly index: number;
  readonly name: string;
}

export type Columns = Readonly<Partial<Record<Role, Column>>>;

/** What is being read, and for what ground. */
export interface Wanted {
  readonly kind: Kind;
  /** The units that a place may be given in, the better first. A plain x or y is in the ground's own. */
  readonly places: readonly ('metres' | 'degrees')[];
}

const table = (entries: Record<string, number>) =>
  new Map(Object.entries(entries).flatMap(([words, value]) => words.split('|').map((word) => [word, value] as const)));

const LENGTHS = table({
  'm|metre|meter|metres|meters': 1,
  'km|kilometre|kilometer|kilometres|kilometers': 1000,
  cm: 0.01,
  mm: 0.001,
  'ft|feet': 0.3048,
});
const AGES = table({ 'gyr|ga|gy': 1, 'myr|ma|my': 1e-3, 'kyr|ka': 1e-6, 'yr|years': 1e-9 });
/** Such as "deg", "E" or "deg 0 360". */
const DEGREES = /^((deg|degrees?|dd|e|east|n|north|w|west|s|south|0|180|360|planetocentric)( |$))*$/;
const TURNED = /\b(w|west|s|south)\b/;
/** The circle fits of Robbins's lunar and Martian catalogues, in kilometres, whole or cut to a shapefile's ten letters. */
const CIRCLE_FIT = /^circ(le)? (img|image)$/;
const CIRCLE_FIT_CUT = /^(lat_circ_i|lon_circ_i|diam_circ_|diam_circl|latitude_c|longitude_)$/i;
/** A column found only in the IAU's gazetteer of planetary names, whose diameters are kilometres. */
const GAZETTEER = /^clean.?(feature.?)?name$/i;
const FILLERS = ['', 'in', 'crater', 'boulder', 'rock', 'centre', 'center', 'centroid', 'coord', 'point', 'pos'];

const wordsOf = (name: string): string[] =>
  name
    .normalize('NFKC')
    .replace(/([a-z]{3})([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/^(diam|diameter|radius)(km|m)$/, '$1 $2')
    .split(/[^a-z0-9]+/)
    .filter((word) => !FILLERS.includes(word));

function meaningOf(name: string): Meaning | undefined {
  const [word, ...rest] = wordsOf(name);
  const unit = rest.join(' ');
  const isCircleFit = CIRCLE_FIT.test(unit) || CIRCLE_FIT_CUT.test(name);
  const length = (role: Role, times = 1, said: Meaning['unit'] = unit === '' ? undefined : 'metres') => {
    const metres = isCircleFit ? 1000 : unit === '' ? 1 : LENGTHS.get(unit);
    return metres === undefined ? undefined : { role, factor: times * metres, unit: isCircleFit ? 'metres' : said };
  };
  const angle = (role: Role): Meaning | undefined =>
    DEGREES.test(unit) || isCircleFit ? { role, factor: TURNED.test(unit) ? -1 : 1, unit: 'degrees' } : undefined;
  if (word === 'x' || word === 'y') return (unit !== '' && angle(word)) || length(word);
  if (/^(easting|northing)$/.test(word)) return length(word === 'easting' ? 'x' : 'y', 1, 'metres');
  if (/^(lon|long|lng|longitude)$/.test(word)) return angle('x');
  if (/^(lat|latitude)$/.test(word)) return angle('y');
  if (/^(d|dia|diam|diameter)$/.test(word)) return length('diameter');
  if (word === 'radius') return length('diameter', 2);
  if (word === 'height' || word === 'h') return length('height');
  if (word === 'age' && AGES.has(unit)) return { role: 'age_gyr', factor: AGES.get(unit) as number };
  return (word === 'id' || word === 'burial') && unit === '' ? { role: word, factor: 1 } : undefined;
}

/** The column as it is for one size that has a unit of its own, such as "1.2 km". Undefined if that is no length. */
export function inUnit(column: Column, unit: string): Column | undefined {
  const meaning = meaningOf(`${wordsOf(column.name)[0]} ${unit}`);
  return meaning && { ...column, ...meaning };
}

/** The header with the units of the row below it, if that is a row of units. A name's own unit must agree. */
export function withUnitRow(names: string[], cells: string[], place: Place): string[] | undefined {
  const isUnit = (word: string) => LENGTHS.has(word) || AGES.has(word) || word.startsWith('deg');
  if (cells.some((cell) => /\d/.test(cell)) || !cells.some((cell) => isUnit(wordsOf(cell).join()))) return undefined;
  return names.map((name, index) => {
    const [[word, ...ownUnit], unit] = [wordsOf(name), wordsOf(cells[index] ?? '').join(' ')];
    if (unit === '') return name;
    if (ownUnit.length === 0) return word === 'id' ? name : `${name} (${unit})`;
    const [own, below] = [meaningOf(name), meaningOf(`${word} ${unit}`)];
    if (own && below && Math.abs(own.factor) !== Math.abs(below.factor))
      throw new InputError(`"${name.trim()}" has the unit "${unit}" below it; keep one`, place);
    return name;
  });
}

/** How many of the three needed columns a row names: 2 or more mark it as the header. */
export const headerScore = (names: string[]): number =>
  new Set(names.map((name) => meaningOf(name)?.role).filter((role) => role && ROLES.indexOf(role) < 3)).size;

function onlyOne([first, second]: Column[]): Column | undefined {
  return second ? refuse([], `"${first.name}" and "${second.name}" both give ${first.role}; keep one`) : first;
}

function placeColumns(known: Column[], { places }: Wanted): Columns {
  const all = known.filter(({ role }) => role === 'x' || role === 'y');
  // A plain x beside a longitude is metres on some map, which the ground may or may not share.
  const plain = places[0] === 'metres' ? 0 : places.length;
  const rankOf = ({ unit }: Column) => (unit ? places.indexOf(unit) : plain);
  const [x, y] = (['x', 'y'] as const).map((role) => {
    const named = all.filter((column) => column.role === role);
    if (named.length === 0) refuse([], `no column gives ${role}; name one ${role} or ${role === 'x' ? 'lon' : 'lat'}`);
    const usable = named.filter((column) => rankOf(column) >= 0);
    if (usable.length === 0) refuse([], `"${named[0].name}" is in ${named[0].unit}, but ${ONLY[places[0]]}`);
    const best = Math.min(...usable.map(rankOf));
    return onlyOne(usable.filter((column) => rankOf(column) === best)) as Column;
  });
  if (places.length > 1 && (x.unit === 'degrees') !== (y.unit === 'degrees'))
    refuse([], `only one of "${x.name}" and "${y.name}" is in degrees; name them lon and lat, or x and y`);
  return { x, y };
}

const ONLY = {
  degrees: 'places on this body are in degrees; give lon and lat, or give the config a site',
  metres: 'places on this body are in metres, and nothing says where it lies; give the config a site',
};

/** Other columns are passed over. Where a file's shapes give the places, no column need. */
export function columnsAt(place: () => Place, names: string[], wanted: Wanted, { hasShapes = false } = {}): Columns {
  return rewriteRefusal(
    () => findColumns(names, wanted, hasShapes),
    ({ reason }) => new InputError(reason, place()),
  );
}

function findColumns(names: string[], wanted: Wanted, hasShapes: boolean): Columns {
  const known = names.flatMap((name, index) => {
    const meaning = meaningOf(name);
    return meaning ? [{ ...meaning, index, name: name.trim() }] : [];
  });
  const giving = (role: Role) => known.filter((column) => column.role === role);
  const places = hasShapes ? {} : placeColumns(known, wanted);
  // Beside a diameter, a small d is a depth.
  const isDepth = ({ name }: Column) => /^d(\W|_|$)/.test(name) && giving('diameter').length > 1;
  const sizes = giving('diameter').filter((column) => !isDepth(column));
  const [size, again] = sizes.length > 0 ? sizes : giving('diameter');
  if (!size && !hasShapes) refuse([], 'no column gives diameter; name one diameter, diameter_km or radius');
  const isGazetteer = size && !size.unit && names.some((name) => GAZETTEER.test(name.trim()));
  const diameter: Column | undefined = isGazetteer ? { ...size, factor: 1000 * size.factor, unit: 'metres' } : size;
  const common = { ...places, diameter, diameter_again: again, id: onlyOne(giving('id')) };
  if (wanted.kind === 'boulders')
    return { ...common, height: onlyOne(giving('height')), burial: onlyOne(giving('burial')) };
  const age = names.find((name) => wordsOf(name)[0] === 'age');
  if (age && giving('age_gyr').length === 0)
    refuse([], `"${age.trim()}" has no known unit; name it age_gyr or age_myr`);
  // Our own lists are in metres.
  const isOurs = diameter && names.includes('floor_depth');
  return {
    ...common,
    age_gyr: onlyOne(giving('age_gyr')),
    diameter: isOurs ? { ...diameter, unit: 'metres' } : diameter,
  };
}
