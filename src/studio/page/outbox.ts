import { signal } from '@preact/signals';
import { Refusal, refusalOf } from './api.ts';
import { ask } from './ui/dialog.tsx';
import { sayFault } from './ui/status.tsx';

const RETRY_MS = 2000;

/** Those that hold changes the server has not yet taken. */
export const waitingOutboxes = signal<Outbox[]>([]);

/** Runs `send`, which sends whatever has changed, one call at a time. While the server is away it keeps trying. */
export class Outbox {
  private last: Promise<void> = Promise.resolve();

  private retry = 0;

  constructor(private readonly send: () => Promise<void>) {}

  flush(): Promise<void> {
    const turn = this.last.then(this.send, this.send).then(() => {
      if (this.last === turn) waitingOutboxes.value = waitingOutboxes.peek().filter((each) => each !== this);
    });
    this.last = turn;
    return turn;
  }

  post(): void {
    if (!waitingOutboxes.peek().includes(this)) waitingOutboxes.value = [...waitingOutboxes.peek(), this];
    clearTimeout(this.retry);
    this.flush().catch((error) => {
      sayFault(error);
      clearTimeout(this.retry);
      if (error instanceof Refusal && error.status === 0) this.retry = window.setTimeout(() => this.post(), RETRY_MS);
    });
  }
}

/** Whether the page's version is to replace the server's. It throws if the question is dismissed. */
export async function keepsMine(conflict: string): Promise<boolean> {
  const answer = await ask('Two versions', conflict, ['Take the other version', 'Keep mine']);
  if (answer === undefined) throw refusalOf(conflict);
  return answer === 'Keep mine';
}

/** Stops whatever was to be done with the version that has just been replaced. */
export const notSeen = (name: string): Refusal => refusalOf(`Took the other version of ${name}, and did no more.`);

addEventListener('beforeunload', (event) => {
  if (waitingOutboxes.value.length > 0) event.preventDefault();
});
