import type { Hono } from 'hono';
import type { Jobs } from './jobs.ts';
import type { Keepsakes } from './keepsakes.ts';

/** What routes are made from. */
export interface Opened {
  /** The manifest or the config. */
  readonly path: string;
  readonly jobs: Jobs;
  readonly keepsakes: Keepsakes;
}

export interface Unsaved {
  readonly name: string;
  /** Whether the next start will find it. */
  readonly isKept: boolean;
}

/** Routes that exist while a project is open. Their paths are whole, such as /api/config/text. */
export interface Mounted {
  readonly routes: Hono;
  /** What has been changed and not saved. */
  unsaved(): Unsaved[];
  close(): Promise<unknown>;
}
