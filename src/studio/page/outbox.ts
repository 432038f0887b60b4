import { signal } from '@preact/signals';
import { sayFault } from './ui/status.tsx';

/** Those that hold changes the server has not yet taken. */
export const waitingOutboxes = signal<Outbox[]>([]);

/** Runs `send`, which sends whatever has changed, one call at a time. After a failure the next flush tries again. */
export class Outbox {
  private last: Promise<void> = Promise.resolve();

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
    this.flush().catch(sayFault);
  }
}

addEventListener('beforeunload', (event) => {
  if (waitingOutboxes.value.length > 0) event.preventDefault();
});
