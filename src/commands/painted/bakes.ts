/** Bakes on disk, for the commands that build on one. */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/input/errors.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import { META_FILE, RIVER_FILE, readMeta, readReaches } from '../../painting/bake/record.ts';
import type { Picture } from '../../painting/picture/picture.ts';
import { resolveManifest } from '../../painting/settings/manifest.ts';
import { diskFile, onFile } from '../../runtime/disk.ts';
import type { LoadedWorld } from './load.ts';
import { pictureHash } from './picture-hash.ts';

export interface Baked {
  readonly folder: string;
  /** Its `status` tells a bake that was cancelled or clipped from a good one. */
  readonly meta: BakeMeta;
}

/** The finished Bake_NNN folders of a world, newest first. A Partial_NNN is listed only by its prefix. */
export function bakesIn(parent: string, prefix: 'Bake' | 'Partial' = 'Bake'): string[] {
  const numberOf = (name: string) => Number(new RegExp(`^${prefix}_(\\d{3,9})$`, 'i').exec(name)?.[1] ?? Number.NaN);
  return onFile(parent, () => readdirSync(parent))
    .filter((name) => numberOf(name) >= 0 && existsSync(join(parent, name, META_FILE)))
    .sort((a, b) => numberOf(b) - numberOf(a))
    .map((name) => join(parent, name));
}

export function readBake(folder: string): Baked {
  const path = join(folder, META_FILE);
  if (existsSync(path)) return { folder, meta: readMeta(diskFile(path)) };
  throw new InputError(existsSync(folder) ? `is not a bake: it has no ${META_FILE}` : 'no such folder', {
    file: folder,
  });
}

export const readRivers = (folder: string) => readReaches(diskFile(join(folder, RIVER_FILE)));

/** A draft, or a bake of some regions, is used only by name. */
function newestWhole(parent: string): string {
  const folders = bakesIn(parent);
  const whole = folders.find((folder) => {
    const { draft, partial } = readBake(folder).meta;
    return !draft && !partial;
  });
  if (whole) return whole;
  const reason = folders[0]
    ? `holds only drafts and bakes of some regions; run "terrane bake", or name one, such as ${folders[0]}`
    : 'holds no finished Bake_NNN; run "terrane bake" first';
  throw new InputError(reason, { file: parent });
}

/** The bake that was named, or else the newest whole one, so long as it is of this world. */
export function chooseBake(
  world: LoadedWorld,
  painting: Picture,
  named: string | undefined,
  onWarning: (message: string) => void,
): Baked {
  const baked = readBake(named ?? newestWhole(world.folder));
  const { folder, meta } = baked;
  const manifest = resolveManifest(world.settings.manifest, painting.width);
  const mismatch = (reason: string) => new InputError(reason, { file: folder });
  if (meta.seed !== manifest.seed) {
    throw mismatch(`was baked with seed ${meta.seed}, not ${manifest.seed}; pass --seed ${meta.seed}, or bake again`);
  }
  if (meta.painting.sha256 !== pictureHash(painting)) {
    throw mismatch(`was baked from another painting than ${painting.name}; bake again, or name another with --bake`);
  }
  const [bakedKm, km] = [meta.manifest, manifest].map(({ planet }) => planet.circumference_km);
  if (km > 0 && bakedKm !== km)
    throw mismatch(`was baked with a circumference_km of ${bakedKm}, not ${km}; bake again`);

  const changed = changedSince(meta, { manifest, legend: world.settings.legend });
  if (changed.length > 0) onWarning(`${folder} was baked with other values of ${changed.join(', ')}, and keeps those`);
  return baked;
}

type Settings = Pick<BakeMeta, 'manifest' | 'legend'>;

/** The names of the settings that a new bake would take up, and this one has not. */
export function changedSince(baked: Settings, current: Settings): string[] {
  const [before, now] = [baked, current].map(geologyOf);
  return Object.keys(now).filter((key) => differs(before[key], now[key]));
}

/** A setting that did not exist when the bake was made counts only once it is set. */
function differs(before: unknown, now: unknown): boolean {
  if (before === undefined) return typeof now === 'number' || (typeof now === 'object' && now !== null);
  if (typeof before !== 'object' || typeof now !== 'object' || !before || !now) return before !== now;
  const [old, current] = [before, now] as Record<string, unknown>[];
  return Object.keys({ ...old, ...current }).some((key) => differs(old[key], current[key]));
}

/** The settings that only a new bake would take up. */
function geologyOf({ manifest, legend }: Settings): Record<string, unknown> {
  const {
    template,
    legend: _,
    overlay,
    overlay_legend,
    palette,
    elevation_range_m,
    circumference_km,
    ...planet
  } = manifest.planet;
  const { detail, climate, ...pipeline } = manifest.pipeline;
  const classes = legend.classes.map(({ detail, surface, snow, name, ...geology }) => geology);
  return { ...planet, ...pipeline, "the legend's classes": classes };
}
