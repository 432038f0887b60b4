import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { JsonDocument } from '../../core/input/document.ts';
import { InputError, refuse } from '../../core/input/errors.ts';
import { diskFile, onFile } from '../../runtime/disk.ts';
import type { ProjectKind, ProjectName } from '../shared/messages.ts';
import type { Mounted, Opened } from './mounted.ts';

/** Routes are loaded when a project of their kind is opened. */
export const MOUNTS: Record<ProjectKind, (opened: Opened) => Promise<Mounted>> = {
  world: async (opened) => (await import('./world/routes.ts')).mountWorld(opened),
  config: async (opened) => (await import('./config-routes.ts')).mountConfig(opened),
};

/** The file that a path means: itself, or a folder's Planet.json. Null for a folder with none. */
export function projectFile(path: string): string | null {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const manifest = join(path, 'Planet.json');
  return statSync(manifest, { throwIfNoEntry: false }) ? manifest : null;
}

/** The path of a folder directly inside `parent`, for a new project. */
export function newFolder(parent: string, typed: string): string {
  const name = typed.trim();
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _-]{0,63}$/u.test(name)) {
    refuse('folder', 'use up to 64 letters, digits, spaces, dashes and underscores');
  }
  return join(parent, name);
}

const hasKey = ({ value }: JsonDocument, key: string) => Object.hasOwn(Object(value), key);

export function projectAt(path: string, document = JsonDocument.read(diskFile(path))): ProjectName {
  const kind = hasKey(document, 'planet') ? 'world' : 'config';
  return { kind, name: basename(kind === 'world' ? dirname(path) : path), path };
}

const MOST_LISTED_BYTES = 2 ** 20;

/** The worlds and configs in a folder, and in those directly inside it. What cannot be read is passed over. */
export function projectsIn(folder: string, depth = 1): ProjectName[] {
  return onFile(folder, () => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name);
    try {
      if (entry.name.startsWith('.')) return [];
      if (entry.isDirectory()) return depth > 0 ? projectsIn(path, depth - 1) : [];
      if (!entry.isFile() || !entry.name.endsWith('.json') || diskFile(path).size > MOST_LISTED_BYTES) return [];
      const document = JsonDocument.read(diskFile(path));
      const isWorld = entry.name === 'Planet.json' && hasKey(document, 'planet');
      return isWorld || hasKey(document, 'schema_version') ? [projectAt(path, document)] : [];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
}
