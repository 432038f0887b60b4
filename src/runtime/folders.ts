/** Folders of results that appear whole. */

import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join, parse, resolve, sep } from 'node:path';
import { InputError } from '../core/input/errors.ts';
import type { RevisableFile } from '../core/input/files.ts';
import { Destinations, type WriteRules } from './destinations.ts';
import { onFile } from './disk.ts';
import { isDesktopLitter, makeFolder, removeIfEmpty } from './paths.ts';
import { setAside, syncToDisk } from './placing.ts';
import { RECEIPTS_FOLDER, receiptsOf } from './receipts.ts';
import { keepingFinished, StagedFile } from './staging.ts';
import { isUnfinished, sweep, unfinishedName } from './unfinished.ts';
import { storeFolders } from './work.ts';

/** The highest NNN among the entries of a folder that are named PREFIX_NNN and then `suffix`; 0 if there are none. */
export function lastNumber(parent: string, prefix: string, suffix = ''): number {
  const literal = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  const pattern = new RegExp(`^${literal(prefix)}_(\\d{3,9})${literal(suffix)}$`, 'i');
  const names = onFile(parent, () => readdirSync(parent));
  return names.reduce((last, name) => Math.max(last, Number(pattern.exec(name)?.[1] ?? 0)), 0);
}

export const numberedName = (prefix: string, number: number): string => `${prefix}_${String(number).padStart(3, '0')}`;

/** A hidden folder to fill. `lead` names the file that says that the rest are whole. */
export class PendingFolder {
  private readonly hidden: string;
  /** Whether the folder above was made for this one, and so should not outlast a failure. */
  private ownsParent = false;
  private isKept = false;
  private isDiscarded = false;
  private destinations: Destinations | undefined;
  private readonly open = new Set<StagedFile>();
  private readonly syncs = new Map<string, Promise<void>>();

  constructor(
    private readonly parent: string,
    private readonly lead: string,
  ) {
    this.hidden = join(parent, unfinishedName('folder'));
    onFile(parent, () => {
      sweep(parent);
      mkdirSync(this.hidden);
    });
  }

  /** One whose files will be those of `folder`, which must be new or empty, or hold an earlier result of its kind. */
  static async filling(folder: string, lead: string, rules: WriteRules): Promise<PendingFolder> {
    const isNew = makeFolder(folder);
    // Looked at only once this run has left its mark, so that of two runs at once no more than one goes on.
    const pending = new PendingFolder(folder, lead);
    pending.ownsParent = isNew;
    try {
      const own = [basename(pending.hidden), RECEIPTS_FOLDER, ...storeFolders(parse(lead).name)];
      const others = readdirSync(folder).filter((name) => !own.includes(name) && !isDesktopLitter(name));
      const running = others.find((name) => isUnfinished(name) && !others.includes(`${name}.keep`));
      if (running) {
        const reason = `another run is writing here; choose another folder or, if that run is dead, delete ${running}`;
        throw new InputError(reason, { file: folder }, 'file_exists');
      }
      // The names of the files to come are not known yet, so any that is here might be in the way.
      if (others.length > 0 && !rules.overwrite && receiptsOf(resolve(folder, lead)).length === 0) {
        const reason = `is not empty: it holds ${others[0]}; choose another folder, or write among its files with --overwrite`;
        throw new InputError(reason, { file: folder }, 'file_exists');
      }
      pending.destinations = new Destinations({ ...rules, lead: join(folder, lead) });
      await pending.destinations.check();
      return pending;
    } catch (error) {
      pending.discard();
      throw error;
    }
  }

  path(name: string): string {
    return join(this.hidden, name);
  }

  write(name: string, data: Uint8Array | string): void {
    const file = this.create(name);
    file.append(data);
    file.close();
  }

  /** A file to stream. It starts for the disk when it is closed. */
  create(name: string): RevisableFile {
    // After a failure, a task that is still running would make the folder again.
    if (this.isDiscarded) throw new Error(`${name} came after its folder was given up`);
    const file = new StagedFile(this.path(name), 'within', () => {
      if (this.open.delete(file)) this.sync(name);
    });
    this.open.add(file);
    return file;
  }

  /** Starts to sync a file that will not change again, so that less is left to wait for at the end. */
  private sync(name: string): Promise<void> {
    const path = this.path(name);
    const synced = this.syncs.get(path) ?? syncToDisk({ path, temporary: path });
    synced.catch(() => {});
    this.syncs.set(path, synced);
    return synced;
  }

  /** With / between names. */
  get files(): { path: string; bytes: number }[] {
    return readdirSync(this.hidden, { recursive: true, encoding: 'utf8' })
      .map((name) => ({ path: name.replaceAll(sep, '/'), stats: statSync(this.path(name)) }))
      .filter(({ stats }) => stats.isFile())
      .map(({ path, stats }) => ({ path, bytes: stats.size }))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Moves the files into the folder that is being filled, or into another, and returns that. */
  async publish(folder = this.parent): Promise<string> {
    for (const file of this.open) file.close();
    const names = this.files.map(({ path }) => path);
    const synced = Promise.all(names.map((name) => this.sync(name)));
    const moving = (name: string) => ({ path: join(folder, name), temporary: this.path(name) });
    const wholes = readdirSync(this.hidden).map(moving);
    const destinations = this.destinations ?? new Destinations({ lead: join(folder, this.lead), isPermanent: true });
    await keepingFinished(destinations.publish(names.map(moving), synced, { wholes }), synced, () => {
      this.isKept = existsSync(this.path(this.lead));
      return this.isKept ? [setAside({ path: resolve(folder), temporary: this.hidden })] : [];
    });
    return folder;
  }

  /** Moves the files into the next free PREFIX_NNN beside it. Making that folder claims its number, and no later run replaces it. */
  publishNumbered(prefix: string): Promise<string> {
    for (let number = lastNumber(this.parent, prefix) + 1; ; number++) {
      const folder = join(this.parent, numberedName(prefix, number));
      if (makeFolder(folder)) return this.publish(folder).finally(() => removeIfEmpty(folder));
    }
  }

  discard(): void {
    this.isDiscarded = true;
    const unclosed = [...this.open];
    this.open.clear();
    for (const file of unclosed) file.discard();
    if (!this.isKept) rmSync(this.hidden, { recursive: true, force: true, maxRetries: 3 });
    if (this.ownsParent) removeIfEmpty(this.parent);
  }
}
