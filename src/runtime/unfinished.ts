/** Hidden names for what is still being written. Each says whose it is, so that what a killed run left can be told. */
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 6);
const NAME = /^\..*\.([0-9a-f]{6})-(\d+)-[0-9a-f]{8}\.partial$/;
/** Another machine's processes cannot be seen, so its files are left alone for this long. */
const ELSEWHERE_MS = 7 * 24 * 3600e3;
const SWEEP_EVERY_MS = 60e3;

export const unfinishedName = (label: string): string =>
  `.${label.slice(0, 48)}.${HOST}-${process.pid}-${randomBytes(4).toString('hex')}.partial`;

export const isUnfinished = (name: string): boolean => NAME.test(name);

/** A path without its hidden folders, which are gone by the time that anyone reads a message. */
export const visiblePath = (path: string): string =>
  path.replace(/[^/\\]+[/\\]/g, (folder) => (isUnfinished(folder.slice(0, -1)) ? '' : folder));

/** Marks a finished file that is stuck under its hidden name, so that no later run removes it. */
export function spare(path: string): void {
  try {
    writeFileSync(`${path}.keep`, '');
  } catch {
    // A folder that takes no new file lets none be removed either. The failure that led here is the one to tell.
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function isAbandoned(folder: string, name: string): boolean {
  const [, host, pid] = NAME.exec(name) ?? [];
  if (!host || existsSync(join(folder, `${name}.keep`))) return false;
  if (host === HOST && Number(pid) !== process.pid) return !isRunning(Number(pid));
  // A restarted container gives a run the number that the killed one had. The margin is for a file server's clock.
  const limitMs = host === HOST ? 1000 * process.uptime() + 60e3 : ELSEWHERE_MS;
  return Date.now() - lstatSync(join(folder, name)).mtimeMs > limitMs;
}

/** Removes what killed runs left in a folder. */
export function sweep(folder: string): void {
  for (const name of readdirSync(folder)) {
    try {
      if (isAbandoned(folder, name)) rmSync(join(folder, name), { recursive: true, force: true });
    } catch {
      // It is another user's, or has just gone. Neither should stop this run.
    }
  }
}

const sweptMs = new Map<string, number>();

/** For a folder that may get thousands of files, and should not be listed for each. */
export function sweepNowAndThen(folder: string): void {
  if (performance.now() - (sweptMs.get(folder) ?? -Infinity) < SWEEP_EVERY_MS) return;
  sweptMs.set(folder, performance.now());
  sweep(folder);
}
