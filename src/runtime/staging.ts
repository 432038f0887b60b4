/** Files that take their names only when whole. Results go through `Destinations`, which first looks at what is there. */
import { closeSync, existsSync, openSync, readSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../core/input/errors.ts';
import type { RevisableFile } from '../core/input/files.ts';
import { isDiskFull, onFile } from './disk.ts';
import { makeFolder, targetOf } from './paths.ts';
import { type Finished, place, setAside, syncToDisk } from './placing.ts';
import { sweepNowAndThen, unfinishedName } from './unfinished.ts';

export type Create = (path: string) => RevisableFile;

/** A file that must not be replaced. */
export class Obstacle extends InputError {
  constructor(
    reason: string,
    file: string,
    /** The work is not worth keeping under another name. */
    readonly isWorkCheap = false,
  ) {
    super(reason, { file }, 'file_exists');
  }
}

/** Ways to free disk space that is only a convenience, such as checkpoints. Each is used once, when a disk fills. */
export const expendables = new Set<() => void>();

function makingRoom<Result>(path: string, operation: () => Result): Result {
  for (;;) {
    try {
      return onFile(path, operation);
    } catch (error) {
      const [free] = expendables;
      if (!(isDiskFull(error) && free)) throw error;
      expendables.delete(free);
      free();
    }
  }
}

/**
 * A `result` is synced, and kept if it cannot be placed. `scratch` carries checksums of its own, or is never placed.
 * What is `within` a hidden folder is written under its own name, since the folder is synced and placed as a whole.
 */
type Kind = 'result' | 'scratch' | 'within';

/** A large file goes to the disk as it grows, so that little is left to wait for at the end. */
const SYNC_EVERY_BYTES = 2 ** 22;

/** Where large arrays were appended. A run that may have to resume notes the place, and does not store them again. */
export const appended = new WeakMap<Uint8Array, { file: string; offset: number }>();
const NOTED_BYTES = 4096;

export class StagedFile implements RevisableFile, Finished {
  size = 0;
  readonly temporary: string;
  /** Whether nothing at `temporary` is to be removed. */
  isKept: boolean;
  private readonly spools: StagedFile[] = [];
  private descriptor: number | undefined;
  private unsyncedBytes = 0;
  /** A failure stays here, since the system tells of it only once. */
  private syncing: Promise<void> | undefined;

  constructor(
    readonly path: string,
    private readonly kind: Kind,
    private readonly onClosed?: () => void,
    private readonly attempt = kind === 'result' ? makingRoom : onFile,
  ) {
    this.isKept = kind === 'within';
    const folder = dirname(this.isKept ? path : targetOf(path));
    this.temporary = this.isKept ? path : join(folder, unfinishedName(basename(path)));
    this.descriptor = attempt(path, () => {
      makeFolder(folder);
      if (this.isKept) return openSync(path, 'w+');
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
        throw new InputError('this is a folder or a device, not a file', { file: path });
      }
      sweepNowAndThen(folder);
      return openSync(this.temporary, 'wx+');
    });
  }

  async sync(): Promise<void> {
    await Promise.all([this.syncing, syncToDisk(this)]);
  }

  append(data: Uint8Array | string): void {
    if (typeof data !== 'string' && data.length >= NOTED_BYTES)
      appended.set(data, { file: this.temporary, offset: this.size });
    this.patch(this.size, typeof data === 'string' ? Buffer.from(data) : data);
  }

  patch(offset: number, bytes: Uint8Array): void {
    this.attempt(this.path, () => {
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
    this.unsyncedBytes += bytes.length;
    if (this.kind !== 'result' || this.syncing || this.unsyncedBytes < SYNC_EVERY_BYTES) return;
    this.unsyncedBytes = 0;
    this.syncing = syncToDisk(this).then(() => {
      this.syncing = undefined;
    });
    this.syncing.catch(() => {});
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
    const spool = new StagedFile(this.path, 'scratch', undefined, this.attempt);
    this.spools.push(spool);
    return spool;
  }

  close(): void {
    for (const spool of this.spools.splice(0)) spool.discard();
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) onFile(this.path, () => closeSync(descriptor));
    this.onClosed?.();
  }

  discard(): void {
    try {
      this.close();
    } catch {
      // A file server may report a full disk only now. The failure that led here is the one to tell.
    }
    if (!this.isKept) rmSync(this.temporary, { force: true });
  }
}

/** Runs the step that places finished work. If that fails, `keep` puts the work somewhere safe, and says where. */
export async function keepingFinished(publishing: Promise<void>, synced: Promise<unknown>, keep: () => string[]) {
  synced.catch(() => {});
  try {
    await publishing;
  } catch (error) {
    // What did not reach the disk is not finished.
    await synced;
    if (!(error instanceof InputError) || (error instanceof Obstacle && error.isWorkCheap)) throw error;
    const kept = keep();
    if (kept.length === 0) throw error;
    throw new InputError(`${error.reason}. The finished work is kept as ${kept.join(', ')}`, error.place, error.code);
  }
}

async function placeAll(files: readonly Finished[], synced: Promise<unknown>): Promise<void> {
  await synced;
  for (const file of files) await place(file);
}

interface StagingOptions {
  /** In place of replacing whatever is there. */
  publish?: typeof placeAll;
  kind?: 'result' | 'scratch';
}

/**
 * Runs `work` with a way to create files. They are written under hidden names and take their own only if all of
 * `work` succeeds, so a failed or cancelled run leaves earlier files as they were.
 */
export async function staging<Result>(
  work: (create: Create) => Promise<Result>,
  { publish = placeAll, kind = 'result' }: StagingOptions = {},
): Promise<Result> {
  const files: StagedFile[] = [];
  const keep = (file: StagedFile) => {
    file.isKept = true;
    return setAside(file);
  };
  try {
    const result = await work((path) => {
      const file = new StagedFile(path, kind);
      files.push(file);
      return file;
    });
    for (const file of files) file.close();
    const results = kind === 'result' ? files : [];
    const synced = Promise.all(results.map((file) => file.sync()));
    await keepingFinished(publish(files, synced), synced, () =>
      results.filter(({ temporary }) => existsSync(temporary)).map(keep),
    );
    return result;
  } finally {
    for (const file of files) file.discard();
  }
}

/** Writes a file whose name is claimed by creating it. If it cannot be written whole, it is removed. */
export function writeNewFile(path: string, data: Uint8Array | string): void {
  onFile(path, () => {
    try {
      writeFileSync(path, data, { flag: 'wx', flush: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).syscall !== 'open') rmSync(path, { force: true });
      throw error;
    }
  });
}
