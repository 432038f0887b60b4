/** A plain description of a schema, for all that reads one: error messages, printed schemas, reference pages. */
import type * as z from 'zod/mini';
import type { Condition } from './conditions.ts';
import { notes, type Schema } from './fields.ts';

export interface Bounds {
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: boolean;
  exclusiveMaximum?: boolean;
}

export type Kind =
  | ({ kind: 'number' | 'integer' } & Bounds)
  | { kind: 'boolean' | 'string' }
  | { kind: 'enum'; meanings: Record<string, string> }
  | { kind: 'optional'; of: Schema }
  | { kind: 'array'; of: Schema; minItems?: number; maxItems?: number }
  | { kind: 'object'; schema: Schema; title: string; fields: Field[] }
  | { kind: 'choice'; schema: Schema; title: string; alternatives: Alternative[] };

export interface Field {
  name: string;
  description: string;
  unit: string;
  schema: Schema;
  /** With every nested default filled in; undefined for a required field. */
  default: unknown;
  /** All must hold for it to be read. */
  conditions: readonly Condition[];
}

export interface Alternative {
  type: string;
  description: string;
  schema: Schema;
}

const definitionOf = (schema: Schema) => (schema as unknown as z.core.$ZodTypes)._zod.def;
const checksOf = (schema: Schema) =>
  (definitionOf(schema).checks ?? []).map((check) => (check as z.core.$ZodChecks)._zod.def);

function describeNumber(schema: Schema): Kind {
  const kind: Kind = { kind: 'number' };
  for (const check of checksOf(schema)) {
    if (check.check === 'multiple_of') kind.kind = 'integer';
    if (check.check === 'greater_than')
      Object.assign(kind, { minimum: check.value, exclusiveMinimum: !check.inclusive });
    if (check.check === 'less_than') Object.assign(kind, { maximum: check.value, exclusiveMaximum: !check.inclusive });
  }
  return kind;
}

function describeArray(schema: Schema, of: Schema): Kind {
  const kind: Kind = { kind: 'array', of };
  for (const check of checksOf(schema)) {
    if (check.check === 'min_length') kind.minItems = check.minimum;
    if (check.check === 'max_length') kind.maxItems = check.maximum;
  }
  return kind;
}

function describeField(name: string, schema: Schema): Field {
  const { description = '', unit = '', implied, conditions = [] } = notes.get(schema) ?? {};
  return { name, description, unit, schema, conditions, default: implied ?? schema.safeParse(undefined).data };
}

function describeAlternative(schema: Schema): Alternative {
  const { type } = (schema as z.ZodMiniObject<{ type: z.ZodMiniLiteral<string> }>).shape;
  return { type: type.def.values[0], description: notes.get(schema)?.description ?? '', schema };
}

const described = new WeakMap<Schema, Kind>();

/** One level of a schema. Describe what it holds in turn: schemas may contain themselves. */
export function describe(schema: Schema): Kind {
  const kind = described.get(schema) ?? kindOf(schema);
  described.set(schema, kind);
  return kind;
}

function kindOf(schema: Schema): Kind {
  const definition = definitionOf(schema);
  const { title = '', meanings = {} } = notes.get(schema) ?? {};
  switch (definition.type) {
    case 'prefault':
    case 'optional':
      return describe(definition.innerType as Schema);
    case 'pipe':
      return describe(definition.out as Schema);
    case 'lazy':
      return describe(definition.getter() as Schema);
    case 'number':
      return describeNumber(schema);
    case 'boolean':
    case 'string':
      return { kind: definition.type };
    case 'enum':
      return { kind: 'enum', meanings };
    case 'nullable':
      return { kind: 'optional', of: definition.innerType as Schema };
    case 'array':
      return describeArray(schema, definition.element as Schema);
    case 'object': {
      const fields = Object.entries(definition.shape as Record<string, Schema>)
        .filter(([, field]) => definitionOf(field).type !== 'literal')
        .map(([name, field]) => describeField(name, field));
      return { kind: 'object', schema, title, fields };
    }
    case 'union': {
      const alternatives = (definition.options as Schema[]).map(describeAlternative);
      return { kind: 'choice', schema, title, alternatives };
    }
    default:
      throw new Error(`A schema of type ${definition.type} was not built with fields.ts`);
  }
}

export function fieldsOf(schema: Schema): Field[] {
  const kind = describe(schema);
  return kind.kind === 'object' ? kind.fields : [];
}

/** Every titled group and choice that a schema holds, itself first, in the order met. It does not look inside a closed one. */
export function definitionsIn(root: Schema, isClosed = (_schema: Schema) => false): Extract<Kind, { title: string }>[] {
  const found = new Map<Schema, Extract<Kind, { title: string }>>();
  const visit = (schema: Schema): void => {
    const kind = describe(schema);
    if ('of' in kind) visit(kind.of);
    if (!('title' in kind) || found.has(kind.schema)) return;
    found.set(kind.schema, kind);
    if (isClosed(kind.schema)) return;
    const fields = kind.kind === 'object' ? kind.fields : kind.alternatives.flatMap((each) => fieldsOf(each.schema));
    for (const field of fields) visit(field.schema);
  };
  visit(root);
  return [...found.values()];
}

/** A range in words, such as "above 0 and at most 1"; empty where there is none. */
export function rangeInWords({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Bounds): string {
  const short = (value: number) => (Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  const low = minimum === undefined ? '' : `${exclusiveMinimum ? 'above' : 'at least'} ${short(minimum)}`;
  const high = maximum === undefined ? '' : `${exclusiveMaximum ? 'below' : 'at most'} ${short(maximum)}`;
  return [low, high].filter(Boolean).join(' and ');
}
