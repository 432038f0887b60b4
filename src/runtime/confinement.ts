/** A queue's worker takes its paths from other machines, so it is kept to the folders that it was started with. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { InputError } from '../core/input/errors.ts';

const KEY = 'terrane folders';

const allowed = () => getEnvironmentData(KEY) as string[] | undefined;

/** Holds for this thread, and for all that it starts from now on. */
export function keepTo(folders: readonly string[]): void {
  const missing = folders.find((folder) => !existsSync(folder));
  if (missing) throw new InputError('no such folder', { file: missing });
  setEnvironmentData(
    KEY,
    folders.map((folder) => realpathSync.native(folder)),
  );
}

/** Where a path leads by its links, as far as it exists. */
const realOf = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync.native(path) : realOf(dirname(path));

export function isAllowed(path: string): boolean {
  const isAround = (folder: string) => {
    const way = relative(folder, realOf(path));
    return !isAbsolute(way) && way.split(sep)[0] !== '..';
  };
  return allowed()?.some(isAround) ?? true;
}

export class Outside extends InputError {
  constructor(file: string) {
    super(`lies outside ${allowed()?.join(' and ')}; start the worker with a --folder that holds it`, { file });
  }
}
