import { statSync } from 'node:fs';
import { join } from 'node:path';
import { JsonDocument } from '../../core/input/document.ts';
import { diskFile } from '../../runtime/disk.ts';
import type { ProjectKind } from '../shared/messages.ts';
import type { Mounted, Opened } from './mounted.ts';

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
