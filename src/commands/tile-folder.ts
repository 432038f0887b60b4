/** Tiles on disk. Each is a result of its own, and counts as made only while its record, which is placed last, vouches for it. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../core/input/errors.ts';
import { isWholePng } from '../formats/png.ts';
import { type TilePlace, tileName } from '../outputs/tiles/layout.ts';
import { groundFiles, type MadeTile, overlayName } from '../outputs/tiles/tile.ts';
import { INDEX_FILE, TILES_FORMAT_VERSION, type TileIndex } from '../outputs/tiles/tile-index.ts';
import { OVERLAY_FILE } from '../painting/overlay/record.ts';
import { Destinations, type WriteRules } from '../runtime/destinations.ts';
import { onFile } from '../runtime/disk.ts';
import { namesIn } from '../runtime/paths.ts';
import type { Create } from '../runtime/staging.ts';

const RECORDS = 'records';

/** Hashes of all that decides a tile's ground, and its overlay if it has one. They hold no path. */
interface Fingerprints {
  readonly ground: string;
  readonly overlay: string | null;
}

interface TileRecord extends Omit<MadeTile, 'files'> {
  readonly format_version: number;
  readonly fingerprints: Fingerprints;
  /** The size of each file. */
  readonly bytes: Record<string, number>;
}

const bytesAt = (path: string) => onFile(path, () => readFileSync(path));

/** A stored file's JSON; undefined if it is absent or damaged, since all that it says can be made again. */
function readStored<Stored extends { format_version: number }>(path: string): Partial<Stored> | undefined {
  if (!existsSync(path)) return undefined;
  const text = bytesAt(path).toString();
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

export class TileFolder {
  constructor(
    readonly path: string,
    private readonly fingerprints: Fingerprints,
    private readonly rules: WriteRules,
  ) {}

  get index(): Partial<TileIndex> | undefined {
    return readStored<TileIndex>(join(this.path, INDEX_FILE));
  }

  /** Every tile that has a record, whichever run made it, row by row. */
  get places(): TilePlace[] {
    return namesIn(join(this.path, RECORDS))
      .map((name) => /^Planet_x(\d+)_y(\d+)\.json$/.exec(name))
      .flatMap((match) => (match ? { x: Number(match[1]), y: Number(match[2]) } : []))
      .sort((a, b) => a.y - b.y || a.x - b.x);
  }

  private recordPath(place: TilePlace): string {
    return join(this.path, RECORDS, `${tileName(place)}.json`);
  }

  private sizeOf(name: string): number {
    return statSync(join(this.path, name), { throwIfNoEntry: false })?.size ?? -1;
  }

  /** A tile whose ground is here as this run would make it, and whether its overlay is too. */
  made(place: TilePlace): (TileRecord & { isWhole: boolean }) | undefined {
    const record = readStored<TileRecord>(this.recordPath(place));
    const { ground, overlay } = this.fingerprints;
    const isThere = (name: string) => this.sizeOf(name) === record?.bytes?.[name];
    if (record?.fingerprints?.ground !== ground || !Object.values(groundFiles(place)).every(isThere)) return undefined;
    const isWhole = record.fingerprints.overlay === overlay && (!overlay || isThere(overlayName(place)));
    return { ...(record as TileRecord), isWhole };
  }

  /** Without a receipt, a file counts as untouched if it has its recorded size and its own checksums hold. */
  private destinationsOf(place: TilePlace): Destinations {
    const lead = this.recordPath(place);
    const bytes = readStored<TileRecord>(lead)?.bytes;
    const recognises = (path: string) =>
      bytes !== undefined &&
      (path === resolve(lead) || (bytes[basename(path)] === statSync(path).size && isWholePng(bytesAt(path))));
    const destinations = new Destinations({ ...this.rules, lead, recognises }).claim(lead);
    const hasOverlay = this.fingerprints.overlay || bytes?.[overlayName(place)];
    for (const name of [...Object.values(groundFiles(place)), ...(hasOverlay ? [overlayName(place)] : [])])
      destinations.claim(join(this.path, name));
    return destinations;
  }

  /** Refuses a tile that is edited or damaged. With `overwrite`, tells whether it is. */
  async isTouched(place: TilePlace): Promise<boolean> {
    return existsSync(this.path) && (await this.destinationsOf(place).check()).length > 0;
  }

  /** Replaces a tile's files. If only its overlay was made, the rest stay. */
  write({ x, y, ground, files }: MadeTile): Promise<void> {
    const kept = Object.values(groundFiles({ x, y })).filter((name) => !files[name]);
    const sizes = [...kept, ...Object.keys(files)]
      .sort()
      .map((name) => [name, files[name]?.length ?? this.sizeOf(name)]);
    const { fingerprints } = this;
    const record = {
      format_version: TILES_FORMAT_VERSION,
      x,
      y,
      fingerprints,
      ground,
      bytes: Object.fromEntries(sizes),
    };
    const write = async (create: Create) => {
      for (const [name, data] of Object.entries(files)) create(join(this.path, name)).append(data);
      create(this.recordPath({ x, y })).append(`${JSON.stringify(record)}\n`);
    };
    return this.destinationsOf({ x, y }).write(
      write,
      kept.map((name) => join(this.path, name)),
    );
  }

  /** Without a receipt, an index is known by its shape, and an overlay.json by an index whose tiles have overlays. */
  private isOfIndex(path: string): boolean {
    const { index } = this;
    if (!index?.tile_cells || !Array.isArray(index.tiles)) return false;
    if (basename(path) === INDEX_FILE) return true;
    return (
      index.tiles.some(({ files }) => 'overlay' in Object(files)) && readStored(path)?.format_version !== undefined
    );
  }

  writeIndex(index: TileIndex, overlayJson: string | undefined): Promise<void> {
    const lead = join(this.path, INDEX_FILE);
    const recognises = (path: string) => this.isOfIndex(path);
    return new Destinations({ ...this.rules, lead, isBrief: true, recognises }).write(async (create) => {
      if (overlayJson) create(join(this.path, OVERLAY_FILE)).append(overlayJson);
      create(lead).append(`${JSON.stringify(index, null, 2)}\n`);
    });
  }
}
