import { closest, distance } from 'fastest-levenshtein';
import { describe, type Kind, rangeInWords } from './describe.ts';
import { type FieldPath, refuse } from './errors.ts';
import type { Schema } from './fields.ts';

export const MAX_NESTING = 64;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Checks a value against a schema and fills in its defaults. The first fault is refused by its path. */
export function validate<Value>(schema: Schema<Value>, input: unknown): Value {
  const value = withoutRemarks(input, []);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // A misspelt key also shows as a missing one, and the misspelling is the more useful to hear of.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = issue.path as FieldPath;
  return explain(schema, value, path, 0, issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined);
}

/** Drops `$schema` and keys that start with an underscore. */
function withoutRemarks(value: unknown, path: FieldPath): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (path.length > MAX_NESTING) refuse(path.slice(0, 2), `nested more than ${MAX_NESTING} levels deep`);
  if (Array.isArray(value)) return value.map((item, index) => withoutRemarks(item, [...path, index]));
  const entries = Object.entries(value).filter(([key]) => !key.startsWith('_') && key !== '$schema');
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutRemarks(item, [...path, key])]));
}

/** Walks the schema and the value together down to the fault, and refuses it in a user's words. */
function explain(schema: Schema, value: unknown, path: FieldPath, depth: number, unknownKey?: string): never {
  const kind = describe(schema);
  const key = path[depth];
  if (kind.kind === 'optional') return explain(kind.of, value, path, depth, unknownKey);
  if (kind.kind === 'choice' && isObject(value)) {
    const chosen = kind.alternatives.find(({ type }) => type === value.type);
    if (chosen) return explain(chosen.schema, value, path, depth, unknownKey);
    const types = kind.alternatives.map(({ type }) => type);
    if (value.type === undefined) refuse(path, `missing; give one of ${types.join(', ')}`);
    refuse(path, unknownWord('type', String(value.type), types));
  }
  if (kind.kind === 'array' && Array.isArray(value) && typeof key === 'number') {
    return explain(kind.of, value[key], path, depth + 1, unknownKey);
  }
  if (kind.kind === 'object' && isObject(value)) {
    const field = kind.fields.find(({ name }) => name === key);
    if (field) return explain(field.schema, value[field.name], path, depth + 1, unknownKey);
    const names = kind.fields.map(({ name }) => name);
    if (unknownKey !== undefined) refuse([...path, unknownKey], unknownWord('key', unknownKey, names));
  }
  if (kind.kind === 'enum' && typeof value === 'string') {
    refuse(path, unknownWord('value', value, Object.keys(kind.meanings)));
  }
  return refuse(
    path,
    value === undefined ? `missing; give ${expected(kind)}` : `must be ${expected(kind)}, not ${shown(value)}`,
  );
}

/** A message for a word that is none of the known ones, with the nearest of them. */
export function unknownWord(what: string, word: string, known: string[]): string {
  if (known.length === 0) return `unknown ${what} ${shown(word)}; there are none here`;
  const lowerCase = word.toLowerCase().slice(0, 100);
  const nearest =
    known.find((name) => name.length > 3 && lowerCase.startsWith(`${name}_`)) ?? closest(lowerCase, known);
  const others = distance(lowerCase, nearest) > 2 && known.length > 1 ? ` The choices are ${known.join(', ')}.` : '';
  return `unknown ${what} ${shown(word)}; did you mean "${nearest}"?${others}`;
}

function expected(kind: Kind): string {
  switch (kind.kind) {
    case 'number':
    case 'integer':
      if (kind.minimum !== undefined && kind.minimum === kind.maximum) return String(kind.minimum);
      return `${kind.kind === 'number' ? 'a number' : 'a whole number'} ${rangeInWords(kind)}`.trim();
    case 'boolean':
      return 'true or false';
    case 'string':
      return 'some text in double quotes';
    case 'enum':
      return `one of ${Object.keys(kind.meanings).join(', ')}`;
    case 'array': {
      const { minItems: minimum, maxItems: maximum } = kind;
      const length = minimum !== undefined && minimum === maximum ? minimum : rangeInWords({ minimum, maximum });
      return length ? `a list of ${length} ${(maximum ?? minimum) === 1 ? 'item' : 'items'}` : 'a list in [ ]';
    }
    case 'choice':
      return `an object such as { "type": "${kind.alternatives[0].type}" }`;
    default:
      return 'an object in { }';
  }
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (isObject(value)) return 'an object';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : String(value);
}
