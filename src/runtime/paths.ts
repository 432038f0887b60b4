/** Where paths lead, and the folders on the way. */
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../core/input/errors.ts';
import { onFile } from './disk.ts';

/** One name for a file, by whatever link, letter case or relative path it is reached, and whether or not it exists. */
export function identityOf(path: string): string {
  if (!existsSync(path)) return canonical(resolve(path)).toLowerCase();
  const { dev, ino } = onFile(path, () => statSync(path, { bigint: true }));
  return `${dev} ${ino}`;
}

const MOST_LINKS = 40;

/** The file that writing to a path should make: the path itself, or the end of its links, which need not exist yet. */
export function targetOf(path: string): string {
  let target = path;
  for (let links = 0; isLink(target); links++) {
    if (links === MOST_LINKS) throw new InputError('is a link that leads round in a circle', { file: path });
    target = resolve(realpathSync(dirname(target)), readlinkSync(target));
  }
  return target;
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
  } catch {
    // What is wrong with the path is told when it is opened.
    return false;
  }
}

/** An absolute path with its links followed, as far as it exists. */
export function canonical(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const target = targetOf(path);
  return target === dirname(target) ? target : join(canonical(dirname(target)), basename(target));
}

/** None, if it is not a folder. */
export const namesIn = (folder: string): string[] =>
  existsSync(folder) && statSync(folder).isDirectory() ? onFile(folder, () => readdirSync(folder)) : [];

export function nearestAbove(path: string): string {
  let folder = dirname(resolve(targetOf(path)));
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
  return onFile(folder, () => mkdirSync(targetOf(folder), { recursive: true })) !== undefined;
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Something is in it, or another run has just removed it.
  }
}
