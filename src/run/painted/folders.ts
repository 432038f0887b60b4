/** Folders of results that appear whole, and never replace another. */
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../input/errors.ts';
import { onFile } from '../disk.ts';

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

  constructor(private readonly parent: string) {
    this.hidden = onFile(parent, () => mkdtempSync(join(parent, '.unfinished-')));
  }

  /** One whose files will be those of `folder`, which must be new or empty. */
  static filling(folder: string): PendingFolder {
    onFile(folder, () => mkdirSync(folder, { recursive: true }));
    // Looked at only once this run has left its mark, so that of two runs at once no more than one goes on.
    const pending = new PendingFolder(folder);
    if (readdirSync(folder).length === 1) return pending;
    pending.discard();
    throw new InputError('is not empty, and nothing is ever overwritten; choose another folder', { file: folder });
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
      // This gives back a path only if the folder was not there before.
      if (onFile(folder, () => mkdirSync(folder, { recursive: true }))) return this.publishInto(folder, last);
    }
  }

  discard(): void {
    rmSync(this.hidden, { recursive: true, force: true });
  }
}
