import { distance } from 'fastest-levenshtein';
import { describe, type Kind, rangeInWords } from './describe.ts';
import { type FieldPath, InputError, refuse, within } from './errors.ts';
import { type Fields, isObject, notes, type Schema } from './fields.ts';

export const MAX_NESTING = 64;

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

/** One for each field that `validate` would refuse in its turn, for a form to show at once. */
export function refusalsOf(schema: Schema, input: unknown): InputError[] {
  const value = withoutRemarks(input, []);
  const byPath = new Map<string, InputError>();
  for (const issue of schema.safeParse(value).error?.issues ?? []) {
    for (const key of issue.code === 'unrecognized_keys' ? issue.keys : [undefined]) {
      try {
        explain(schema, value, issue.path as FieldPath, 0, key);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        byPath.set(String(error.place.path), error);
      }
    }
  }
  return [...byPath.values()];
}

/** Checks those of a function's options that are given. */
export function checkOptions(fields: Fields, options: object): void {
  for (const [name, value] of Object.entries(options))
    if (value !== undefined && Object.hasOwn(fields, name)) within(name, () => validate(fields[name], value));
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
  if (value === undefined) refuse(path, `missing; give ${expected(kind)}`);
  const inRadians = notes.get(schema)?.unit === 'rad' ? '. That is in radians; type degrees as "30deg"' : '';
  return refuse(path, `must be ${expected(kind)}, not ${shown(value)}${inRadians}`);
}

/** A message for a word that is none of the known ones. It suggests one only if that is near. */
export function unknownWord(what: string, word: string, known: string[]): string {
  const unknown = `unknown ${what} ${shown(word)}`;
  if (known.length === 0) return `${unknown}; there are none here`;
  const near = nearestName(word.toLowerCase().slice(0, 100), known);
  return `${unknown}; ${near === undefined ? `the choices are ${known.join(', ')}` : `did you mean "${near}"?`}`;
}

/** A name with up to a third of its letters changed, or else the only one that adds or drops whole words. */
function nearestName(word: string, known: string[]): string | undefined {
  const editsTo = (name: string) => distance(word, name.toLowerCase());
  const [closest] = known.toSorted((one, other) => editsTo(one) - editsTo(other));
  const sorted = (name: string) => [...name.toLowerCase()].sort().join('');
  const isTransposed = editsTo(closest) === 2 && sorted(word) === sorted(closest);
  if (isTransposed || editsTo(closest) <= Math.max(word.length, closest.length) / 3) return closest;
  const holds = (whole: string, part: string) => part.length > 3 && `_${whole}_`.includes(`_${part}_`);
  const related = known.filter((name) => holds(word, name) || holds(name, word));
  return related.length === 1 ? related[0] : undefined;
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
