/** Labelled inputs, each with its unit beside it and its error beneath. */
import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';
import { Problem } from './controls.tsx';

export interface FieldProps {
  label: string;
  /** The tooltip. */
  help?: string;
  unit?: string;
  /** A quiet line beneath, such as what the value comes to. */
  note?: ComponentChildren;
  error?: string;
}

export function Field(props: FieldProps & { children(id: string): ComponentChildren }) {
  const id = useId();
  return (
    <div class={props.error ? 'field invalid' : 'field'} title={props.help}>
      <label for={id}>{props.label}</label>
      <div class="control">
        {props.children(id)}
        {props.unit && <span class="unit">{props.unit}</span>}
      </div>
      {props.error ? <Problem>{props.error}</Problem> : props.note && <p class="note">{props.note}</p>}
    </div>
  );
}

interface NumberProps extends FieldProps {
  value: number | null | undefined;
  /** What an empty field stands for. */
  placeholder?: string | number | null;
  /** Called as it is typed; with undefined when it is emptied. */
  onChange(value: number | undefined): void;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The arrow keys step its last digit; with Shift, by ten. */
export function NumberField({ value, placeholder, onChange, ...field }: NumberProps) {
  // What was typed, such as "0.", is shown for as long as the value is the one that it gave.
  const [typed, setTyped] = useState<{ text: string; value: number | undefined; isNumber: boolean }>();
  const current = typed?.value === (value ?? undefined) ? typed : undefined;
  const text = current?.text ?? String(value ?? '');
  const type = (text: string) => {
    const isNumber = text.trim() === '' || (DECIMAL.test(text.trim()) && Number.isFinite(Number(text)));
    const next = !isNumber ? (value ?? undefined) : text.trim() === '' ? undefined : Number(text);
    setTyped({ text, value: next, isNumber });
    if (isNumber) onChange(next);
  };
  const step = (event: KeyboardEvent) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const from = text || String(placeholder ?? 0);
    if (!sign || !/^-?\d*\.?\d+$/.test(from)) return;
    event.preventDefault();
    const decimals = from.split('.')[1]?.length ?? 0;
    type((Number(from) + sign * (event.shiftKey ? 10 : 1) * 10 ** -decimals).toFixed(decimals));
  };
  const isUnfinished = /^[+-]?\.?$|\de[+-]?$/i.test(text);
  const error = current?.isNumber === false && !isUnfinished ? 'must be a number, such as 0.25' : field.error;
  return (
    <Field {...field} error={error}>
      {(id) => (
        <input
          id={id}
          inputMode="decimal"
          autocomplete="off"
          value={text}
          placeholder={String(placeholder ?? '')}
          aria-invalid={!!error}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={step}
          onBlur={() => setTyped(undefined)}
        />
      )}
    </Field>
  );
}

type Props<Value> = FieldProps & { value: Value; onChange(value: Value): void };

export const TextField = ({ value, onChange, placeholder, ...field }: Props<string> & { placeholder?: string }) => (
  <Field {...field}>
    {(id) => (
      <input
        id={id}
        autocomplete="off"
        spellcheck={false}
        value={value}
        placeholder={placeholder}
        aria-invalid={!!field.error}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    )}
  </Field>
);

export const SelectField = ({ value, onChange, options, ...field }: Props<string> & { options: readonly string[] }) => (
  <Field {...field}>
    {(id) => (
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    )}
  </Field>
);

export const CheckField = ({ value, onChange, ...field }: Props<boolean>) => (
  <Field {...field}>
    {(id) => (
      <input id={id} type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
    )}
  </Field>
);
