/** What the rest of a document must say for a field to be read. `when`, in fields.ts, puts these on fields. */
import type { FieldPath } from './errors.ts';

/** A field as the engine takes it, and whether the file spells it out. */
export interface Setting {
  readonly value: unknown;
  readonly isTyped: boolean;
}

export interface Condition {
  /** The end of a sentence that starts "read only if". */
  readonly words: string;
  /** `at` takes the name of a field of the same group, "inner.name" for one within that, or "../name" for one without. */
  holds(at: (name: string) => Setting, group: FieldPath): boolean;
}

const nameOf = (name: string) => `\`${name.replaceAll('../', '')}\``;

export const condition = (name: string, words: string, test: (value: unknown) => boolean): Condition => ({
  words: `${nameOf(name)} ${words}`,
  holds: (at) => test(at(name).value),
});

export const is = (name: string, ...words: (string | boolean)[]): Condition =>
  condition(name, `is ${words.join(' or ')}`, (value) => words.includes(value as string));

const isBlank = (value: unknown) => value === null || value === undefined || (value as string).length === 0;

export const isGiven = (name: string): Condition => condition(name, 'is given', (value) => !isBlank(value));

export const isLeftOut = (name: string): Condition => condition(name, 'is left out', isBlank);

/**
 * For `enabled`, or an amount, that is `off` by default. A file that spells out `off` has switched the feature off on
 * purpose, and may keep its settings.
 */
export const isOn = (name: string, off: number | false = 0): Condition => ({
  words: `${nameOf(name)} is ${off === false ? 'true' : `other than ${off}`}`,
  holds: (at) => at(name).value !== off || at(name).isTyped,
});

export const IS_ENABLED = isOn('enabled', false);

export const anyOf = (...conditions: Condition[]): Condition => ({
  words: conditions.map(({ words }) => words).join(', or '),
  holds: (at, group) => conditions.some((each) => each.holds(at, group)),
});

export const allOf = (...conditions: Condition[]): Condition => ({
  words: conditions.map(({ words }) => words).join(' and '),
  holds: (at, group) => conditions.every((each) => each.holds(at, group)),
});

/** The first of a field's conditions that fails. `group` is the path of the object that holds the field. */
export function unmetOf(
  conditions: readonly Condition[],
  group: FieldPath,
  settingAt: (path: FieldPath) => Setting,
): Condition | undefined {
  const at = (name: string) => {
    const steps = name.split('../');
    return settingAt([...group.slice(0, group.length + 1 - steps.length), ...steps[steps.length - 1].split('.')]);
  };
  return conditions.find((each) => !each.holds(at, group));
}

/** A sentence for the reference and for help; empty for a field that is always read. */
export const conditionsInWords = (conditions: readonly Condition[]): string =>
  conditions.length > 0 ? `Read only if ${conditions.map(({ words }) => words).join('; and if ')}.` : '';
