/**
 * Builders for config fields. Each declares a field once, in zod, with its unit, range, default and description;
 * types, validation, JSON Schema and the reference pages all follow from that. A field with no default is required.
 */
import * as z from 'zod/mini';
import type { Condition } from './conditions.ts';

export type Schema<Value = unknown> = z.ZodMiniType<Value>;
export type Fields = Record<string, Schema>;
/** What a schema gives once defaults are filled in. */
export type Parsed<S extends Schema> = z.output<S>;
export type Values<F extends Fields> = { [Key in keyof F]: Parsed<F[Key]> };

export interface Notes {
  description?: string;
  unit?: string;
  /** Names a group or choice that has its own section in the reference. */
  title?: string;
  /** Stands in the reference for the whole of a group or choice that another page describes. */
  summary?: string;
  /** What each value of an enumeration means. */
  meanings?: Record<string, string>;
  /** The default of a field that stays undefined when it is left out. */
  implied?: unknown;
  /** All of these must hold for the field to be read. */
  conditions?: readonly Condition[];
  /** For a group: refuses what was typed, where keys that were left out would overrule it. */
  checkTyped?: (typed: object, parsed: never) => void;
}

export const notes = z.registry<Notes>();

function noted<S extends Schema>(schema: S, note: Notes): S {
  notes.add(schema as Schema, note);
  return schema;
}

export interface Range {
  min?: number;
  max?: number;
  /** Exclusive bounds. */
  above?: number;
  below?: number;
}

interface NumberOptions extends Range {
  default?: number;
  unit?: string;
}

function checksOf({ min, max, above, below }: Range) {
  return [
    ...(min === undefined ? [] : [z.gte(min)]),
    ...(above === undefined ? [] : [z.gt(above)]),
    ...(max === undefined ? [] : [z.lte(max)]),
    ...(below === undefined ? [] : [z.lt(below)]),
  ];
}

/** The default is parsed like a user's value, so `{}` takes a group's own defaults. */
function withDefault<Value>(schema: Schema<Value>, value: unknown, note: Notes): Schema<Value> {
  return noted(value === undefined ? schema : z.prefault(schema, value), note);
}

/** An angle as text, such as "30deg". */
export const DEGREES_TEXT = /^\s*([+-]?(?:\d+\.?\d*|\.\d+))\s*(?:°|deg|degrees?)\s*$/;
/** By a field's unit, how much of it makes a half turn. */
const HALF_TURNS: Record<string, number | undefined> = { rad: Math.PI, deg: 180, degrees: 180, '°': 180 };

export const isAngle = (unit = ''): boolean => unit in HALF_TURNS;

/** A value as typed, with an angle in words turned into a field's unit. */
export function inUnit(typed: unknown, unit = ''): unknown {
  const [halfTurn, degrees] = [HALF_TURNS[unit], typeof typed === 'string' && DEGREES_TEXT.exec(typed)?.[1]];
  if (!halfTurn || !degrees) return typed;
  return halfTurn === 180 ? Number(degrees) : (Number(degrees) / 180) * halfTurn;
}

export function number(options: NumberOptions, description = ''): Schema<number> {
  const { unit } = options;
  const plain = z.number().check(...checksOf(options));
  const schema = isAngle(unit)
    ? z.pipe(
        z.transform((typed) => inUnit(typed, unit)),
        noted(plain, { unit }),
      )
    : plain;
  return withDefault(schema as Schema<number>, options.default, { description, unit });
}

export function integer(options: NumberOptions, description = ''): Schema<number> {
  // Not z.int(), which stops at 2^53: seeds from other programs run to 2^64.
  const schema = z.number().check(z.multipleOf(1), ...checksOf(options));
  return withDefault(schema, options.default, { description, unit: options.unit });
}

export function boolean(value: boolean, description: string): Schema<boolean> {
  return withDefault(z.boolean(), value, { description });
}

export function text(options: { default?: string }, description = ''): Schema<string> {
  const schema = options.default === undefined ? z.string().check(z.minLength(1)) : z.string();
  return withDefault(schema, options.default, { description });
}

/** A number from 0 to 1. */
export const share = (value: number, description: string): Schema<number> =>
  number({ default: value, min: 0, max: 1 }, description);

export const seed = (value: number, description: string): Schema<number> =>
  integer({ default: value, min: 0 }, description);

/** One of several words, each given with its meaning. */
export function oneOf<Word extends string>(
  meanings: Record<Word, string>,
  value: NoInfer<Word> | undefined,
  description: string,
): Schema<Word> {
  const schema = noted(z.enum(Object.keys(meanings) as Word[]), { meanings });
  return withDefault(schema as Schema<Word>, value, { description, meanings });
}

/** A field that may be null. Left out, it is `value`. */
export function optional<Value>(
  schema: Schema<Value>,
  description?: string,
  value: object | null = null,
): Schema<Value | null> {
  const note = notes.get(schema);
  return withDefault(z.nullable(schema), value, { unit: note?.unit, description: description ?? note?.description });
}

/** A field with a default that gives way to other fields, so its reader must be able to tell that it was left out. */
export function implied<Value>(
  schema: Schema<Value>,
  value: NoInfer<Value>,
  description: string,
): Schema<Value | undefined> {
  return noted(z.optional(schema), { description, unit: notes.get(schema)?.unit, implied: value });
}

export function list<Item>(
  item: Schema<Item>,
  options: { default?: unknown[]; minItems?: number; maxItems?: number },
  description: string,
): Schema<Item[]> {
  const checks = [
    ...(options.minItems === undefined ? [] : [z.minLength(options.minItems)]),
    ...(options.maxItems === undefined ? [] : [z.maxLength(options.maxItems)]),
  ];
  return withDefault(z.array(item).check(...checks), options.default, { description, unit: notes.get(item)?.unit });
}

/** Fields that are read only under a condition. Where it fails, one that is set away from its default is refused. */
export function when<F extends Fields>(condition: Condition, fields: F): F {
  const entries = Object.entries(fields).map(([name, schema]) => {
    const note = notes.get(schema);
    // A copy, since other groups may share the field.
    return [
      name,
      noted(z.clone(schema, schema.def), { ...note, conditions: [condition, ...(note?.conditions ?? [])] }),
    ];
  });
  return Object.fromEntries(entries);
}

/** An object with the given fields and no others. */
export function group<F extends Fields>(
  title: string,
  fields: F,
  checkTyped?: (typed: object, parsed: Values<F>) => void,
): Schema<Values<F>> {
  return noted(z.strictObject(fields), { title, checkTyped }) as unknown as Schema<Values<F>>;
}

/** One alternative of a choice: an object that says which it is by its `type`. */
export function alternative<Type extends string, F extends Fields>(
  type: Type,
  description: string,
  fields: F,
): Schema<{ type: Type } & Values<F>> {
  const schema = z.strictObject({ type: z.literal(type), ...fields });
  return noted(schema, { description }) as unknown as Schema<{ type: Type } & Values<F>>;
}

export function choice<A extends Schema[]>(title: string, alternatives: [...A], note: Notes = {}) {
  const schema = z.discriminatedUnion('type', alternatives as unknown as [z.ZodMiniObject]);
  return noted(schema, { ...note, title }) as unknown as Schema<Parsed<A[number]>>;
}

/** A group or choice as a field of another. `value` is its default, as a user would write it. */
export function nested<Value>(schema: Schema<Value>, value: object | undefined, description: string): Schema<Value> {
  return withDefault(value === undefined ? z.lazy(() => schema) : schema, value, { description });
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A group as a field with defaults of its own: keys that a user leaves out come from `value`, not from the group. */
export function preset<Value>(schema: Schema<Value>, value: object, description: string): Schema<Value> {
  const overValue = z.transform((given) => (isObject(given) ? { ...value, ...given } : given));
  return withDefault(z.pipe(overValue, schema) as Schema<Value>, value, { description });
}

/** For a schema that contains itself. */
export const later = <Value>(schema: () => Schema<Value>): Schema<Value> => z.lazy(schema);
