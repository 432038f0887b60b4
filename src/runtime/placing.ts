/** The last step of a write: from a finished file under a hidden name to its own. */
import { closeSync, copyFileSync, existsSync, fdatasync, openSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { onFile } from './disk.ts';
import { makeFolder, targetOf } from './paths.ts';
import { spare, unfinishedName } from './unfinished.ts';

export interface Finished {
  readonly path: string;
  /** Where it is now. */
  readonly temporary: string;
}

/** On Windows, a virus scanner or an indexer holds a new file open for a moment. */
const BUSY = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_AFTER_MS = [10, 20, 50, 100, 200, 400, 800, 1600];
/** How a file system says that it has no such thing as a sync. */
const CANNOT_SYNC = ['EINVAL', 'ENOTSUP', 'ENOSYS'];

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

/** Syncs that wait together share the disk's commits. Each holds a file open. */
const SYNCS_AT_ONCE = 16;
const lanes: Promise<void>[] = [];

/** Resolves once the bytes would outlast a power cut. This thread is free meanwhile. */
export function syncToDisk(file: Finished): Promise<void> {
  const synced = Promise.resolve(lanes.length < SYNCS_AT_ONCE || lanes.shift()).then(() => syncNow(file));
  lanes.push(synced.catch(() => {}));
  return synced;
}

async function syncNow({ path, temporary }: Finished): Promise<void> {
  const descriptor = onFile(path, () => openSync(temporary, 'r+'));
  await onFile(path, () =>
    new Promise<void>((resolve, reject) =>
      fdatasync(descriptor, (error) => (error && !CANNOT_SYNC.includes(codeOf(error)) ? reject(error) : resolve())),
    ).finally(() => closeSync(descriptor)),
  );
}

async function patiently(operation: () => void): Promise<void> {
  for (const waitMs of RETRY_AFTER_MS) {
    try {
      return operation();
    } catch (error) {
      if (!BUSY.includes(codeOf(error))) throw error;
    }
    await setTimeout(waitMs);
  }
  operation();
}

export const remove = (path: string): Promise<void> =>
  onFile(path, () => patiently(() => rmSync(path, { force: true })));

/** Gives a file its name, in place of any that has it. A link stays, and its target is replaced. */
export function place({ path, temporary }: Finished): Promise<void> {
  const target = targetOf(path);
  makeFolder(dirname(target));
  return onFile(path, async () => {
    try {
      await patiently(() => renameSync(temporary, target));
    } catch (error) {
      if (codeOf(error) !== 'EXDEV') throw error;
      const copy = { path, temporary: join(dirname(target), unfinishedName(basename(target))) };
      copyFileSync(temporary, copy.temporary);
      await syncToDisk(copy);
      await patiently(() => renameSync(copy.temporary, target));
    }
  });
}

/** The first of a.LABEL.tif, a.LABEL-2.tif and so on that is free. */
export function freeName(path: string, label: string): string {
  const { dir, name, ext } = parse(path);
  for (let number = 1; ; number++) {
    const free = join(dir, `${name}.${label}${number > 1 ? `-${number}` : ''}${ext}`);
    if (!existsSync(free)) return free;
  }
}

/** Saves a finished file or folder that could not be placed from being cleared away, and returns where it is. */
export function setAside({ path, temporary }: Finished): string {
  const aside = freeName(join(dirname(temporary), basename(path)), 'new');
  try {
    renameSync(temporary, aside);
    return aside;
  } catch {
    spare(temporary);
    return temporary;
  }
}
