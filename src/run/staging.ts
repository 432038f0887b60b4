import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../input/errors.ts';
import type { OutputFile } from '../input/files.ts';
import { onFile } from './disk.ts';
import { sweepNowAndThen, unfinishedName } from './unfinished.ts';

class StagedFile implements OutputFile {
  size = 0;
  private readonly temporary: string;
  private descriptor: number | undefined;

  constructor(readonly path: string) {
    this.temporary = join(dirname(path), unfinishedName(basename(path)));
    this.descriptor = onFile(path, () => {
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
        throw new InputError('this is a folder or a device, not a file', { file: path });
      }
      mkdirSync(dirname(path), { recursive: true });
      sweepNowAndThen(dirname(path));
      return openSync(this.temporary, 'wx');
    });
  }

  append(data: Uint8Array | string): void {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    this.patch(this.size, bytes);
    this.size += bytes.length;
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
    this.close();
    rmSync(this.temporary, { force: true });
  }
}

/**
 * Runs `work` with a way to create files. They are written under hidden names and take their own only if all of
 * `work` succeeds, so a failed or cancelled run leaves earlier files as they were.
 */
export async function staging<Result>(
  work: (create: (path: string) => OutputFile) => Promise<Result>,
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
