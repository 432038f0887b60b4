import { describe } from '../../../core/input/describe.ts';
import { inUnit } from '../../../core/input/fields.ts';
import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { CheckField, ColourField, Field, NumberField, TextField } from '../ui/fields.tsx';
import { labelOf, nameInWords } from './editor.ts';
import { brief, unitInWords } from './help.tsx';
import type { Slot } from './slot.ts';

/** With no exponent, which an angle's text cannot hold. */
const EXACT = { useGrouping: false, maximumFractionDigits: 20 };

/** A choice of words. `none` names the empty one, if there is one. */
export function Words(props: {
  label: string;
  value: unknown;
  words: string[];
  none?: string;
  /** For the user's own names. */
  asTyped?: boolean;
  error?: string;
  onChange(word: string): void;
}) {
  const { value, words, none } = props;
  const current = String(value ?? '');
  const options = new Set([...(none === undefined ? [] : ['']), ...words, current]);
  return (
    <Field label={props.label} error={props.error}>
      {(id) => (
        <select id={id} value={current} onChange={(event) => props.onChange(event.currentTarget.value)}>
          {[...options].map((word) => (
            <option key={word} value={word}>
              {word === '' ? none : words.includes(word) && !props.asTyped ? nameInWords(word) : word}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Whether it is a red, a green and a blue. */
export function isColour({ kind }: Slot): boolean {
  const item = kind.kind === 'array' && kind.minItems === 3 && kind.maxItems === 3 && describe(kind.of);
  return !!item && item.kind === 'integer' && item.maximum === 255;
}

/** A number, a word, some text or a switch. */
export function Scalar({ slot }: { slot: Slot }) {
  const { kind, field, given, shown, error, isOptional, path } = slot;
  const label = labelOf(field);
  // An item of a list that is emptied must keep its place.
  const nothing = typeof path.at(-1) === 'number' ? null : undefined;
  const placeholder = String(brief(field.default) ?? (isOptional ? 'unset' : 'required'));
  if (isColour(slot)) {
    const clear = given === undefined ? undefined : () => slot.set(undefined);
    return (
      <ColourField label={label} error={error} value={shown as number[] | null} onChange={slot.set} onClear={clear} />
    );
  }
  if (kind.kind === 'boolean' && !isOptional)
    return <CheckField label={label} error={error} value={shown === true} onChange={slot.set} />;
  if (kind.kind === 'enum' || kind.kind === 'boolean') {
    const words = kind.kind === 'enum' ? Object.keys(kind.meanings) : ['true', 'false'];
    const set = (word: string) => slot.set(word === '' ? nothing : kind.kind === 'enum' ? word : word === 'true');
    return (
      <Words
        label={label}
        error={error}
        value={shown}
        words={words}
        none={isOptional ? 'unset' : undefined}
        onChange={set}
      />
    );
  }
  const names = kind.kind === 'string' && slot.editor.namesFor(String(path.at(-2)));
  if (names) return <Words label={label} error={error} value={given} words={names} asTyped onChange={slot.set} />;
  if (kind.kind === 'string')
    return (
      <TextField
        label={label}
        error={error}
        value={String(given ?? '')}
        placeholder={placeholder}
        onChange={(text) => slot.set(text || nothing)}
      />
    );
  // Radians are shown as degrees, and stored as text that says so.
  const isTurned = field.unit === 'rad';
  const shownAs = (value: unknown) =>
    isTurned && typeof value === 'number'
      ? Number((value / RADIANS_PER_DEGREE).toPrecision(6))
      : inUnit(value, isTurned ? '°' : field.unit);
  return (
    <NumberField
      label={label}
      error={error}
      unit={isTurned ? '°' : unitInWords(field.unit)}
      value={shownAs(given) as number}
      placeholder={isTurned && typeof field.default === 'number' ? String(shownAs(field.default)) : placeholder}
      onChange={(value) =>
        slot.set(isTurned && value !== undefined ? `${value.toLocaleString('en', EXACT)}deg` : (value ?? nothing))
      }
    />
  );
}
