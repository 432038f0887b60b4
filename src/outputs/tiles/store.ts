/** Tiles on disk. A tile counts as made only while its record, which is written last, vouches for its files. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../core/input/errors.ts';
import { Destinations, type WriteRules } from '../../runtime/destinations.ts';
import { onFile } from '../../runtime/disk.ts';
import { namesIn } from '../../runtime/paths.ts';
import type { Create } from '../../runtime/staging.ts';
import { DETAIL_MAPS } from '../../scene/bake/maps.ts';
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
  if (record?.fingerprints?.ground !== job.fingerprints.ground || record.ground?.clipped_cells) return undefined;
  const isIntact = (name: string) =>
    (statSync(join(job.out, name), { throwIfNoEntry: false })?.size ?? -1) === record.bytes?.[name];
  if (!Object.values(groundFiles(place)).every(isIntact)) return undefined;
  const { overlay } = job.fingerprints;
  const isWhole = record.fingerprints.overlay === overlay && (!overlay || isIntact(overlayName(place)));
  return { record: record as TileRecord, isWhole };
}

/** A tile's files, as one result. Without a receipt, those count as untouched whose size is as its record says. */
function destinationsOf(job: TilesJob, place: TilePlace, rules: WriteRules): Destinations {
  const lead = recordPath(job, place);
  const recognises = (path: string) => {
    const bytes = readStored<TileRecord>(lead)?.bytes;
    return bytes !== undefined && (path === resolve(lead) || bytes[basename(path)] === statSync(path).size);
  };
  const destinations = new Destinations({ ...rules, lead, recognises }).claim(lead);
  const hasOverlay = job.fingerprints.overlay || readStored<TileRecord>(lead)?.bytes?.[overlayName(place)];
  for (const name of [...Object.values(groundFiles(place)), ...(hasOverlay ? [overlayName(place)] : [])])
    destinations.claim(join(job.out, name));
  return destinations;
}

/** Refuses a tile that someone has touched. With `overwrite`, tells whether anyone has. */
export const isTouched = async (job: TilesJob, place: TilePlace, rules: WriteRules): Promise<boolean> =>
  (await destinationsOf(job, place, rules).check()).length > 0;

/** Writes what a task made, in place of the tile's earlier files. A task may have made the overlay alone. */
export async function writeTile(job: TilesJob, { x, y, ground, files }: MadeTile, rules: WriteRules): Promise<void> {
  const path = recordPath(job, { x, y });
  const kept = Object.values(groundFiles({ x, y })).filter((name) => !files[name]);
  const sizes = [
    ...kept.map((name) => [name, onFile(join(job.out, name), () => statSync(join(job.out, name)).size)]),
    ...Object.entries(files).map(([name, data]) => [name, data.length]),
  ];
  const bytes = Object.fromEntries(sizes.sort());
  const write = async (create: Create) => {
    for (const [name, data] of Object.entries(files)) create(join(job.out, name)).append(data);
    const record = { format_version: TILES_FORMAT_VERSION, x, y, fingerprints: job.fingerprints, ground, bytes };
    create(path).append(`${JSON.stringify(record)}\n`);
  };
  await destinationsOf(job, { x, y }, rules).write(
    write,
    kept.map((name) => join(job.out, name)),
  );
}

/** Every tile that has a record, whichever run made it, row by row. */
export function recordedPlaces(job: TilesJob): TilePlace[] {
  return namesIn(join(job.out, RECORDS))
    .map((name) => /^Planet_x(\d+)_y(\d+)\.json$/.exec(name))
    .flatMap((match) => (match ? { x: Number(match[1]), y: Number(match[2]) } : []))
    .sort((a, b) => a.y - b.y || a.x - b.x);
}
