/** Labelled inputs, each with its unit beside it and its error beneath. */
import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { readNumber } from '../../shared/typed-number.ts';
import { Button, Problem } from './controls.tsx';
import { useTyping } from './typing.ts';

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
  /** Called as it is typed; with undefined when it is left empty. */
  onChange(value: number | undefined): void;
}

/** The arrow keys step its last digit; with Shift, by ten. */
export function NumberField({ value, placeholder, onChange, ...field }: NumberProps) {
  const { input, typed, type } = useTyping(value ?? undefined, readNumber, onChange);
  const step = (event: KeyboardEvent) => {
    input.onKeyDown(event);
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const from = input.value || String(placeholder ?? 0);
    if (!sign || !/^-?\d*\.?\d+$/.test(from)) return;
    event.preventDefault();
    const decimals = from.split('.')[1]?.length ?? 0;
    type((Number(from) + sign * (event.shiftKey ? 10 : 1) * 10 ** -decimals).toFixed(decimals));
  };
  const isUnfinished = !typed?.isLeft && /^[+-]?\.?$|\de[+-]?$/i.test(input.value);
  const error = (!isUnfinished && typed?.problem) || field.error;
  return (
    <Field {...field} error={error}>
      {(id) => (
        <input
          {...input}
          id={id}
          inputMode="decimal"
          placeholder={String(placeholder ?? '')}
          aria-invalid={!!error}
          onKeyDown={step}
        />
      )}
    </Field>
  );
}

type Props<Value> = FieldProps & { value: Value; onChange(value: Value): void };

interface TextProps extends Props<string> {
  placeholder?: string;
  /** Why a text cannot be taken, if it cannot. */
  check?(text: string): string | undefined;
}

export function TextField({ value, onChange, placeholder, check, ...field }: TextProps) {
  const read = (text: string) => {
    const problem = check?.(text);
    return problem ? { problem } : { value: text };
  };
  const { input, typed } = useTyping(value, read, onChange);
  const error = typed?.problem ?? field.error;
  return (
    <Field {...field} error={error}>
      {(id) => <input {...input} id={id} spellcheck={false} placeholder={placeholder} aria-invalid={!!error} />}
    </Field>
  );
}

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

type ColourProps = FieldProps & { value: readonly number[] | null; onChange(rgb: number[]): void; onClear?(): void };

export function ColourField({ value, onChange, onClear, ...field }: ColourProps) {
  const rgb = Array.isArray(value) ? value : [];
  const hex = `#${[0, 1, 2].map((band) => (rgb[band] ?? 128).toString(16).padStart(2, '0')).join('')}`;
  const choose = (next: string) => onChange([1, 3, 5].map((at) => Number.parseInt(next.slice(at, at + 2), 16)));
  return (
    <Field {...field} unit={onClear ? undefined : rgb.join(', ') || 'unset'}>
      {(id) => (
        <>
          <input
            id={id}
            type="color"
            class={value ? undefined : 'unset'}
            value={hex}
            onChange={(event) => choose(event.currentTarget.value)}
          />
          {onClear && <Button icon="close" label={`Unset ${field.label.toLowerCase()}`} quiet onClick={onClear} />}
        </>
      )}
    </Field>
  );
}
