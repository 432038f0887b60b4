import { InputError } from '../../../core/input/errors.ts';
import { idFrom, stream } from '../../../core/math/hash.ts';
import { FeatureTable } from '../../../terrain/features/table.ts';
import { type Column, type Columns, inUnit, ROLES, type Role } from './columns.ts';

type Mark = '.' | ',';

const WHOLE = /^[+-]?\d+(e[+-]?\d+)?$/i;
/** A number with each decimal mark, and perhaps the other one, a space or an apostrophe between its thousands. */
const WRITTEN: Record<Mark, RegExp> = {
  '.': /^[+-]?((\d+|[1-9]\d{0,2}([,\s'’]\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ',': /^[+-]?((\d+|[1-9]\d{0,2}([.\s'’]\d{3})+)(,\d*)?|,\d+)(e[+-]?\d+)?$/i,
};
const PLAIN = /^-?\d+\.\d+$/;
const NO_VALUE = /^(|-|nan|na|n\/a|#n\/a|null|none)$/i;

const read = (text: string, mark: Mark): number =>
  WRITTEN[mark].test(text)
    ? Number(text.replace(mark === '.' ? /[,\s'’]/g : /[.\s'’]/g, '').replace(',', '.'))
    : Number.NaN;

/** Where each role is in a row. A row also says whether its place is in degrees, and where it is in its file. */
export const AT = Object.fromEntries([...ROLES, 'inDegrees', 'origin'].map((role, at) => [role, at])) as Record<
  Role | 'inDegrees' | 'origin',
  number
>;
const NEEDED = AT.diameter + 1;
const SIZES = [AT.diameter, AT.diameter_again, AT.height];
const WITH_UNIT = /(?<=\d)\s*([a-z]+)$/i;
/** The letter of a hemisphere, as in 43.3°S or W 11.4. */
const HEMISPHERE = /^([nsew])\s*(?=[\d.])|(?<=[\d°])\s*([nsew])$/i;

/**
 * Collects a catalogue's rows as numbers, NaN where there are none. A file has one decimal mark, which the first number
 * that can be read only one way settles. Until then, numbers such as 1,234 wait.
 */
export class CatalogueRows {
  readonly table = new FeatureTable(AT.origin + 1);
  /** The heading of the sizes, if it names no unit. */
  unitlessSize: string | undefined;
  /** Whether any place was given in degrees. */
  hasDegrees = false;
  private settled: { mark: Mark; text: string; at: number } | undefined;
  private readonly waiting: { text: string; column: Column; at: number; role: number }[] = [];

  constructor(
    readonly file: string,
    /** From a row's origin, which is whatever its reader finds cheap to note. Without it, origins count features. */
    private readonly lineAt?: (origin: number) => number,
  ) {}

  /** Returns where the row is. */
  add(cells: readonly unknown[], columns: Columns, origin: number): number {
    const at = this.table.add();
    const { values } = this.table;
    values[at + AT.origin] = origin;
    values[at + AT.inDegrees] = Number(columns.x?.unit === 'degrees');
    if (columns.diameter && !columns.diameter.unit) this.unitlessSize = columns.diameter.name;
    for (let role = 0; role < ROLES.length; role++) {
      const column = columns[ROLES[role]];
      values[at + role] = Number.NaN;
      if (!column) continue;
      const given = cells[column.index];
      const cell = Number.isNaN(given) ? '' : (given ?? '');
      const text = typeof cell === 'number' ? '' : (typeof cell === 'string' ? cell : JSON.stringify(cell)).trim();
      if (role === AT.id) values[at + role] = idOf(text || String(cell).trim());
      else if (typeof cell === 'number') values[at + role] = cell * column.factor;
      else if (this.settled?.mark === '.' && PLAIN.test(text)) values[at + role] = Number(text) * column.factor;
      else if (role < AT.diameter && HEMISPHERE.test(text)) values[at + role] = this.angle(text, column, at, role);
      else if (SIZES.includes(role) && WITH_UNIT.test(text)) values[at + role] = this.length(text, column, at, role);
      else values[at + role] = this.number(text, column, at, role) * column.factor;
    }
    return at;
  }

  private length(given: string, column: Column, at: number, role: number): number {
    const own = inUnit(column, WITH_UNIT.exec(given)?.[1] ?? '');
    if (!own) this.refuse(at, `${column.name} must be a number, not ${shown(given)}`);
    if (role === AT.diameter) this.unitlessSize = undefined;
    return this.number(given.replace(WITH_UNIT, ''), own, at, role) * own.factor;
  }

  private angle(given: string, column: Column, at: number, role: number): number {
    const [, before, after] = HEMISPHERE.exec(given) as string[];
    const side = (role === AT.x ? 'ew' : 'ns').indexOf((before ?? after).toLowerCase());
    const text = given.replace(HEMISPHERE, '');
    if (side < 0 || column.unit === 'metres' || /^[-−–]/.test(text))
      this.refuse(at, `${column.name} must be a number, not ${shown(given)}`);
    this.table.values[at + AT.inDegrees] = 1;
    return this.number(text, { ...column, factor: side ? -1 : 1 }, at, role) * (side ? -1 : 1);
  }

  private number(given: string, column: Column, at: number, role: number): number {
    const { settled } = this;
    if (WHOLE.test(given)) return Number(given);
    if (NO_VALUE.test(given)) return role < NEEDED ? this.refuse(at, `${column.name} has no value`) : Number.NaN;
    const text = given
      .replace(/[\uff0b-\uff19]/g, (wide) => wide.normalize('NFKC'))
      .replace(/[−–]/g, '-')
      .replace(/^\((.*)\)$/, '-$1')
      .replace(/\s*°$/, '');
    const value = settled ? read(text, settled.mark) : Number.NaN;
    if (!Number.isNaN(value)) return value;
    const [withPoint, withComma] = [read(text, '.'), read(text, ',')];
    const marks = [withPoint, withComma].filter((each) => !Number.isNaN(each));
    if (marks.length === 0) this.refuse(at, `${column.name} must be a number, not ${shown(given)}`);
    if (settled) {
      const other = `${shown(settled.text)} ${this.lineAt ? 'on line' : 'in feature'} ${this.lineOf(settled.at)}`;
      this.refuse(at, `${shown(given)} and ${other} have different decimal marks; use one throughout`);
    }
    if (marks.length === 1) this.settled = { mark: Number.isNaN(withPoint) ? ',' : '.', text, at };
    else if (withPoint !== withComma) this.waiting.push({ text, column, at, role });
    return marks[0];
  }

  /** Reads the numbers that waited. `pointIsUsual` says that this kind of file writes 1.234 for a little over one. */
  finish(pointIsUsual: boolean): this {
    for (const { text, column, at, role } of this.waiting) {
      const mark = this.settled?.mark ?? (pointIsUsual && text.includes('.') ? '.' : undefined);
      const either = `${read(text, '.')} or ${read(text, ',')}`;
      if (!mark)
        this.refuse(at, `${column.name} ${shown(text)} could be ${either}; drop the separator, or add a last 0`);
      this.table.values[at + role] = read(text, mark) * column.factor;
    }
    return this;
  }

  private lineOf(at: number): number {
    const origin = this.table.values[at + AT.origin];
    return this.lineAt?.(origin) ?? origin + 1;
  }

  refuse(at: number, reason: string): never {
    const { file } = this;
    if (this.lineAt) throw new InputError(reason, { file, line: this.lineOf(at) });
    throw new InputError(`feature ${this.lineOf(at)}: ${reason}`, { file });
  }
}

const shown = (text: string): string => JSON.stringify(text.slice(0, 40));

/** A whole number that fits stands as it is, and a name such as 04-1-000123 is hashed into one. 0 is none. */
function idOf(text: string): number {
  if (NO_VALUE.test(text)) return 0;
  const digits = /^[1-9]\d{0,2}([,.\s'’]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text.replace(/[.,]0+$/, '');
  const id = /^\+?\d+$/.test(digits) ? Number(digits) : Number.NaN;
  return Number.isSafeInteger(id) ? id : idFrom(stream(1, text), stream(2, text));
}
