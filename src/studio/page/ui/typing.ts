/** How text that is being typed becomes a value. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Reading } from '../../shared/typed-number.ts';
import { refusalOf } from '../api.ts';

interface Typed<Value> {
  text: string;
  /** The field's value since. The text is shown for as long as nothing else changes that. */
  value: Value;
  /** Its value before the first key. */
  before: Value;
  problem?: string;
  isLeft?: boolean;
}

/**
 * Values are passed on as they are typed. Text that has none puts back the value from before, so that no part of it
 * stands, and stays on show until it is put right. Emptying counts only on leaving, since it is mostly a step in retyping.
 */
export function useTyping<Value>(
  value: Value,
  read: (text: string) => Reading<Value>,
  onChange: (value: Value) => void,
) {
  const ref = useRef<HTMLInputElement>(null);
  const [state, setTyped] = useState<Typed<Value>>();
  const typed = state && Object.is(state.value, value) ? state : undefined;
  useLayoutEffect(() => ref.current?.setCustomValidity(typed?.problem ?? ''));

  const take = (text: string, isLeft: boolean) => {
    const reading = read(text);
    const before = typed && !typed.isLeft ? typed.before : value;
    const problem = 'problem' in reading ? reading.problem : undefined;
    const next = text.trim() === '' && !isLeft ? value : 'value' in reading ? reading.value : before;
    setTyped(isLeft && !problem ? undefined : { text, value: next, before, problem, isLeft });
    if (!Object.is(next, value)) onChange(next);
  };
  const leave = () => typed && take(typed.text, true);
  const onKeyDown = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
    if (key === 'Enter' || ((ctrlKey || metaKey) && /^[sez]$/i.test(key))) leave();
  };
  const input = {
    ref,
    autocomplete: 'off',
    value: typed?.text ?? String(value ?? ''),
    onInput: (event: Event) => take((event.currentTarget as HTMLInputElement).value, false),
    onBlur: leave,
    onKeyDown,
  };
  return { input, typed, type: (text: string) => take(text, false) };
}

/** Nothing is saved or started while a field shows text that is not its value. */
export function refuseMistyped(): void {
  const input = document.querySelector<HTMLInputElement>('.control input:invalid');
  if (input) throw refusalOf(`${input.labels?.[0].textContent}: ${input.validationMessage}`);
}
