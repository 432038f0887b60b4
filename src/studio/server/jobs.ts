import type { RunOptions } from '../../runtime/progress.ts';
import type { JobState } from '../shared/messages.ts';
import { deny, faultOf } from './faults.ts';

export interface Running extends Required<Omit<RunOptions, 'overwrite'>> {
  /** Sets the job's `detail`, which the page sees while it runs. */
  tell(detail: unknown): void;
}

/** Cancel means that nothing is wanted, so no finished parts are left to resume from. */
export const TIDY = { checkpoint: 'never' } as const;

/** Long work, one job at a time. It outlives the request that began it, so a page that is reloaded finds it again. */
export class Jobs {
  private last: { state: JobState; controller: AbortController; startMs: number; ended: Promise<void> } | undefined;

  constructor(readonly threads: number) {}

  get state(): JobState | null {
    if (this.last && this.isBusy) this.last.state.seconds = (performance.now() - this.last.startMs) / 1000;
    return this.last?.state ?? null;
  }

  private get isBusy(): boolean {
    return this.last?.state.status === 'running' || this.last?.state.status === 'cancelling';
  }

  /** `work` must leave this thread free. If it returns after being cancelled, its result is kept. */
  start(kind: string, work: (running: Running) => Promise<unknown>): JobState {
    if (this.isBusy) deny(409, `wait for the ${this.last?.state.kind} to finish, or cancel it`);
    // A page may outlive this run, and must not take a new job for one that it has seen.
    const id = (this.last?.state.id ?? Date.now()) + 1;
    const state: JobState = { id, kind, status: 'running', progress: null, warnings: [], seconds: 0 };
    const controller = new AbortController();
    const { signal } = controller;
    const startMs = performance.now();
    const run = async () => {
      try {
        state.result = await work({
          threads: this.threads,
          signal,
          onProgress: (progress) => Object.assign(state, { progress }),
          onWarning: (warning) => state.warnings.push(warning),
          tell: (detail) => Object.assign(state, { detail }),
        });
      } catch (error) {
        if (!signal.aborted) state.fault = faultOf(error);
      }
      state.status = state.fault ? 'failed' : signal.aborted ? 'cancelled' : 'done';
      state.seconds = (performance.now() - startMs) / 1000;
    };
    this.last = { state, controller, startMs, ended: run() };
    return state;
  }

  /** Resolves once the job has stopped and tidied up. */
  async cancel(): Promise<void> {
    if (!this.last || !this.isBusy) return;
    this.last.state.status = 'cancelling';
    this.last.controller.abort();
    await this.last.ended;
  }
}
