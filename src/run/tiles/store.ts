/** Tiles on disk. A tile counts as made only while its record, which is written last, vouches for its files. */
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../input/errors.ts';
import { DETAIL_MAPS } from '../../world/detail/maps.ts';
import { onFile } from '../disk.ts';
import { staging } from '../staging.ts';
import { type TilePlace, type TilesJob, tileName } from './job.ts';
import type { MadeTile, TileGround } from './tile.ts';

export const TILES_FORMAT_VERSION = 1;
const RECORDS = 'records';

export interface TileRecord extends TilePlace {
  readonly format_version: number;
  readonly fingerprints: TilesJob['fingerprints'];
  readonly ground: TileGround;
  /** The size of each file. */
  readonly bytes: Record<string, number>;
}

const recordPath = (job: TilesJob, place: TilePlace) => join(job.out, RECORDS, `${tileName(place)}.json`);
const overlayName = (place: TilePlace) => `${tileName(place)}_overlay.png`;

/** A tile's files but its overlay, by what they hold. */
export const groundFiles = (place: TilePlace): Record<string, string> => ({
  height: `${tileName(place)}.png`,
  ...Object.fromEntries(['shade', ...DETAIL_MAPS].map((map) => [map, `${tileName(place)}_${map}.png`])),
});

/** A stored file's JSON; undefined if it is absent or damaged, since all that it says can be made again. */
export function readStored<Stored extends { format_version: number }>(path: string): Partial<Stored> | undefined {
  if (!existsSync(path)) return undefined;
  const text = onFile(path, () => readFileSync(path, 'utf8'));
  let stored: Partial<Stored> | undefined;
  try {
    stored = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!(Number(stored?.format_version) > TILES_FORMAT_VERSION)) return stored;
  const reason = `is ${stored?.format_version}, and this release reads up to ${TILES_FORMAT_VERSION}; update Terrane`;
  throw new InputError(reason, { file: path, path: ['format_version'] });
}

/** The record of a tile whose ground is on disk as this job would make it, and whether its overlay is too. */
export function madeTile(job: TilesJob, place: TilePlace): { record: TileRecord; isWhole: boolean } | undefined {
  const record = readStored<TileRecord>(recordPath(job, place));
  if (record?.fingerprints?.ground !== job.fingerprints.ground) return undefined;
  const isIntact = (name: string) =>
    (statSync(join(job.out, name), { throwIfNoEntry: false })?.size ?? -1) === record.bytes?.[name];
  if (!Object.values(groundFiles(place)).every(isIntact)) return undefined;
  const { overlay } = job.fingerprints;
  const isWhole = record.fingerprints.overlay === overlay && (!overlay || isIntact(overlayName(place)));
  return { record: record as TileRecord, isWhole };
}

/** Writes what a task made, in place of the tile's earlier files. */
export async function writeTile(job: TilesJob, { x, y, ground, files }: MadeTile): Promise<void> {
  const path = recordPath(job, { x, y });
  const remove = (file: string) => onFile(file, () => rmSync(file, { force: true }));
  const earlier = readStored<TileRecord>(path)?.bytes ?? {};
  const { [overlayName({ x, y })]: earlierOverlay, ...bytes } = earlier;
  await staging(async (create) => {
    for (const [name, data] of Object.entries(files)) {
      create(join(job.out, name)).append(data);
      bytes[name] = data.length;
    }
    const record = { format_version: TILES_FORMAT_VERSION, x, y, fingerprints: job.fingerprints, ground, bytes };
    create(path).append(`${JSON.stringify(record)}\n`);
    if (earlierOverlay && !job.fingerprints.overlay) remove(join(job.out, overlayName({ x, y })));
    remove(path);
  });
}

/** Every tile that has a record, whichever run made it, row by row. */
export function recordedPlaces(job: TilesJob): TilePlace[] {
  const folder = join(job.out, RECORDS);
  return (existsSync(folder) ? onFile(folder, () => readdirSync(folder)) : [])
    .map((name) => /^Planet_x(\d+)_y(\d+)\.json$/.exec(name))
    .flatMap((match) => (match ? { x: Number(match[1]), y: Number(match[2]) } : []))
    .sort((a, b) => a.y - b.y || a.x - b.x);
}
