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
import { basename, dirname, join, resolve, win32 } from 'node:path';
import { InputError, refuse } from '../core/input/errors.ts';
import { onFile } from './disk.ts';

/** One name for a file, by whatever link, letter case or relative path it is reached, and whether or not it exists. */
export function identityOf(path: string): string {
  const stats = existsSync(path) ? onFile(path, () => statSync(path, { bigint: true })) : undefined;
  // Some network drives number every file 0. To macOS, é is one name however it is composed.
  return stats?.ino ? `${stats.dev} ${stats.ino}` : canonical(resolve(path)).normalize().toLowerCase();
}

/**
 * The first name on a path that Windows keeps for a device, or cannot hold. Node would make some of these all the
 * same, as a hidden stream of another file or as a file that no other program can open or delete.
 */
export const nameBarredOnWindows = (path: string): string | undefined =>
  win32
    .normalize(path)
    .slice(win32.parse(path).root.length)
    .split(win32.sep)
    .find((name) => /^(con|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)|[<>:"|?*]|^(?!\.\.?$).*[. ]$/i.test(name));

export function checkName(path: string): void {
  const barred = process.platform === 'win32' && nameBarredOnWindows(path);
  if (barred) refuse([], `${path} cannot be written, because Windows does not allow the name "${barred}"`);
}

/** What Finder and Explorer leave in a folder that someone has only looked at. */
export const isDesktopLitter = (name: string): boolean => /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i.test(name);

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
  checkName(folder);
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
