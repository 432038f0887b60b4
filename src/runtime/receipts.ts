/**
 * What Terrane wrote. A receipt lists the size and checksum of each file of one result, and lies in
 * .terrane/NAME/ beside the result's lead file, so it travels with the folder. It is named by its contents and never
 * edited, so runs need no lock, even on a file server.
 */
import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { onFile } from './disk.ts';
import { makeFolder, namesIn, removeIfEmpty, targetOf } from './paths.ts';
import { syncToDisk } from './placing.ts';

export const RECEIPTS_FOLDER = '.terrane';
const FORMAT_VERSION = 1;
const RECEIPT_NAME = /^[0-9a-f]{16}\.json$/;
/** A younger receipt may be that of a run which is about to place its files. */
const SETTLED_MS = 60e3;
const CHUNK_BYTES = 2 ** 18;
const CHUNKS_PER_TURN = 128;
const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** A file's size and CRC-32. That misses one edit in four billion, and is several times as fast as a SHA. */
export async function stampOf(path: string): Promise<string> {
  const descriptor = openSync(path, 'r');
  try {
    let [bytes, checksum] = [0, 0];
    for (let chunks = 1; ; chunks++) {
      const count = readSync(descriptor, chunk, 0, CHUNK_BYTES, bytes);
      if (count === 0) return `${bytes} ${checksum.toString(16)}`;
      checksum = crc32(chunk.subarray(0, count), checksum);
      bytes += count;
      if (chunks % CHUNKS_PER_TURN === 0) await setImmediate();
    }
  } finally {
    closeSync(descriptor);
  }
}

export interface Receipt {
  readonly path: string;
  /** By absolute path. */
  readonly stamps: ReadonlyMap<string, string>;
}

/** A result that is reached through a link is known at both ends. */
const foldersOf = (lead: string): string[] =>
  [...new Set([lead, targetOf(lead)])].map((path) => join(dirname(path), RECEIPTS_FOLDER, basename(path)));

/** The lead file is ".", since a link may give it another name. */
const nameOf = (lead: string, path: string): string =>
  path === lead ? '.' : relative(dirname(lead), path).replaceAll(sep, '/');

function read(lead: string, path: string): Receipt[] {
  try {
    const files: Record<string, string> = JSON.parse(readFileSync(path, 'utf8')).files;
    const pathOf = (name: string) => (name === '.' ? lead : resolve(dirname(lead), name));
    return [{ path, stamps: new Map(Object.entries(files).map(([name, stamp]) => [pathOf(name), stamp])) }];
  } catch {
    // One that is cut short, or has just gone, vouches for nothing.
    return [];
  }
}

/** `lead` is an absolute path, here and below. */
export const receiptsOf = (lead: string): Receipt[] =>
  foldersOf(lead).flatMap((folder) =>
    namesIn(folder)
      .filter((name) => RECEIPT_NAME.test(name))
      .flatMap((name) => read(lead, join(folder, name))),
  );

/** Goes to disk before the files take their names, so that a run killed between the two leaves none unaccounted for. */
export async function writeReceipt(lead: string, stamps: ReadonlyMap<string, string>): Promise<string[]> {
  const entries = Array.from(stamps, ([path, stamp]) => [nameOf(lead, path), stamp]);
  const files = Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  const text = `${JSON.stringify({ format_version: FORMAT_VERSION, files }, null, 1)}\n`;
  const name = `${createHash('sha256').update(text).digest('hex').slice(0, 16)}.json`;
  const paths = foldersOf(lead).map((folder) => join(folder, name));
  for (const path of paths.filter((each) => read(lead, each).length === 0)) {
    makeFolder(dirname(path));
    onFile(path, () => writeFileSync(path, text));
    await syncToDisk({ path, temporary: path });
  }
  return paths;
}

export function dropReceipt(path: string): void {
  onFile(path, () => rmSync(path, { force: true }));
  removeIfEmpty(dirname(path));
  removeIfEmpty(dirname(dirname(path)));
}

export const isSettled = ({ path }: Receipt): boolean =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > SETTLED_MS;
