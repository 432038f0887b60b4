/** A bake's folder, as those who build on it read it. */

import { JsonDocument } from '../../core/input/document.ts';
import { InputError, refuse } from '../../core/input/errors.ts';
import { type InputFile, readText } from '../../core/input/files.ts';
import type { RiverFeature } from '../../terrain/water.ts';
import type { BakeMeta } from './meta.ts';
import { BAKE_FORMAT_VERSION } from './version.ts';

export const META_FILE = 'meta.json';
export const HEIGHT_FILE = 'planet_height.tif';
export const CLASS_FILE = 'planet_classes.tif';
export const RIVER_FILE = 'rivers.geojson';
/** Bakes of the first release lack these two. */
export const WATER_FILE = 'planet_water.tif';
export const SEDIMENT_FILE = 'planet_sediment.tif';
export const HEIGHT_STEM = 'planet_height';
/** For pictures over a wider range than the manifest's. */
export const WIDE_STEM = 'planet_height_wide';

const MAX_RIVER_MEGABYTES = 500;

/** Refuses a bake that was cancelled, or made by a newer release. */
export function readMeta(file: InputFile): BakeMeta {
  const document = JsonDocument.read(file);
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
  return meta;
}

export function readReaches(file: InputFile): RiverFeature[] {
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
