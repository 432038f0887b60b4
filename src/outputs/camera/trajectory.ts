/** Reads a trajectory: a CSV file with a row for each frame. */
import Papa from 'papaparse';
import { formatNumber, InputError, rewriteRefusal } from '../../core/input/errors.ts';
import { type InputFile, readText } from '../../core/input/files.ts';
import { parseTime } from '../../core/input/time.ts';
import { unknownWord } from '../../core/input/validate.ts';
import type { Triple } from '../../core/math/rotation.ts';
import type { Body } from '../../terrain/bodies/body.ts';

const [MOST_MEGABYTES, MOST_FRAMES] = [32, 100_000];

/** One frame as it was typed. What it leaves out comes from the config. */
export interface Row {
  readonly position: Triple;
  readonly lookAt?: Triple;
  readonly azimuthDegrees?: number;
  readonly elevationDegrees?: number;
  readonly rollDegrees?: number;
  readonly timeMs?: number;
  readonly sun?: { azimuthDegrees: number; elevationDegrees: number };
  /** Refuses the row, or one of its two places. */
  refuse(reason: string, field?: 'position' | 'look_at'): never;
}

/** Each column, with its other names. */
const COLUMNS = {
  x: ['east', 'easting'],
  y: ['north', 'northing'],
  longitude: ['lon', 'long', 'lng'],
  latitude: ['lat'],
  height: ['z', 'altitude', 'alt'],
  look_x: ['look_at_x', 'target_x'],
  look_y: ['look_at_y', 'target_y'],
  look_height: ['look_z', 'look_at_z', 'look_at_height', 'target_z', 'target_height'],
  azimuth_degrees: ['heading_degrees'],
  elevation_degrees: ['pitch_degrees'],
  roll_degrees: [],
  time: ['utc', 'date'],
  sun_azimuth_degrees: [],
  sun_elevation_degrees: [],
} satisfies Record<string, string[]>;
type Column = keyof typeof COLUMNS;

/** These are for people. The blank one is the index that pandas writes. */
const REMARKS = [
  '',
  'frame',
  'index',
  'id',
  'name',
  'note',
  'notes',
  'comment',
  'comments',
  'remark',
  'remarks',
  'label',
];
const NEEDED_TOGETHER: Column[][] = [
  ['x', 'y'],
  ['longitude', 'latitude'],
  ['look_x', 'look_y', 'look_height'],
  ['sun_azimuth_degrees', 'sun_elevation_degrees'],
];
const RIVALS: Column[][] = [
  ['x', 'longitude'],
  ['look_x', 'azimuth_degrees'],
  ['look_x', 'elevation_degrees'],
  ['time', 'sun_azimuth_degrees'],
];
const UP_TO_90: Column[] = ['latitude', 'elevation_degrees', 'sun_elevation_degrees'];
/** What a spreadsheet leaves where a formula failed, such as #DIV/0!, which is no remark. */
const FAILED_CELL = /^"?#[A-Z][A-Z/0]+[!?]?"?[,;\t]/;
/** What stands above the line that names a place's columns is titles. */
const HEADER = /(?<![a-z])(x|east(ing)?|lon(g|gitude)?|lng)(?![a-z]).*(?<![a-z])(z|height|alt(itude)?)(?![a-z])/i;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function columnNamed(typed: string, fail: (reason: string) => never): Column | undefined {
  const words =
    typed
      .toLowerCase()
      .replace('°', ' deg')
      .match(/[\p{L}\d]+/gu) ?? [];
  const name = words.join('_').replace(/_deg$/, '_degrees');
  if (REMARKS.includes(name)) return undefined;
  const names = Object.keys(COLUMNS) as Column[];
  const called = (word: string) => names.find((column) => [column, ...COLUMNS[column]].includes(word));
  const isAngle = (column?: Column) => column === 'longitude' || column === 'latitude';
  const [inMetres, inDegrees] = [called(name.replace(/_m$/, '')), called(name.replace(/_degrees$/, ''))];
  const column = inMetres ?? (isAngle(inDegrees) ? inDegrees : undefined);
  if (column) return column;
  if (called(`${name}_degrees`)) fail(`the column "${typed}" has no unit; call it ${called(`${name}_degrees`)}`);
  return fail(unknownWord('column', typed, names));
}

function readHeader(cells: string[], fail: (reason: string) => never): (Column | undefined)[] {
  const columns = cells.map((cell) => columnNamed(cell, fail));
  const has = (column: Column) => columns.includes(column);
  const twice = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (twice) fail(`two columns give ${twice}`);
  for (const set of NEEDED_TOGETHER)
    if (set.some(has) && !set.every(has)) fail(`has ${set.find(has)} but no ${set.find((each) => !has(each))}`);
  for (const pair of RIVALS) if (pair.every(has)) fail(`has both ${pair.join(' and ')}; give one or the other`);
  if (!has('height') || !(has('x') || has('longitude'))) fail('needs the columns x, y and height');
  return columns;
}

export function readTrajectory(input: InputFile, { projection }: Body): Row[] {
  const file = input.name;
  // NumPy writes its header as a remark.
  const lines = readText(input, MOST_MEGABYTES)
    .split(/\r\n|\r|\n/)
    .map((text, index) => ({ text: text.replace(/^\s*#\s*(?=x\s*[,;\t ]\s*y\s*[,;\t ])/i, ''), line: index + 1 }))
    .filter(({ text }) => !/^(\s*"?#|sep=.$|[\s,;]*$)/.test(text) || FAILED_CELL.test(text));
  const titles = lines.findIndex(({ text }) => HEADER.test(text) || /^\W*\d[\d.]*\s*[,;\t ]\W*\d/.test(text));
  if (titles > 0 && HEADER.test(lines[titles].text)) lines.splice(0, titles);
  const failAt = (line?: number) => (reason: string) => {
    throw new InputError(reason, { file, line });
  };
  if (lines.length < 2) failAt()('has no frames; give a header such as x,y,height, and a row for each');
  if (lines.length > MOST_FRAMES + 1) failAt()(`has more than the limit of ${formatNumber(MOST_FRAMES)} frames`);
  const delimiter = [';', '\t', ','].find((each) => lines[0].text.includes(each));
  const cellsOf = (text: string, line: number) => {
    if (!delimiter) return text.trim().split(/\s+/);
    const { data, errors } = Papa.parse<string[]>(text.trimEnd().replaceAll(`${delimiter} "`, `${delimiter}"`), {
      delimiter,
    });
    if (errors.length > 0) failAt(line)('a quote is not closed, or has text after it');
    return data[0].map((cell) => cell.trim());
  };
  const header = cellsOf(lines[0].text, lines[0].line);
  if (header.every((cell) => DECIMAL.test(cell)))
    failAt(lines[0].line)('has no header; begin with one such as x,y,height');
  const columns = readHeader(header, failAt(lines[0].line));
  const width = header.findLastIndex(Boolean) + 1;
  if (columns.includes('longitude') && !projection)
    failAt(lines[0].line)('has latitudes, but this ground lies nowhere; give x and y, or give the config a "site"');

  return lines.slice(1).map(({ text, line }) => {
    const [cells, fail] = [cellsOf(text, line), failAt(line)];
    if (cells.slice(width).some(Boolean)) fail(`has ${cells.length} values under ${width} headers`);
    const cellOf = (column: Column) => cells[columns.indexOf(column)] || fail(`${column} has no value`);
    const numberOf = (column: Column) => {
      if (!columns.includes(column)) return undefined;
      const typed = cellOf(column).replace('−', '-');
      // Only a file parted by semicolons is sure to mean a decimal by a comma.
      const plain = delimiter === ';' ? typed.replace(',', '.') : typed;
      if (!DECIMAL.test(plain) || !Number.isFinite(+plain))
        fail(`${column} must be a number, not "${typed.slice(0, 40)}"`);
      if (UP_TO_90.includes(column) && Math.abs(+plain) > 90) fail(`${column} must be from -90 to 90, not ${typed}`);
      return +plain;
    };
    const all = (...wanted: Column[]) => (columns.includes(wanted[0]) ? (wanted.map(numberOf) as number[]) : undefined);
    const [degrees, target] = [all('longitude', 'latitude'), all('look_x', 'look_y', 'look_height')];
    const [x, y] = degrees && projection ? projection.fromLonLat(degrees[0], degrees[1]) : (all('x', 'y') as number[]);
    const sun = all('sun_azimuth_degrees', 'sun_elevation_degrees');
    const time = columns.includes('time') && cellOf('time');
    return {
      position: [x, y, numberOf('height') as number],
      lookAt: target && [target[0], target[1], target[2]],
      azimuthDegrees: numberOf('azimuth_degrees'),
      elevationDegrees: numberOf('elevation_degrees'),
      rollDegrees: numberOf('roll_degrees'),
      timeMs: time
        ? rewriteRefusal(
            () => parseTime(time),
            ({ reason }) => fail(`time ${reason}`),
          )
        : undefined,
      sun: sun && { azimuthDegrees: sun[0], elevationDegrees: sun[1] },
      refuse: fail,
    };
  });
}
