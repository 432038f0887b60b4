import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Hono } from 'hono';
import { JsonDocument } from '../../core/input/document.ts';
import { diskFile } from '../../runtime/disk.ts';
import type { ProjectKind } from '../shared/messages.ts';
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

type Mount = (opened: Opened) => Promise<Mounted>;

/** A line for each set of routes, loaded when a project of that kind is opened. */
export const MOUNTS: Record<ProjectKind, Mount[]> = {
  world: [
    async (opened) => (await import('./world/routes.ts')).mountWorld(opened),
    async (opened) => (await import('./view-bakes.ts')).mountBakeViews(opened),
  ],
  config: [async (opened) => (await import('./config-routes.ts')).mountConfig(opened)],
};

/** The file that a path means: itself, or a folder's Planet.json. Null for a folder with none. */
export function projectFile(path: string): string | null {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const manifest = join(path, 'Planet.json');
  return statSync(manifest, { throwIfNoEntry: false }) ? manifest : null;
}

export const kindOf = (path: string): ProjectKind =>
  Object.hasOwn(Object(JsonDocument.read(diskFile(path)).value), 'planet') ? 'world' : 'config';
