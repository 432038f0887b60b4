/** Catalogues as spreadsheets and scripts save them. */
import Papa from 'papaparse';
import { InputError } from '../../../core/input/errors.ts';
import { type Columns, columnsAt, headerScore, type Wanted, withUnitRow } from './columns.ts';
import { AT, CatalogueRows } from './rows.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** The header must lie within this many characters of the start. */
const HEAD_LENGTH = 65_536;
/** How a row that sums up the others begins. The second kind could also be a rock's name. */
const SUMMARY = /^((grand |sub-?)?totals?|sum|summe|gesamt|average|mean|median|std\.? ?(dev\.?)?)\s*(:|\(.*\):?)?$/i;
const PERHAPS_SUMMARY = /^(totals?|sum|avg|average|mean|count|n|min|max|minimum|maximum)\b(?![/.]a)/i;
/** What a spreadsheet leaves in a cell whose formula failed, such as #N/A or #DIV/0!. */
const FAILED_CELL = /^#[A-Z][A-Z/0]+[!?]?$/;

/** The first line that names the most of the needed columns, under any delimiter. What is above it is titles. */
function findHeader(file: string, text: string) {
  let best = { score: 0, names: [''], delimiter: ',', line: 1, end: 0 };
  let end = 0;
  for (const [index, line] of text.slice(0, HEAD_LENGTH).split('\n').entries()) {
    end += line.length + 1;
    for (const delimiter of DELIMITERS.filter((each) => line.includes(each))) {
      const [names] = Papa.parse<string[]>(line, { delimiter }).data;
      const score = headerScore(names);
      if (score > best.score) best = { score, names, delimiter, line: index + 1, end };
    }
    if (best.score === 3) break;
  }
  if (best.score > 0) return best;
  throw new InputError('has no header row, such as x,y,diameter, parted by commas, semicolons or tabs', { file });
}

const isBlank = (cell = ''): boolean => cell.trim() === '';

const hasPlace = (cells: string[], { x, y }: Columns): boolean =>
  [x, y].every((column) => /^\W*[nsew]?\s*[\d.]/i.test(cells[column?.index ?? 0] ?? ''));

/** Whether the last row's value is the sum of the others', as in a total with no label. */
function endsInSum({ table: { values, end, stride } }: CatalogueRows, role: number): boolean {
  let sum = 0;
  for (let at = 0; at < end - stride; at += stride) sum += values[at + role];
  return end > 2 * stride && Math.abs(values[end - stride + role] - sum) <= 0.01 * Math.abs(sum);
}

export function readCsv(file: string, text: string, wanted: Wanted): CatalogueRows {
  const { names, delimiter, line, end: headerEnd } = findHeader(file, text);
  const [below] = text.slice(headerEnd, headerEnd + HEAD_LENGTH).split('\n', 1);
  const withUnits = withUnitRow(names, Papa.parse<string[]>(below, { delimiter }).data[0] ?? [], { file, line });
  const end = withUnits ? headerEnd + below.length + 1 : headerEnd;
  const columns = columnsAt(() => ({ file, line }), withUnits ?? names, wanted);
  const lineAt = (offset: number) => {
    let count = 1;
    for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) count++;
    return count;
  };
  const rows = new CatalogueRows(file, lineAt);
  const width = names.findLastIndex((name) => !isBlank(name)) + 1;
  let next = end;
  let followsSummary = false;
  let placeless: number | undefined;
  const refusePlaceless = (at: number) => rows.refuse(at, `${columns.x?.name} has no value`);
  Papa.parse<string[]>(text.slice(end), {
    delimiter,
    newline: '\n',
    step({ data: cells, errors, meta }) {
      const offset = next;
      next = end + meta.cursor;
      const fail = (reason: string) => {
        throw new InputError(reason, { file, line: lineAt(offset) });
      };
      const label = cells.find((cell) => !isBlank(cell))?.trim();
      const isRow = cells.length >= width && (hasPlace(cells, columns) || FAILED_CELL.test(cells[0]));
      const isRemark = (cells[0].startsWith('#') && !isRow) || cells.every((cell) => /^[\s=-]*$/.test(cell));
      if (isRemark || label === undefined || cells.every((cell, i) => cell === names[i])) return;
      followsSummary =
        SUMMARY.test(label) ||
        (PERHAPS_SUMMARY.test(label) && (followsSummary || !hasPlace(cells, columns)) && !/\d/.test(label));
      if (followsSummary) return;
      if (errors.length > 0) fail('a quote is not closed, or has text after it');
      if (cells.length > width && !cells.slice(width).every(isBlank))
        fail(`has ${cells.length} values under ${width} headers; put quotes around any that holds a "${delimiter}"`);
      if (placeless !== undefined) refusePlaceless(placeless);
      if ([columns.x, columns.y].some((column) => !isBlank(cells[column?.index ?? 0])))
        rows.add(cells, columns, offset);
      else placeless = rows.add(cells, { diameter: columns.diameter }, offset);
    },
  });
  rows.finish(delimiter !== ';');
  const { count, end: tableEnd, stride } = rows.table;
  // Of only three rows typed by hand, the last may well be the sum of the others by chance.
  if (count > 3 && [AT.x, AT.y, AT.diameter].every((role) => endsInSum(rows, role)))
    rows.refuse(tableEnd - stride, 'is the sum of the rows above; label it Total or, if it is not one, move it up');
  if (placeless === undefined) return rows;
  if (!endsInSum(rows, AT.diameter)) refusePlaceless(placeless);
  rows.table.dropLast();
  return rows;
}
