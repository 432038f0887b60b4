import type { Hono } from 'hono';
import type { Jobs } from './jobs.ts';

/** What routes are made from. */
export interface Opened {
  /** The manifest or the config. */
  readonly path: string;
  readonly jobs: Jobs;
}

/** Routes that exist while a project is open. Their paths are whole, such as /api/config/text. */
export interface Mounted {
  readonly routes: Hono;
  /** Names of what has been changed and not saved. */
  unsaved?(): string[];
  close?(): Promise<void>;
}
