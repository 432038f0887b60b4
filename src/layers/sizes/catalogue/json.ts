/** Catalogues as lists of objects, and as GeoJSON. */
import * as jsonc from 'jsonc-parser';
import { JsonDocument } from '../../../core/input/document.ts';
import { InputError } from '../../../core/input/errors.ts';
import { type Feature, readFeatures } from './features.ts';
import type { Placing } from './placing.ts';
import { RecordReader } from './records.ts';
import { CatalogueRows } from './rows.ts';

/** Longer JSON goes to the built-in parser first, which is ten times as quick as one that takes comments. */
const LONG_JSON = 2 ** 22;

interface Root {
  readonly [key: string]: unknown;
  readonly crs?: { readonly properties?: { readonly name?: unknown } };
}

function parseJson(file: string, text: string): unknown {
  try {
    if (text.length > LONG_JSON) return JSON.parse(text);
  } catch {
    // It has comments, or a fault that the slower parser will name.
  }
  return new JsonDocument(file, text).value;
}

export async function readJson(file: string, text: string, placing: Placing): Promise<CatalogueRows> {
  const root = (parseJson(file, text) ?? {}) as Root;
  const keyOf = (wanted: string) => Object.keys(root).find((name) => name.toLowerCase() === wanted);
  const key = Array.isArray(root) ? undefined : (keyOf(placing.kind) ?? keyOf('features'));
  const entries = key === undefined ? root : root[key];
  if (!Array.isArray(entries))
    throw new InputError(`must hold a list, or {"${placing.kind}": [...]}, or a GeoJSON FeatureCollection`, { file });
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
  const placeOf = (index: number) => ({ file, line: lineAt(index) });
  if (key?.toLowerCase() === 'features') {
    const name = root.crs?.properties?.name;
    const crs = typeof name === 'string' ? name : undefined;
    return readFeatures(entries as Feature[], crs, new RecordReader(rows, placing, placeOf, true), placing);
  }
  const reader = new RecordReader(rows, placing, placeOf, false);
  for (const [index, entry] of entries.entries()) reader.add(entry, index);
  return rows.finish(true);
}
