import { unmetOf } from './conditions.ts';
import { describe } from './describe.ts';
import { type FieldPath, refuse, within } from './errors.ts';
import { notes, type Schema } from './fields.ts';

const memberOf = (value: unknown, key: string | number): unknown => (value as Record<string, unknown> | null)?.[key];

/** To the six digits that the reference gives defaults to. */
const spelt = (value: unknown) =>
  JSON.stringify(value, (_, part) => (typeof part === 'number' ? Number(part.toPrecision(6)) : part));

/** Refuses the first field that is set away from its default and is not read. `parsed` is `typed` once validated. */
export function refuseUnread(root: Schema, typed: unknown, parsed: unknown): void {
  const settingAt = (path: FieldPath) => ({
    value: path.reduce(memberOf, parsed),
    isTyped: path.reduce(memberOf, typed) !== undefined,
  });

  /** `usual` is the default of the field being visited, which may differ from that of its group. */
  function visit(schema: Schema, given: unknown, value: unknown, usual: unknown, path: FieldPath): void {
    if (typeof given !== 'object' || given === null) return;
    const kind = describe(schema);
    if (kind.kind === 'optional') visit(kind.of, given, value, usual, path);
    if (kind.kind === 'choice') {
      const chosen = kind.alternatives.find(({ type }) => type === memberOf(value, 'type'));
      if (chosen) visit(chosen.schema, given, value, usual, path);
    }
    if (kind.kind === 'array') {
      for (const [index, item] of (given as unknown[]).entries())
        visit(kind.of, item, memberOf(value, index), memberOf(usual, index), [...path, index]);
    }
    if (kind.kind !== 'object') return;
    within(path, () => notes.get(kind.schema)?.checkTyped?.(given, value as never));
    for (const { name, schema: inner, conditions, default: own } of kind.fields) {
      if (memberOf(given, name) === undefined) continue;
      const unmet = unmetOf(conditions, path, settingAt);
      const [member, around] = [memberOf(value, name), memberOf(usual, name)];
      if (!unmet) visit(inner, memberOf(given, name), member, around ?? own, [...path, name]);
      else if (![own, around].map(spelt).includes(spelt(member)))
        refuse([...path, name], `is read only if ${unmet.words.replaceAll('`', '"')}; change that, or remove this`);
    }
  }

  visit(root, typed, parsed, undefined, []);
}
