/** Files on disk, behind the engine's interfaces. */

import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { type ErrorCode, InputError } from '../core/input/errors.ts';
import type { Files, GdalReader, InputFile } from '../core/input/files.ts';
import { isAllowed, Outside } from './confinement.ts';
import { gdalReader } from './gdal/reader.ts';
import { visiblePath } from './unfinished.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'part of this path is a file, not a folder',
  EEXIST: 'part of this path is a file, not a folder',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EBUSY: 'another program has it open',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EFBIG: 'the file is larger than this disk or account allows',
  EIO: 'the disk or file server failed to read or write',
  EMFILE: 'too many files are open; raise the limit, as with "ulimit -n"',
  EDQUOT: 'the disk quota is used up',
};

const CODES: Record<string, ErrorCode> = { ENOENT: 'file_not_found', ENOSPC: 'disk_full', EDQUOT: 'disk_full' };

export const isDiskFull = (error: unknown): error is InputError =>
  error instanceof InputError && error.code === 'disk_full';

/** Runs a file operation, which may be asynchronous, and turns the system's refusal into a message that names the file. */
export function onFile<Result>(file: string, operation: () => Result): Result {
  const explain = (error: unknown): never => {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall || !code) throw error;
    throw new InputError(CAUSES[code] ?? message, { file: visiblePath(file) }, CODES[code] ?? 'file_failed');
  };
  try {
    const result = operation();
    return result instanceof Promise ? (result.catch(explain) as Result) : result;
  } catch (error) {
    return explain(error);
  }
}

/** A path from a user's file, which may have been typed on Windows, made relative to that file's folder. */
export function pathFrom(folder: string, typed: string): string {
  if ([...typed].some((letter) => letter < ' ')) {
    throw new InputError(`${JSON.stringify(typed)} holds a backslash escape; write paths with / or \\\\`);
  }
  const path = typed.replaceAll('\\', '/');
  return isAbsolute(path) ? path : join(folder, path);
}

/** Opens the file for each read, so that a terrain holds nothing that needs closing. */
export function diskFile(path: string): InputFile {
  if (!isAllowed(path)) throw new Outside(path);
  const opened = <Result>(use: (descriptor: number, stats: Stats) => Result): Result =>
    onFile(path, () => {
      const descriptor = openSync(path, 'r');
      try {
        return use(descriptor, fstatSync(descriptor));
      } finally {
        closeSync(descriptor);
      }
    });
  const first = opened((_, stats) => stats);
  if (first.isDirectory()) throw new InputError(CAUSES.EISDIR, { file: path });
  return {
    name: path,
    size: first.size,
    read: (offset, length) =>
      opened((descriptor, { size, mtimeMs }) => {
        if (size !== first.size || mtimeMs !== first.mtimeMs) {
          throw new InputError('the file changed while it was in use', { file: path });
        }
        const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
        for (let done = 0; done < bytes.length; ) {
          const count = readSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), offset + done);
          if (count === 0) return bytes.subarray(0, done);
          done += count;
        }
        return bytes;
      }),
  };
}

/** A folder's names as `Files` lists them. Links count as what they lead to. */
export function namesIn(folder: string): string[] {
  if (!isAllowed(folder)) throw new Outside(folder);
  if (!onFile(folder, () => statSync(folder, { throwIfNoEntry: false }))?.isDirectory()) return [];
  return onFile(folder, () => readdirSync(folder, { withFileTypes: true })).map((entry) => {
    const target =
      entry.isSymbolicLink() && existsSync(join(folder, entry.name)) ? statSync(join(folder, entry.name)) : entry;
    return target.isDirectory() ? `${entry.name}/` : entry.name;
  });
}

/** The files that a document in a folder names. It remembers them, so that no output may replace one. */
export class DiskFiles implements Files {
  readonly opened = new Set<string>();
  /** Those that exist, by their paths as typed. */
  readonly named = new Map<string, InputFile>();
  /** Each folder is read once. */
  readonly listed = new Map<string, readonly string[]>();
  /** @internal */
  readonly gdal: GdalReader = gdalReader(this);
  /** @internal */
  readonly decode: Files['decode'] = async (file) => (await import('../painting/picture/read.ts')).readPicture(file);

  constructor(readonly folder: string) {}

  list(typed: string): readonly string[] {
    const folder = pathFrom(this.folder, typed);
    const names = this.listed.get(folder) ?? namesIn(folder);
    this.listed.set(folder, names);
    return names;
  }

  open(typed: string): InputFile {
    const path = pathFrom(this.folder, typed);
    this.opened.add(path);
    const file = diskFile(path);
    if (!this.named.has(typed)) this.named.set(typed, file);
    return file;
  }
}
