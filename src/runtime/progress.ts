/** How far a job has come. `done` and `total` are in units that take about equal time. */
export interface Progress {
  /** What is being worked on, such as an output's path. */
  readonly label: string;
  readonly done: number;
  readonly total: number;
}

/** What every long job accepts. */
export interface RunOptions {
  /** Worker threads; 0, the default, is one for each core. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onWarning?: (message: string) => void;
  /** Replaces files that Terrane did not write, or that have changed since. Never an input. */
  overwrite?: boolean;
}

export type Checkpoint = 'auto' | 'always' | 'never';
