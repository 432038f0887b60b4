/** A folder of finished parts, with a file for each batch. Shards, the queue and resuming all keep theirs in one. */

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { InputError } from '../../core/input/errors.ts';
import { diskFile, onFile } from '../disk.ts';
import { namesIn, removeIfEmpty } from '../paths.ts';
import { staging } from '../staging.ts';
import { isUnfinished } from '../unfinished.ts';
import { HeldFiles } from './held.ts';
import { digestOf, type Identity } from './identity.ts';

const FORMAT_VERSION = 1;
/** A batch's file starts with the length of the rest, as a float64, and a CRC-32 of its own name and the rest. */
const HEADER_BYTES = 16;
const BATCH_FILE = /^[0-9a-f]{16}-(\d+\.part|[0-9a-f]{16}\.held)$/;
const RECORD_FILE = /^(run|shard-\d+-of-\d+)\.json$/;

export class PartStore {
  readonly digest: string;
  private readonly held: HeldFiles;

  constructor(
    readonly folder: string,
    readonly identity: Identity,
  ) {
    this.digest = digestOf(identity);
    this.held = new HeldFiles(folder, this.digest);
  }

  /** Parts of two jobs never share a name, so a slow worker of one cannot spoil the other. */
  private nameOf(batch: number): string {
    return `${this.digest}-${batch}.part`;
  }

  pathOf(batch: number): string {
    return join(this.folder, this.nameOf(batch));
  }

  /** Whether it is there in full, by its file's length alone. */
  has(batch: number): boolean {
    if (!existsSync(this.pathOf(batch))) return false;
    const file = diskFile(this.pathOf(batch));
    return file.size >= HEADER_BYTES && Buffer.from(file.read(0, 8)).readDoubleLE() === file.size - HEADER_BYTES;
  }

  /** Undefined if the batch is missing or damaged. */
  read(batch: number): unknown[] | undefined {
    const path = this.pathOf(batch);
    if (!this.has(batch)) return undefined;
    const bytes = onFile(path, () => readFileSync(path));
    const body = bytes.subarray(HEADER_BYTES);
    return bytes.readUInt32LE(8) === this.checksumOf(batch, body) ? this.held.restored(deserialize(body)) : undefined;
  }

  /** Safe to repeat, and to do on two machines at once. */
  write(batch: number, parts: unknown[]): Promise<void> {
    const body = serialize(this.held.pointingAt(parts));
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeDoubleLE(body.length);
    header.writeUInt32LE(this.checksumOf(batch, body), 8);
    return staging(
      async (create) => {
        const file = create(this.pathOf(batch));
        file.append(header);
        file.append(body);
      },
      { kind: 'scratch' },
    );
  }

  private checksumOf(batch: number, body: Uint8Array): number {
    return crc32(body, crc32(this.nameOf(batch)));
  }

  drop(batch: number): void {
    onFile(this.folder, () => rmSync(this.pathOf(batch), { force: true }));
  }

  remove(): void {
    removeStore(this.folder);
  }

  /** Removes the parts of other jobs. */
  dropOthers(): void {
    removeFrom(this.folder, (name) => BATCH_FILE.test(name) && !name.startsWith(this.digest));
  }
}

function removeFrom(folder: string, isToGo: (name: string) => boolean): void {
  for (const name of namesIn(folder).filter(isToGo)) onFile(folder, () => rmSync(join(folder, name), { force: true }));
}

/** Removes a store, but nothing that a user has put in its folder. */
export function removeStore(folder: string): void {
  if (!existsSync(folder)) return;
  removeFrom(folder, (name) => RECORD_FILE.test(name));
  removeFrom(folder, (name) => BATCH_FILE.test(name) || isUnfinished(name));
  removeIfEmpty(folder);
}

/** What a store's JSON files have in common. */
export interface StoreRecord {
  readonly identity: Identity;
}

export function writeRecord<Contents extends StoreRecord>(path: string, record: Contents): Promise<void> {
  const text = JSON.stringify({ format_version: FORMAT_VERSION, ...record }, null, 2);
  return staging(async (create) => create(path).append(`${text}\n`));
}

/** Undefined if the file is missing or damaged. */
export function readRecord<Contents extends StoreRecord>(path: string): Contents | undefined {
  let record: (Contents & { format_version: number }) | undefined;
  try {
    record = JSON.parse(onFile(path, () => readFileSync(path, 'utf8')));
  } catch (error) {
    if (error instanceof SyntaxError || !existsSync(path)) return undefined;
    throw error;
  }
  if (record && record.format_version > FORMAT_VERSION)
    throw new InputError(`format_version ${record.format_version} is from a newer Terrane`, { file: path });
  return record?.identity?.inputs ? record : undefined;
}
