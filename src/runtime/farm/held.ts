/**
 * Bytes of a part that are on the disk already, in an unfinished result or a spool. A store gives that file a second
 * name, which outlasts a stopped run, and keeps only their place. So they are written once.
 */
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, linkSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Spooled } from '../../core/input/files.ts';
import { diskFile, onFile } from '../disk.ts';
import { makeFolder } from '../paths.ts';
import { appended } from '../staging.ts';

interface Held {
  /** A name within the store. */
  readonly held: string;
  readonly offset: number;
  readonly length: number;
  readonly checksum: number;
  readonly isSpooled: boolean;
}

/** A copy of plain arrays and objects, with what `replace` gives in place of any object within. */
function replaced(value: unknown, replace: (value: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const other = replace(value);
  if (other) return other;
  if (Array.isArray(value)) return value.map((each) => replaced(each, replace));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, replaced(each, replace)]));
}

/** False on a disk that has no hard links, or from one disk to another. */
function link(file: string, path: string): boolean {
  try {
    if (!existsSync(path)) linkSync(file, path);
    return true;
  } catch {
    return false;
  }
}

export class HeldFiles {
  constructor(
    private readonly folder: string,
    private readonly prefix: string,
  ) {}

  private nameFor(file: string): string {
    makeFolder(this.folder);
    return `${this.prefix}-${createHash('sha1').update(file).digest('hex').slice(0, 16)}.held`;
  }

  private holdSpooled({ spooled, length, checksum }: Spooled): Held {
    const held = this.nameFor(spooled);
    const path = join(this.folder, held);
    onFile(path, () => {
      if (dirname(spooled) === dirname(path)) renameSync(spooled, path);
      else if (!link(spooled, path)) copyFileSync(spooled, path);
    });
    return { held, offset: 0, length, checksum, isSpooled: true };
  }

  private holdAppended(bytes: Uint8Array): Held | undefined {
    const place = appended.get(bytes);
    if (!place) return undefined;
    const held = this.nameFor(place.file);
    if (!link(place.file, join(this.folder, held))) return undefined;
    return { held, offset: place.offset, length: bytes.length, checksum: crc32(bytes), isSpooled: false };
  }

  pointingAt(parts: unknown[]): unknown {
    return replaced(parts, (value) =>
      value instanceof Uint8Array ? this.holdAppended(value) : 'spooled' in value && this.holdSpooled(value as Spooled),
    );
  }

  /** Undefined if any of the bytes are gone or damaged. */
  restored(stored: unknown): unknown[] | undefined {
    let isWhole = true;
    const parts = replaced(stored, (value) => {
      if (!('held' in value)) return undefined;
      const { held, offset, length, checksum, isSpooled } = value as Held;
      const path = join(this.folder, held);
      const bytes = existsSync(path) ? diskFile(path).read(offset, length) : undefined;
      isWhole &&= bytes?.length === length && crc32(bytes) === checksum;
      return isSpooled ? { spooled: path, length, checksum } : bytes;
    });
    return isWhole ? (parts as unknown[]) : undefined;
  }
}
