/** The .scc and .diam counts of craterstats (Michael and Neukum 2010), whose diameters are kilometres. */
import { InputError } from '../../../core/input/errors.ts';
import { columnsAt, type Wanted } from './columns.ts';
import { CatalogueRows } from './rows.ts';

const TABLE_START = /^\s*crater\s*=\s*\{(.*)/i;
const NO_PLACES =
  'this count has sizes but no places, so its craters cannot be put on the ground; ' +
  'use its .scc or shapefile, or give the layer a density';

export const isCraterstats = (text: string): boolean => /^[ \t]*crater[ \t]*=[ \t]*\{/im.test(text);

export function readCraterstats(file: string, text: string, wanted: Wanted): CatalogueRows {
  const lines = text.split('\n').map((line) => line.replace(/#.*/, ''));
  const start = lines.findIndex((line) => TABLE_START.test(line));
  const names =
    TABLE_START.exec(lines[start] ?? '')?.[1]
      .trim()
      .split(/[\s,]+/) ?? [];
  if (start < 0) throw new InputError('has no table that starts "crater = {"', { file });
  const place = { file, line: start + 1 };
  if (!names.some((name) => /^lon/i.test(name))) throw new InputError(NO_PLACES, place);
  const inKilometres = names.map((name) => (/^diam(eter)?$/i.test(name) ? `${name} (km)` : name));
  const columns = columnsAt(() => place, inKilometres, wanted);
  const rows = new CatalogueRows(file, (index) => index + 1);
  for (let index = start + 1; index < lines.length; index++) {
    const [row, ...closed] = lines[index].split('}');
    // A comma between two digits is a decimal mark, unless the row has no other separator.
    const cells = row.trim().split(/\s/.test(row.trim()) ? /,?\s+/ : ',');
    if (cells[0] !== '' && cells.length !== names.length)
      throw new InputError(`has ${cells.length} values under ${names.length} headers`, { file, line: index + 1 });
    if (cells[0] !== '') rows.add(cells, columns, index);
    if (closed.length > 0) return rows.finish(true);
  }
  throw new InputError('the table of craters has no closing }, so the file may be cut short', place);
}
