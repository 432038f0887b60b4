/** Bakes on disk, for the commands that build on one. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { JsonDocument } from '../../core/input/document.ts';
import { InputError, refuse } from '../../core/input/errors.ts';
import { readText } from '../../core/input/files.ts';
import { BAKE_FORMAT_VERSION, type BakeMeta } from '../../painting/bake/meta.ts';
import { diskFile, onFile } from '../../runtime/disk.ts';
import type { RiverFeature } from '../../terrain/water.ts';
import type { Baked } from './bake.ts';
import { META_FILE, RIVER_FILE } from './bake-files.ts';

const MAX_RIVER_MEGABYTES = 500;

/** The finished Bake_NNN folders of a world, newest first. A Partial_NNN is never among them. */
export function bakesIn(parent: string): string[] {
  const numberOf = (name: string) => Number(/^Bake_(\d{3,9})$/i.exec(name)?.[1] ?? Number.NaN);
  return onFile(parent, () => readdirSync(parent))
    .filter((name) => numberOf(name) >= 0 && existsSync(join(parent, name, META_FILE)))
    .sort((a, b) => numberOf(b) - numberOf(a))
    .map((name) => join(parent, name));
}

/** Reads a bake's meta.json. A bake that was cancelled, or made by a newer release, is refused. */
export function readBake(folder: string): Baked {
  const path = join(folder, META_FILE);
  if (!existsSync(path)) {
    const reason = existsSync(folder) ? `is not a bake: it has no ${META_FILE}` : 'no such folder';
    throw new InputError(reason, { file: folder });
  }
  const document = JsonDocument.read(diskFile(path));
  const meta = document.value as BakeMeta;
  document.locating(() => {
    const version = meta?.format_version;
    if (version > BAKE_FORMAT_VERSION) {
      refuse('format_version', `is ${version}, and this release reads up to ${BAKE_FORMAT_VERSION}; update Terrane`);
    }
    if (!(version >= 1)) refuse('format_version', "missing, so this is not a bake's meta.json");
    const missing = (['grid', 'painting', 'manifest', 'legend'] as const).find((key) => !meta[key]);
    if (missing) refuse(missing, 'missing, so this file is damaged; bake again');
    if (meta.status === 'cancelled') {
      refuse('status', 'this bake was cancelled part way, so it has no coast and lacks land; use a finished one');
    }
  });
  return { folder, meta };
}

export function readRivers(folder: string): RiverFeature[] {
  const file = diskFile(join(folder, RIVER_FILE));
  const text = readText(file, MAX_RIVER_MEGABYTES);
  const isReach = ({ properties, geometry }: RiverFeature) =>
    properties.width_m >= 0 &&
    geometry.coordinates.length > 0 &&
    geometry.coordinates.every(([x, y]) => Number.isFinite(x) && Number.isFinite(y));
  try {
    const { features } = JSON.parse(text);
    if (features.every(isReach)) return features;
  } catch {
    // Any other shape is refused below.
  }
  throw new InputError('is not as its bake wrote it; bake again', { file: file.name });
}
