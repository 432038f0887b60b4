import { InputError } from '../../input/errors.ts';
import { idFrom, stream } from '../../math/hash.ts';
import { FeatureTable } from '../../terrain/features/table.ts';
import { type Column, type Columns, ROLES } from './catalogue-columns.ts';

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

/** After the `ROLES`, each row holds where it is in its file. */
const ORIGIN = ROLES.length;

/**
 * Collects a catalogue's rows as numbers, in the order of `ROLES`. A file has one decimal mark, which the first number
 * that can be read only one way settles. Until then, numbers such as 1,234 wait.
 */
export class CatalogueRows {
  readonly table = new FeatureTable(ORIGIN + 1);
  private settled: { mark: Mark; text: string; at: number } | undefined;
  private readonly waiting: { text: string; column: Column; at: number; role: number }[] = [];

  constructor(
    private readonly file: string,
    /** From a row's origin, which is whatever its reader finds cheap to note. */
    private readonly lineAt: (origin: number) => number,
  ) {}

  add(cells: readonly unknown[], columns: Columns, origin: number): void {
    const at = this.table.add();
    const { values } = this.table;
    values[at + ORIGIN] = origin;
    for (let role = 0; role < ORIGIN; role++) {
      const column = columns[role];
      if (!column) continue;
      const cell = cells[column.index] ?? '';
      const text = typeof cell === 'number' ? '' : (typeof cell === 'string' ? cell : JSON.stringify(cell)).trim();
      if (ROLES[role] === 'id') values[at + role] = idOf(text || String(cell).trim());
      else values[at + role] = (typeof cell === 'number' ? cell : this.number(text, column, at, role)) * column.factor;
    }
  }

  private number(given: string, column: Column, at: number, role: number): number {
    const { settled } = this;
    if ((settled?.mark === '.' && PLAIN.test(given)) || WHOLE.test(given)) return Number(given);
    if (NO_VALUE.test(given)) return ROLES[role] === 'age_gyr' ? 0 : this.refuse(at, `${column.name} has no value`);
    const text = given.replace(/[−–]/g, '-').replace(/°$/, '');
    const value = settled ? read(text, settled.mark) : Number.NaN;
    if (!Number.isNaN(value)) return value;
    const [withPoint, withComma] = [read(text, '.'), read(text, ',')];
    const marks = [withPoint, withComma].filter((each) => !Number.isNaN(each));
    if (marks.length === 0) this.refuse(at, `${column.name} must be a number, not ${shown(given)}`);
    if (settled) {
      const other = `${shown(settled.text)} on line ${this.lineOf(settled.at)}`;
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
    return this.lineAt(this.table.values[at + ORIGIN]);
  }

  refuse(at: number, reason: string): never {
    throw new InputError(reason, { file: this.file, line: this.lineOf(at) });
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
