import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';

export interface Binding {
  /** Such as "b", "Escape" or "Mod+Shift+z", where Mod is Ctrl or ⌘. The first is the one shown. */
  keys: string[];
  /** For the list of shortcuts. */
  does: string;
  /** A selector. The keys work only while the focus is in what it matches. */
  within?: string;
  /** Left out, the entry is only listed, as a mouse gesture is. */
  run?(key: string): unknown;
}

/** Those of every component on screen. */
export const bindingSets = signal<{ current: Binding[] }[]>([]);

export function useKeys(bindings: Binding[]): void {
  const own = useRef(bindings);
  own.current = bindings;
  useLayoutEffect(() => {
    bindingSets.value = [...bindingSets.peek(), own];
    return () => {
      bindingSets.value = bindingSets.peek().filter((each) => each !== own);
    };
  }, []);
}

const MOD = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl';

export const keyLabel = (key: string): string =>
  key.replace('Mod', MOD).replace(/(?<=^|\+)[a-z]$/, (letter) => letter.toUpperCase());

export const isTyping = ({ target }: Event): boolean =>
  (target as Element).matches('textarea, select, input:not([type=checkbox], [type=range], [type=color])');

addEventListener('keydown', (event) => {
  if (event.defaultPrevented || document.querySelector('dialog[open]')) return;
  if (isTyping(event) && event.key === 'Escape') return (event.target as HTMLElement).blur();
  // Many layouts type [ and ] with AltGr, which Windows reports as Ctrl and Alt.
  const hasMod = (event.ctrlKey && !event.altKey) || event.metaKey;
  const target = event.target as Element;
  const isSliding = target.matches('[type=range]') && event.key.startsWith('Arrow');
  if (!hasMod && (isTyping(event) || isSliding || target.closest('.contents'))) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const name = hasMod ? `Mod+${event.shiftKey ? 'Shift+' : ''}${key}` : key;
  const all = bindingSets.value.flatMap(({ current }) => current);
  const bound = all.filter(({ keys, run }) => run && keys.includes(name));
  const binding = bound.find(({ within }) => within && target.closest(within)) ?? bound.find(({ within }) => !within);
  if (!binding) return;
  event.preventDefault();
  binding.run?.(name);
});
