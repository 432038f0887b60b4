/** Walks a config beside its schema, and proposes changes to each field. */
import { describe, fieldsOf } from '../../src/core/input/describe.ts';

/** One piece of code masks every layer, so that field is tried once. */
const nameOf = (title, type, name) =>
  title === 'Layer' && name === 'mask' ? 'Layer.mask' : `${title}${type ? `[${type}]` : ''}.${name}`;

/** Every field of a schema, named by the group or alternative that declares it. */
export const fieldNames = (kind) =>
  kind.fields?.map(({ name }) => `${kind.title}.${name}`) ??
  kind.alternatives.flatMap(({ type, schema }) => fieldsOf(schema).map(({ name }) => nameOf(kind.title, type, name)));

/**
 * Each place where a field stands in a parsed config. `way` runs from the outermost field down to this one, and
 * `distance` counts the levels since the config as typed last said anything.
 */
export function* placesIn(schema, value, typed, path = [], way = [], distance = 0) {
  const kind = describe(schema);
  if (value === null || value === undefined) return;
  if (kind.kind === 'optional') yield* placesIn(kind.of, value, typed, path, way, distance);
  if (kind.kind === 'array') {
    for (const [i, item] of value.entries()) yield* placesIn(kind.of, item, typed?.[i], [...path, i], way, distance);
  }
  if (!kind.title) return;
  const chosen = kind.alternatives?.find(({ type }) => type === value.type);
  for (const field of fieldsOf(chosen?.schema ?? schema)) {
    const name = nameOf(kind.title, chosen?.type, field.name);
    const step = { name, path: [...path, field.name], group: chosen?.schema ?? schema };
    const place = {
      path: step.path,
      way: [...way, step],
      distance: typed?.[field.name] === undefined ? distance + 1 : 0,
    };
    yield { ...place, schema: field.schema, value: value[field.name] };
    yield* placesIn(field.schema, value[field.name], typed?.[field.name], place.path, place.way, place.distance);
  }
}

/** Other values for a field, the mildest first. Some may be invalid. */
export function changesTo(schema, value) {
  const kind = describe(schema);
  switch (kind.kind) {
    case 'optional':
      if (value !== null) return [null, ...changesTo(kind.of, value)];
      return (
        { number: [0.4, 6, 0.001, 50], integer: [1, 0], enum: Object.keys(describe(kind.of).meanings ?? {}) }[
          describe(kind.of).kind
        ] ?? []
      );
    case 'number':
      if (!value) return [0.3, 5, 1000];
      return [0.7, 1.3, 0.1, 4, 0.001].map((factor) => factor * value);
    case 'integer':
      return [value + 1, value - 1, 2 * value, Math.ceil(value / 2), value + 16];
    case 'boolean':
      return [!value];
    case 'enum':
      return Object.keys(kind.meanings).filter((word) => word !== value);
    case 'string':
      return [/^2027-/.test(value) ? value.replace(/\d$/, '6') : `other-${value}`];
    case 'array':
      if (value.length === 0) return [];
      return [value.slice(1), ...changesTo(kind.of, value[0]).map((first) => [first, ...value.slice(1)])];
    case 'object':
      // Where a group is used twice, its own fields have already been shown live in the other place.
      return kind.fields
        .filter(({ name }) => typeof value[name] === 'number')
        .map(({ name, schema: inner }) => ({ ...value, [name]: changesTo(inner, value[name])[0] }));
    case 'choice':
      return kind.alternatives
        .filter(({ type }) => type !== value.type)
        .slice(0, 3)
        .map(({ type }) => ({ type }));
    default:
      return [];
  }
}

export const valueAt = (config, path) => path.reduce((object, key) => object?.[key], config);

export function withChange(around, [key, ...rest], value) {
  const member = rest.length > 0 ? withChange(around?.[key], rest, value) : value;
  return Array.isArray(around) ? around.with(key, member) : { ...around, [key]: member };
}
