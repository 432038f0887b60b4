import { accessSync, constants, existsSync, mkdirSync, realpathSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { refuse } from '../input/errors.ts';
import { onFile } from './disk.ts';

/** One name for a file, by whatever link, letter case or relative path it is reached, and whether or not it exists. */
function identityOf(path: string): string {
  if (!existsSync(path)) return canonical(resolve(path)).toLowerCase();
  const { dev, ino } = onFile(path, () => statSync(path, { bigint: true }));
  return `${dev} ${ino}`;
}

/** An absolute path with its links followed, as far as it exists. */
export const canonical = (path: string): string =>
  existsSync(path)
    ? realpathSync(path)
    : path === dirname(path)
      ? path
      : join(canonical(dirname(path)), basename(path));

function nearestAbove(path: string): string {
  let folder = dirname(resolve(path));
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

/** Finds a read-only folder before the work, not after it. */
export const checkWritable = (path: string): void => onFile(path, () => accessSync(nearestAbove(path), constants.W_OK));

export function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** True if it was not there before. Node blames a read-only disk on a missing file, so that is asked about first. */
export function makeFolder(folder: string): boolean {
  if (existsSync(folder)) return false;
  checkWritable(folder);
  return onFile(folder, () => mkdirSync(folder, { recursive: true })) !== undefined;
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Something is in it, or another run has just removed it.
  }
}

/** Checks, before any work, that no file to be written is an input, a folder, or written twice. */
export class Destinations {
  private readonly inputs: Set<string>;
  private readonly taken = new Set<string>();

  constructor(inputs: Iterable<string>) {
    this.inputs = new Set(Array.from(inputs, identityOf));
  }

  claim(path: string): void {
    const identity = identityOf(path);
    if (this.inputs.has(identity)) refuse([], `writing ${path} would overwrite an input; choose another name`);
    if (this.taken.has(identity)) refuse([], `${path} is also written by another output; choose another name`);
    if (/[/\\]$/.test(path) || (existsSync(path) && !statSync(path).isFile()))
      refuse([], `${path} is a folder or a device; name a file`);
    const folder = nearestAbove(path);
    if (existsSync(folder) && !statSync(folder).isDirectory())
      refuse([], `${path} cannot be written, because ${folder} is not a folder`);
    this.taken.add(identity);
  }
}
