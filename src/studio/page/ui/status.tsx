import { signal } from '@preact/signals';

/** The status bar's message. */
export const status = signal({ text: '', isFault: false });

export function say(text: string): void {
  status.value = { text, isFault: false };
}

/** Any promise that is rejected and not caught ends here too. */
export function sayFault(error: unknown): void {
  status.value = { text: error instanceof Error ? error.message : String(error), isFault: true };
}

// A message lasts until the user does something else, so that none is missed and none goes stale.
for (const type of ['pointerdown', 'keydown']) {
  const clear = ({ target }: Event) => {
    if (status.peek().text && !(target as Element).closest('.status-bar')) say('');
  };
  addEventListener(type, clear, { capture: true });
}

export function StatusMessage() {
  const { text, isFault } = status.value;
  return (
    <span class={isFault ? 'message fault' : 'message'} role="status" title={text}>
      {text}
    </span>
  );
}
