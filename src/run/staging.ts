import { closeSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../input/errors.ts';
import type { RevisableFile } from '../input/files.ts';
import { makeFolder } from './destinations.ts';
import { onFile } from './disk.ts';
import { sweepNowAndThen, unfinishedName } from './unfinished.ts';

class StagedFile implements RevisableFile {
  size = 0;
  private readonly temporary: string;
  private readonly spools: StagedFile[] = [];
  private descriptor: number | undefined;

  constructor(readonly path: string) {
    this.temporary = join(dirname(path), unfinishedName(basename(path)));
    this.descriptor = onFile(path, () => {
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
        throw new InputError('this is a folder or a device, not a file', { file: path });
      }
      makeFolder(dirname(path));
      sweepNowAndThen(dirname(path));
      return openSync(this.temporary, 'wx+');
    });
  }

  append(data: Uint8Array | string): void {
    this.patch(this.size, typeof data === 'string' ? Buffer.from(data) : data);
  }

  patch(offset: number, bytes: Uint8Array): void {
    onFile(this.path, () => {
      for (let done = 0; done < bytes.length; ) {
        done += writeSync(
          this.descriptor as number,
          bytes,
          done,
          Math.min(bytes.length - done, 2 ** 30),
          offset + done,
        );
      }
    });
    this.size = Math.max(this.size, offset + bytes.length);
  }

  read(offset: number, length: number): Uint8Array {
    const bytes = Buffer.allocUnsafe(length);
    for (let done = 0; done < length; ) {
      const count = onFile(this.path, () =>
        readSync(this.descriptor as number, bytes, done, length - done, offset + done),
      );
      if (count === 0) throw new InputError('the file was cut short while it was being written', { file: this.path });
      done += count;
    }
    return bytes;
  }

  spool(): RevisableFile {
    const spool = new StagedFile(this.path);
    this.spools.push(spool);
    return spool;
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) onFile(this.path, () => closeSync(descriptor));
  }

  publish(): void {
    onFile(this.path, () => renameSync(this.temporary, this.path));
  }

  discard(): void {
    for (const spool of this.spools) spool.discard();
    try {
      this.close();
    } catch {
      // A file server may report a full disk only now. The failure that led here is the one to tell.
    }
    rmSync(this.temporary, { force: true });
  }
}

/**
 * Runs `work` with a way to create files. They are written under hidden names and take their own only if all of
 * `work` succeeds, so a failed or cancelled run leaves earlier files as they were.
 */
export async function staging<Result>(
  work: (create: (path: string) => RevisableFile) => Promise<Result>,
): Promise<Result> {
  const files: StagedFile[] = [];
  try {
    const result = await work((path) => {
      const file = new StagedFile(path);
      files.push(file);
      return file;
    });
    for (const file of files) file.close();
    for (const file of files) file.publish();
    return result;
  } finally {
    for (const file of files) file.discard();
  }
}

/** Writes a file whose name is claimed by creating it. If it cannot be written whole, it is removed. */
export function writeNewFile(path: string, data: Uint8Array | string): void {
  onFile(path, () => {
    try {
      writeFileSync(path, data, { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).syscall !== 'open') rmSync(path, { force: true });
      throw error;
    }
  });
}
