/** The settings that could silence a field, and configs as a user would write them. */

import { describe, fieldsOf } from '../../src/core/input/describe.ts';
import { refuseUnread } from '../../src/core/input/unread.ts';
import { validate } from '../../src/core/input/validate.ts';
import { configSchema } from '../../src/outputs/config-schema.ts';
import { changesTo, withChange } from './changes.ts';

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * By a label, the values to try for each word, type or state of a field; and for its default, where that is blank or an
 * end of its range.
 */
function settingsOf({ schema, default: usual }, examples) {
  const kind = describe(schema);
  switch (kind.kind) {
    case 'boolean':
      return { true: [true], false: [false] };
    case 'enum':
      return Object.fromEntries(Object.keys(kind.meanings).map((word) => [word, [word]]));
    case 'choice':
      return Object.fromEntries(
        kind.alternatives.map(({ type }) => [type, [examples.find((each) => each.type === type) ?? { type }]]),
      );
    case 'optional':
      return { unset: [null], given: [...examples.filter(Boolean).slice(0, 2), ...changesTo(schema, null)] };
    default: {
      if (![kind.minimum, kind.maximum, [], ''].some((end) => isSame(end, usual))) return {};
      return { default: [usual], ...(typeof usual !== 'number' && { given: examples.slice(0, 2) }) };
    }
  }
}

/** Each way to set the other fields of the group in which a field stands. */
export const switchesBeside = ({ step: { group, path } }, examplesOf) =>
  fieldsOf(group)
    .filter(({ name }) => name !== path.at(-1) && name !== 'mask')
    .flatMap((field) =>
      Object.entries(settingsOf(field, examplesOf(field.name))).map(([setting, values]) => ({
        key: field.name,
        label: `${field.name}=${setting}`,
        values,
      })),
    );

/** Without the plain values that are at their defaults. `usual` is the default of the field that holds `value`. */
function written(schema, value, usual) {
  const kind = describe(schema);
  if (value === null || typeof value !== 'object') return value;
  if (kind.kind === 'optional') return written(kind.of, value, usual);
  if (kind.kind === 'array') return value.map((item) => written(kind.of, item));
  const chosen = kind.alternatives?.find(({ type }) => type === value.type);
  const kept = { ...value };
  for (const { name, schema: inner, default: own } of fieldsOf(chosen?.schema ?? schema)) {
    const around = usual && name in usual ? usual[name] : own;
    kept[name] = isSame(value[name], own) && isSame(own, around) ? undefined : written(inner, value[name], around);
  }
  return kept;
}

/** A config as a user would have it after removing each field that is refused as unread. Other faults are left in. */
export function withoutUnread(config) {
  for (let typed = written(configSchema(), config); ; ) {
    try {
      const parsed = validate(configSchema(), typed);
      refuseUnread(configSchema(), typed, parsed);
      return written(configSchema(), parsed);
    } catch (error) {
      if (!error.reason?.startsWith('is read only if')) return typed;
      typed = withChange(typed, error.place.path, undefined);
    }
  }
}
