import { createRequire } from 'node:module';
import type { SingleBar } from 'cli-progress';
import { formatSeconds } from '../core/input/figures.ts';
import type { Progress, RunOptions } from '../runtime/progress.ts';
import { HeapGrowth } from './heap.ts';
import { STOP_SIGNALS, withoutEcho } from './relaunch.ts';

export { formatBytes, formatSeconds } from '../core/input/figures.ts';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warning', 'error', 'off'] as const;
type LogLevel = (typeof LOG_LEVELS)[number];

export interface CommonOptions {
  logLevel: LogLevel;
  json?: boolean;
  overwrite?: boolean;
}

/** Work shorter than this shows no bar. */
const BAR_DELAY_MS = 1000;

/** All that a command says: logs and progress on standard error, its report on standard output. */
export class Terminal {
  private bar: SingleBar | undefined;
  private stage = { total: 0, done: 0, startMs: 0 };

  constructor(private readonly options: CommonOptions) {}

  private shows(level: LogLevel): boolean {
    return LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(this.options.logLevel);
  }

  log(level: Exclude<LogLevel, 'off'>, message: string): void {
    if (!this.shows(level)) return;
    // In a log file the bar is a line every so often, and needs no clearing.
    if (process.stderr.isTTY) this.clearBar();
    console.error(level === 'info' ? message : `${level}: ${message}`);
  }

  readonly inform = (message: string): void => this.log('info', message);
  readonly warn = (message: string): void => this.log('warning', message);

  /** Prints a command's result: as JSON if that was asked for, else in words. */
  report<Report>(report: Report, inWords: (report: Report) => string): void {
    console.log(this.options.json ? JSON.stringify(report, null, 2) : inWords(report));
  }

  /** Runs long work with a progress bar. Ctrl-C asks it to stop; a second one ends the process at once. */
  async running<Result>(work: (options: Required<Omit<RunOptions, 'threads'>>) => Promise<Result>): Promise<Result> {
    const [controller, heap] = [new AbortController(), new HeapGrowth()];
    const stop = withoutEcho((signal) => {
      if (controller.signal.aborted) process.off(signal, stop).kill(process.pid, signal);
      controller.abort();
    });
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    try {
      return await work({
        signal: controller.signal,
        onProgress: (progress) => {
          if (progress.done > 0) heap.raise();
          this.show(progress);
        },
        onWarning: this.warn,
        overwrite: this.options.overwrite ?? false,
      });
    } finally {
      heap.restore();
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      this.clearBar();
    }
  }

  private show({ label, done, total }: Progress): void {
    const nowMs = performance.now();
    if (total !== this.stage.total || done < this.stage.done) {
      this.clearBar();
      this.stage = { total, done, startMs: nowMs };
    }
    const elapsedMs = nowMs - this.stage.startMs;
    if (!this.shows('info') || elapsedMs < BAR_DELAY_MS || done === this.stage.done) return;
    const left = formatSeconds(((total - done) / (done - this.stage.done)) * (elapsedMs / 1000));
    if (!this.bar) {
      const { SingleBar } = createRequire(import.meta.url)('cli-progress') as typeof import('cli-progress');
      const format = '[{bar}] {percentage}%, {left} left: {label}';
      this.bar = new SingleBar({
        format,
        barsize: 30,
        clearOnComplete: true,
        noTTYOutput: true,
        notTTYSchedule: 10_000,
      });
      this.bar.start(total, done, { label, left });
    }
    this.bar.update(done, { label, left });
  }

  private clearBar(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
