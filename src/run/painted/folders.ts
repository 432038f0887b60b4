/** Folders of results that appear whole, and never replace another. */
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../input/errors.ts';
import { makeFolder, removeIfEmpty } from '../destinations.ts';
import { onFile } from '../disk.ts';
import { isUnfinished, sweep, unfinishedName } from '../unfinished.ts';

/** The highest NNN among the entries of a folder that are named PREFIX_NNN and then `suffix`; 0 if there are none. */
export function lastNumber(parent: string, prefix: string, suffix = ''): number {
  const literal = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  const pattern = new RegExp(`^${literal(prefix)}_(\\d{3,9})${literal(suffix)}$`, 'i');
  const names = onFile(parent, () => readdirSync(parent));
  return names.reduce((last, name) => Math.max(last, Number(pattern.exec(name)?.[1] ?? 0)), 0);
}

export const numberedName = (prefix: string, number: number): string => `${prefix}_${String(number).padStart(3, '0')}`;

/** A hidden folder to fill. */
export class PendingFolder {
  private readonly hidden: string;
  /** Whether the folder above was made for this one, and so should not outlast a failure. */
  private ownsParent = false;

  constructor(private readonly parent: string) {
    this.hidden = join(parent, unfinishedName('folder'));
    onFile(parent, () => {
      sweep(parent);
      mkdirSync(this.hidden);
    });
  }

  /** One whose files will be those of `folder`, which must be new or empty. */
  static filling(folder: string): PendingFolder {
    const isNew = makeFolder(folder);
    // Looked at only once this run has left its mark, so that of two runs at once no more than one goes on.
    const pending = new PendingFolder(folder);
    pending.ownsParent = isNew;
    const others = readdirSync(folder).filter((name) => name !== basename(pending.hidden));
    if (others.length === 0) return pending;
    pending.discard();
    const reason = others.every(isUnfinished)
      ? `another run is writing here; choose another folder or, if that run is dead, delete ${others[0]}`
      : 'is not empty, and nothing is ever overwritten; choose another folder';
    throw new InputError(reason, { file: folder });
  }

  path(name: string): string {
    return join(this.hidden, name);
  }

  write(name: string, data: Uint8Array | string): void {
    onFile(this.path(name), () => writeFileSync(this.path(name), data));
  }

  /** Moves the files into a folder, the one named `last` after all others. */
  publishInto(folder: string, last: string): string {
    const names = readdirSync(this.hidden).sort((a, b) => Number(a === last) - Number(b === last));
    for (const name of names) onFile(folder, () => renameSync(this.path(name), join(folder, name)));
    return folder;
  }

  /** Moves the files into the next free PREFIX_NNN beside it. Making that folder is what claims its number. */
  publishNumbered(prefix: string, last: string): string {
    for (let number = lastNumber(this.parent, prefix) + 1; ; number++) {
      const folder = join(this.parent, numberedName(prefix, number));
      if (makeFolder(folder)) return this.publishInto(folder, last);
    }
  }

  discard(): void {
    rmSync(this.hidden, { recursive: true, force: true });
    if (this.ownsParent) removeIfEmpty(this.parent);
  }
}
