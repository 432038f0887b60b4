/** Shares tasks between workers and the thread that feeds them. */

interface Waiting {
  here(): Promise<void>;
  there(): Promise<void>;
}

export class Sharing {
  /** No worker is fed while the feeding thread is in a task, so each holds a few. */
  readonly mostHeld = 3;
  private readonly waiting: Waiting[] = [];
  private held = 0;
  private isBusy = false;

  constructor(private readonly workers: number) {}

  /** Does one of the two, when its turn comes. */
  run<Result>(here: () => Promise<Result>, there: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ here: () => here().then(resolve, reject), there: () => there().then(resolve, reject) });
      // Tasks come in bursts, which are dealt out together.
      if (this.waiting.length === 1) queueMicrotask(() => this.deal());
    });
  }

  /** Drops the tasks that have not started. */
  stop(): void {
    this.waiting.length = 0;
  }

  private deal(): void {
    const { waiting, workers } = this;
    // The workers get no more than their share of what is left, so that all finish together.
    while (waiting.length > 0 && this.held < workers * Math.min(this.mostHeld, waiting.length - 1 || 1)) {
      this.held++;
      void (waiting.shift() as Waiting).there().then(() => {
        this.held--;
        this.deal();
      });
    }
    if (this.isBusy || waiting.length === 0) return;
    this.isBusy = true;
    // Replies and signals are heard first.
    setImmediate(async () => {
      await waiting.shift()?.here();
      this.isBusy = false;
      this.deal();
    });
  }
}
