/** Reads a catalogue of craters or boulders, as our lists write it or as people save one. */
import * as jsonc from 'jsonc-parser';
import Papa from 'papaparse';
import { JsonDocument } from '../../input/document.ts';
import { InputError, rewriteRefusal } from '../../input/errors.ts';
import { extensionOf, type InputFile, readText } from '../../input/files.ts';
import { type Columns, findColumns, headerScore } from './catalogue-columns.ts';
import { CatalogueRows } from './catalogue-rows.ts';

/** Just under the longest string that V8 holds. */
const MAX_MEGABYTES = 500;
const DELIMITERS = [',', ';', '\t', '|'];
/** The header must lie within this many characters of the start. */
const HEAD_LENGTH = 65_536;
/** Longer JSON goes to the built-in parser first, which is ten times as quick as one that takes comments. */
const LONG_JSON = 2 ** 22;

export function readCatalogue(file: InputFile, kind: string, isWholeBody: boolean): CatalogueRows {
  const text = readText(file, MAX_MEGABYTES);
  const isJson = extensionOf(file.name) === '.json' || /^\s*(\{|\[\s*\{)/.test(text);
  return isJson
    ? readJson(file.name, text, kind, isWholeBody)
    : readCsv(file.name, text.replace(/\r\n?/g, '\n'), isWholeBody);
}

function columnsOn(file: string, line: () => number, names: string[], isWholeBody: boolean): Columns {
  return rewriteRefusal(
    () => findColumns(names, isWholeBody),
    ({ reason }) => new InputError(reason, { file, line: line() }),
  );
}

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

const isBlank = (cell: string): boolean => cell.trim() === '';

function readCsv(file: string, text: string, isWholeBody: boolean): CatalogueRows {
  const { names, delimiter, line, end } = findHeader(file, text);
  const columns = columnsOn(file, () => line, names, isWholeBody);
  const lineAt = (offset: number) => {
    let count = 1;
    for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) count++;
    return count;
  };
  const rows = new CatalogueRows(file, lineAt);
  const width = names.findLastIndex((name) => !isBlank(name)) + 1;
  let next = end;
  Papa.parse<string[]>(text.slice(end), {
    delimiter,
    newline: '\n',
    step({ data: cells, errors, meta }) {
      const offset = next;
      next = end + meta.cursor;
      const fail = (reason: string) => {
        throw new InputError(reason, { file, line: lineAt(offset) });
      };
      const isRemark = cells[0].startsWith('#') && cells.length < width;
      if (isRemark || cells.every(isBlank) || cells.every((cell, i) => cell === names[i])) return;
      if (errors.length > 0) fail('a quote is not closed, or has text after it');
      if (cells.length > width && !cells.slice(width).every(isBlank))
        fail(`has ${cells.length} values under ${width} headers; put quotes around any that holds a "${delimiter}"`);
      rows.add(cells, columns, offset);
    },
  });
  return rows.finish(delimiter !== ';');
}

function parseJson(file: string, text: string): unknown {
  try {
    if (text.length > LONG_JSON) return JSON.parse(text);
  } catch {
    // It has comments, or a fault that the slower parser will name.
  }
  return new JsonDocument(file, text).value;
}

function readJson(file: string, text: string, kind: string, isWholeBody: boolean): CatalogueRows {
  const root = parseJson(file, text) ?? {};
  const key = Array.isArray(root) ? undefined : Object.keys(root).find((name) => name.toLowerCase() === kind);
  const entries = key === undefined ? root : (root as Record<string, unknown>)[key];
  if (!Array.isArray(entries)) throw new InputError(`must hold a list, or {"${kind}": [...]}`, { file });
  const lineAt = (index: number) => {
    const wanted = String(key === undefined ? [index] : [key, index]);
    let found = 1;
    const note = (_offset: number, _length: number, line: number, _column: number, path: () => jsonc.JSONPath) => {
      if (String(path()) === wanted) found = line + 1;
    };
    jsonc.visit(text, { onObjectBegin: note, onArrayBegin: note }, { allowTrailingComma: true });
    return found;
  };
  const rows = new CatalogueRows(file, lineAt);
  const layouts = new Map<string, Columns>();
  entries.forEach((entry, index) => {
    const names = Object.keys(entry ?? {}).map((name) => (name.startsWith('_') ? '' : name));
    const layout = names.join();
    const columns = layouts.get(layout) ?? columnsOn(file, () => lineAt(index), names, isWholeBody);
    layouts.set(layout, columns);
    rows.add(Object.values(entry), columns, index);
  });
  return rows.finish(true);
}
