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

export function StatusMessage() {
  const { text, isFault } = status.value;
  return (
    <span class={isFault ? 'message fault' : 'message'} role="status" title={text}>
      {text}
    </span>
  );
}
