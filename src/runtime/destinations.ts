/** The one way to write results. It replaces only what Terrane wrote and nobody has changed since. */
import { existsSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { InputError, refuse } from '../core/input/errors.ts';
import { onFile } from './disk.ts';
import { checkName, identityOf, nearestAbove, removeIfEmpty, targetOf } from './paths.ts';
import { type Finished, place, remove } from './placing.ts';
import type { RunOptions } from './progress.ts';
import { dropReceipt, isSettled, type Receipt, receiptsOf, stampOf, writeReceipt } from './receipts.ts';
import { retireSidecar, sidecarsOf } from './sidecars.ts';
import { type Create, Obstacle, staging } from './staging.ts';

export interface WriteRules extends Pick<RunOptions, 'overwrite' | 'onWarning'> {
  inputs?: Iterable<string>;
  /**
   * Makes all the files one result, which replaces the whole of the earlier one. This file is placed last, and so
   * says that the rest are whole. Without it, each file is a result of its own.
   */
  lead?: string;
  /** The work is short, so it is done before an unknown file is refused: that may prove to hold the same bytes. */
  isBrief?: boolean;
  /** Knows a file of a result that has no receipt by other evidence, such as an index. */
  recognises?: (path: string) => boolean;
  /** No later run is to replace the files, so they get no receipt. */
  isPermanent?: boolean;
}

interface Publishing {
  keeping?: readonly string[];
  /** The same files as the folders that hold them, which are quicker to move if their names are free. */
  wholes?: readonly Finished[];
}

/** Work that is cheap enough to lose. */
export const BRIEF_NS = 5e9;

/** A file that is in the way, or is part of the earlier result. */
interface Found {
  /** Undefined if nothing vouches for it, since then it need not be read. */
  readonly stamp: string | undefined;
  readonly state: 'ours' | 'changed' | 'unknown';
}

/** One result as it is on disk, by absolute paths. */
interface Survey {
  readonly receipts: Receipt[];
  readonly found: Map<string, Found>;
}

const REASONS = {
  changed: 'has changed since Terrane wrote it',
  unknown: 'already exists, and Terrane has no record of writing it',
};

/** Differs after any write to a file, or its replacement. */
function versionOf(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`;
}

export class Destinations {
  private readonly inputs: Set<string>;
  private readonly taken = new Set<string>();
  /** As the user spelt them, by absolute path. */
  private readonly claimed = new Map<string, string>();
  private readonly stamps = new Map<string, { version: string; stamp: string }>();

  constructor(private readonly rules: WriteRules = {}) {
    this.inputs = new Set(Array.from(rules.inputs ?? [], identityOf));
  }

  /** Refuses a path that is an input, a folder, or claimed already. */
  claim(path: string): this {
    checkName(path);
    const identity = identityOf(path);
    if (this.inputs.has(identity)) refuse([], `writing ${path} would overwrite an input; choose another name`);
    if (this.taken.has(identity)) refuse([], `${path} is also written by another output; choose another name`);
    if (/[/\\]$/.test(path) || (existsSync(path) && !statSync(path).isFile()))
      refuse([], `${path} is a folder or a device; name a file`);
    const folder = nearestAbove(path);
    if (existsSync(folder) && !statSync(folder).isDirectory())
      refuse([], `${path} cannot be written, because ${folder} is not a folder`);
    this.taken.add(identity);
    this.claimed.set(resolve(path), path);
    return this;
  }

  /** Call this before the work. It refuses what `write` would, and returns the files that only `overwrite` lets go. */
  async check(): Promise<string[]> {
    const surveys = await this.surveyAll([...this.claimed.keys()]);
    const doubtful = [...surveys.values()].flatMap(({ found }) =>
      [...found].filter(([, { state }]) => state !== 'ours'),
    );
    this.refuseAny(doubtful.filter(([, { state }]) => !(this.rules.isBrief && state === 'unknown')));
    return doubtful.map(([path]) => path);
  }

  /** As `staging`. Files of the earlier result that are not written again are removed, but for those in `keeping`. */
  write<Result>(work: (create: Create) => Promise<Result>, keeping: readonly string[] = []): Promise<Result> {
    return staging(work, { publish: (files, synced) => this.publish(files, synced, { keeping }) });
  }

  /** Gives finished files their names, once `synced` says that they are on the disk. */
  async publish(
    files: readonly Finished[],
    synced: Promise<unknown>,
    { keeping = [], wholes }: Publishing = {},
  ): Promise<void> {
    const next = new Map<string, string>();
    for (const { path, temporary } of files) {
      this.claimed.set(resolve(path), path);
      next.set(resolve(path), await onFile(path, () => stampOf(temporary)));
    }
    for (const path of keeping) next.set(resolve(path), (await this.stampAt(resolve(path))) as string);

    const before = await this.approve(next);
    const written: string[] = [];
    let surveys: Map<string, Survey>;
    try {
      const results = this.rules.isPermanent ? [] : [...this.byLead([...next.keys()])];
      const writing = results.map(async ([lead, paths]) => {
        written.push(...(await writeReceipt(lead, new Map(paths.map((path) => [path, next.get(path) as string])))));
      });
      await Promise.allSettled([synced, ...writing]);
      await Promise.all([synced, ...writing]);
      // Syncing may take minutes, in which someone may have saved an edit.
      surveys = await this.approve(next, written);
    } catch (error) {
      const earlier = [...before.values()].flatMap(({ receipts }) => receipts.map(({ path }) => path));
      for (const path of written) if (!earlier.includes(path)) dropReceipt(path);
      throw error;
    }
    const moves = wholes?.every(({ path }) => !existsSync(path)) ? wholes : files;
    await this.replace(moves, next, new Map([...surveys.values()].flatMap(({ found }) => [...found])));
    for (const [lead, { receipts, found }] of surveys) {
      for (const receipt of receipts.filter(({ path }) => !written.includes(path))) {
        const isReplaced = found.has(lead) && receipt.stamps.get(lead) === found.get(lead)?.stamp;
        if (isReplaced || isSettled(receipt)) dropReceipt(receipt.path);
      }
    }
  }

  private async replace(files: readonly Finished[], next: Map<string, string>, found: Map<string, Found>) {
    const lead = this.rules.lead && resolve(this.rules.lead);
    const isNew = (path: string) => !next.has(path) || found.get(path)?.stamp !== next.get(path);
    const stale = [...found.keys()].filter(
      (path) => !next.has(path) && found.get(path)?.state === 'ours' && !this.isInput(path),
    );
    const others = files.filter(({ path }) => resolve(path) !== lead);
    // Until the new lead file is there, the old one would misdescribe the rest.
    if (lead && found.has(lead) && others.some(({ path }) => isNew(resolve(path)))) await remove(targetOf(lead));
    const tidy = async (path: string) => {
      for (const sidecar of sidecarsOf(path))
        if (!this.isInput(sidecar)) await retireSidecar(sidecar, this.rules.onWarning);
    };
    for (const file of [...others, ...files.filter(({ path }) => resolve(path) === lead)]) {
      if (isNew(resolve(file.path))) await tidy(file.path);
      await place(file);
    }
    for (const path of stale) {
      await remove(path);
      await tidy(path);
      const isBelowLead = (folder: string) => /^(?!\.\.)./.test(relative(dirname(lead as string), folder));
      for (let folder = dirname(path); isBelowLead(folder); folder = dirname(folder)) removeIfEmpty(folder);
    }
  }

  private isInput(path: string): boolean {
    return this.inputs.size > 0 && this.inputs.has(identityOf(path));
  }

  /** Refuses to put these stamps in place, unless nothing would be lost. `own` are this run's receipts. */
  private async approve(next: Map<string, string>, own: readonly string[] = []): Promise<Map<string, Survey>> {
    const surveys = await this.surveyAll([...next.keys()], own);
    const lost: [string, Found][] = [];
    for (const [lead, { found }] of surveys) {
      for (const [path, { state }] of found) {
        if (next.has(path) && this.isInput(path))
          throw new Obstacle('is an input of this job; write elsewhere', this.spelt(path), this.rules.isBrief);
        const isSameSize = () => next.get(path)?.startsWith(`${statSync(path, { throwIfNoEntry: false })?.size} `);
        const file = { state, stamp: found.get(path)?.stamp ?? (isSameSize() ? await this.stampAt(path) : undefined) };
        found.set(path, file);
        // A like file without its lead is another result's, and must not become this one's to replace later.
        const isSame = file.stamp && file.stamp === next.get(path) && (state === 'changed' || found.has(lead));
        if (state !== 'ours' && !isSame) lost.push([path, file]);
      }
    }
    this.refuseAny(lost);
    return surveys;
  }

  private refuseAny(lost: [string, Found][]): void {
    if (this.rules.overwrite || lost.length === 0) return;
    const [[path, { state }], ...rest] = lost;
    const more = rest.slice(0, 5).map(([other]) => this.spelt(other));
    const also = rest.length > 0 ? ` (also in the way: ${more.join(', ')}${rest.length > 5 ? ', and more' : ''})` : '';
    const reason = `${REASONS[state as keyof typeof REASONS]}${also}; move it, write elsewhere, or replace it with --overwrite`;
    throw new Obstacle(reason, this.spelt(path), this.rules.isBrief);
  }

  private spelt(path: string): string {
    return this.claimed.get(path) ?? path;
  }

  private byLead(paths: string[]): Map<string, string[]> {
    const { lead } = this.rules;
    return new Map(lead ? [[resolve(lead), paths]] : paths.map((path) => [path, [path]]));
  }

  private async surveyAll(paths: string[], own: readonly string[] = []): Promise<Map<string, Survey>> {
    const surveys = new Map<string, Survey>();
    for (const [lead, members] of this.byLead(paths)) surveys.set(lead, await this.survey(lead, members, own));
    return surveys;
  }

  private async survey(lead: string, members: string[], own: readonly string[]): Promise<Survey> {
    const receipts = this.rules.isPermanent ? [] : receiptsOf(lead);
    const earlier = receipts.filter(({ path }) => !own.includes(path));
    const found = new Map<string, Found>();
    for (const path of new Set([...members, ...receipts.flatMap(({ stamps }) => [...stamps.keys()])])) {
      if (!existsSync(path)) continue;
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
        throw new InputError('is a folder or a device, not a file', { file: this.spelt(path) });
      const isListed = earlier.some(({ stamps }) => stamps.has(path));
      const isRecognised = earlier.length === 0 && this.rules.recognises?.(path);
      const stamp = isListed || isRecognised ? await this.stampAt(path) : undefined;
      const isOurs = isRecognised || (stamp && receipts.some(({ stamps }) => stamps.get(path) === stamp));
      if (isOurs || existsSync(path))
        found.set(path, { stamp, state: isOurs ? 'ours' : isListed ? 'changed' : 'unknown' });
    }
    // Another run may have placed the same result meanwhile.
    const namesOf = (list: Receipt[]) => list.map(({ path }) => path).join();
    const isInDoubt = !this.rules.isPermanent && [...found.values()].some(({ state }) => state !== 'ours');
    return isInDoubt && namesOf(receiptsOf(lead)) !== namesOf(receipts)
      ? this.survey(lead, members, own)
      : { receipts, found };
  }

  /** Reads a file only once while it stays as it is. Undefined if it has gone. */
  private async stampAt(path: string): Promise<string | undefined> {
    const version = versionOf(path);
    if (!version) return undefined;
    const known = this.stamps.get(path);
    if (known?.version === version) return known.stamp;
    const stamp = await onFile(this.spelt(path), () =>
      stampOf(path).catch((error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error))),
    );
    if (stamp) this.stamps.set(path, { version, stamp });
    return stamp;
  }
}

/** Writes files for a user to edit, by their paths. Any that exist must hold the same bytes. */
export function writeStarters(files: Iterable<[string, Uint8Array | string]>, rules: WriteRules = {}): Promise<void> {
  const destinations = new Destinations({ ...rules, isPermanent: true, isBrief: true });
  return destinations.write(async (create) => {
    for (const [path, data] of files) create(path).append(data);
  });
}
