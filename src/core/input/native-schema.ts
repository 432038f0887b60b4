import { conditionsInWords } from './conditions.ts';
import { type Bounds, definitionsIn, describe, type Field, fieldsOf } from './describe.ts';
import type { Schema } from './fields.ts';

/** A schema in the native layout: a root and numbered definitions, with each field's unit, range and default. */
export function nativeSchema(root: Schema): object {
  const [top, ...definitions] = definitionsIn(root);
  const refs = new Map(definitions.map(({ schema }, index) => [schema, `d${index}`]));

  const node = (schema: Schema): object => {
    const kind = describe(schema);
    switch (kind.kind) {
      case 'object':
      case 'choice':
        return { kind: 'ref', ref: refs.get(kind.schema) };
      case 'optional':
      case 'array':
        return { kind: kind.kind, of: node(kind.of), default: blankOf(kind.of) };
      case 'enum':
        return { kind: 'enum', choices: Object.keys(kind.meanings), descriptions: Object.values(kind.meanings) };
      case 'integer':
        if (kind.minimum !== undefined && kind.minimum === kind.maximum) return { kind: 'integer', fixed: true };
        return (kind.minimum ?? -1) >= 0 ? { kind: 'integer', minimum: 0 } : { kind: 'integer' };
      default:
        return { kind: kind.kind };
    }
  };

  const field = (each: Field): object => {
    const bounds = boundsOf(each.schema);
    // A whole number that is fixed, or merely not negative, says so on its type.
    const isOnType = 'kind' in bounds && bounds.kind === 'integer' && bounds.minimum === (bounds.maximum ?? 0);
    const { minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Bounds = isOnType ? {} : bounds;
    return {
      name: each.name,
      description: `${each.description} ${conditionsInWords(each.conditions)}`.trim(),
      unit: each.unit,
      schema: node(each.schema),
      default: defaultOf(each),
      required: each.default === undefined || undefined,
      minimum,
      maximum,
      exclusive_minimum: exclusiveMinimum,
      exclusive_maximum: exclusiveMaximum,
    };
  };

  const definition = (kind: typeof top): object => {
    if (kind.kind === 'object') return { kind: 'object', fields: kind.fields.map(field) };
    const alternatives = kind.alternatives.map(({ type, description, schema }) => ({
      type,
      description,
      fields: fieldsOf(schema).map(field),
      default: { type, ...(blankOf(schema) as object) },
    }));
    return { kind: 'choice', alternatives };
  };

  return {
    schema_version: 1,
    root: definition(top),
    definitions: Object.fromEntries(definitions.map((kind, index) => [`d${index}`, definition(kind)])),
  };
}

/** The range of a field's numbers, through any list or null around them. */
export function boundsOf(schema: Schema): Bounds {
  const kind = describe(schema);
  if ('of' in kind) return boundsOf(kind.of);
  return kind.kind === 'number' || kind.kind === 'integer' ? kind : {};
}

/** The layout gives every field a default. A required one gets a blank for a form to start from. */
function defaultOf({ schema, default: value }: Field): unknown {
  if (value === undefined) return blankOf(schema);
  // A choice's default lacks its implied fields.
  const kind = describe(schema);
  const chosen = kind.kind === 'choice' && kind.alternatives.find(({ type }) => type === Object(value).type);
  return chosen ? { type: chosen.type, ...(blankOf(chosen.schema) as object), ...Object(value) } : value;
}

function blankOf(schema: Schema): unknown {
  const kind = describe(schema);
  switch (kind.kind) {
    case 'object':
      return Object.fromEntries(kind.fields.map((field) => [field.name, defaultOf(field)]));
    case 'choice':
      return { type: kind.alternatives[0].type, ...(blankOf(kind.alternatives[0].schema) as object) };
    case 'enum':
      return Object.keys(kind.meanings)[0];
    case 'integer':
      return kind.minimum === kind.maximum ? (kind.minimum ?? 0) : 0;
    default:
      return { number: 0, boolean: false, string: '', array: [], optional: null }[kind.kind];
  }
}
