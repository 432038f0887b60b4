/** The files of a bake, opened. */

import { InputError, refuse } from '../../core/input/errors.ts';
import type { Files } from '../../core/input/files.ts';
import { openGeoTiff } from '../../formats/geotiff/read.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import {
  CLASS_FILE,
  HEIGHT_FILE,
  HEIGHT_STEM,
  META_FILE,
  RIVER_FILE,
  readMeta,
  readReaches,
  SEDIMENT_FILE,
  WATER_FILE,
  WIDE_STEM,
} from '../../painting/bake/record.ts';
import type { WorldForm } from '../../processes/land.ts';
import { Levels } from './levels.ts';
import { quarterLevel } from './quarter.ts';
import { RiverNetwork } from './rivers/network.ts';
import { Sheet, type TileReader } from './sheet.ts';

/** Each reader gives any tile of the bake's cells, also past the seam and the poles. */
export interface BakeSource {
  readonly meta: BakeMeta;
  readonly sheet: Sheet;
  readonly heights: TileReader;
  /** The same heights, by cubic splines. */
  readonly ground: Levels;
  readonly classes: TileReader;
  /** The surface of lakes and the sea, and NaN on dry ground. Without it, all below 0 is sea. */
  readonly water: TileReader | undefined;
  readonly sediment: TileReader | undefined;
  readonly rivers: RiverNetwork;
}

/** `levelM` is a cell's `water`, where the bake has any. */
export const isSea = (heightM: number, levelM = 0): boolean => heightM < 0 && levelM === 0;

/** `folder` ends in a slash. */
export async function openBakeSource(files: Files, folder: string): Promise<BakeSource> {
  const names = files.list(folder);
  if (!names.includes(META_FILE)) refuse([], `${folder} is not a bake's folder: it has no ${META_FILE}`);
  const meta = readMeta(files.open(folder + META_FILE));
  const missing = [HEIGHT_FILE, CLASS_FILE, RIVER_FILE].find((name) => !names.includes(name));
  if (missing) refuse([], `${folder} has no ${missing}; bake again`);
  const { width, height, cell_m: cellM, shape = 'cylinder' } = meta.grid as BakeMeta['grid'] & { shape?: WorldForm };
  const sheet = new Sheet(shape, { width, height, cellM }, meta.manifest.planet.circumference_km * 1000);
  const raster = async (name: string) => {
    const tiff = await openGeoTiff(files.open(folder + name));
    if (tiff.grid.width === width && tiff.grid.height === height) return sheet.endless((tile) => tiff.read(0, tile));
    const sizes = `is ${tiff.grid.width} × ${tiff.grid.height}, and its bake ${width} × ${height}`;
    throw new InputError(sizes, { file: tiff.name });
  };
  const ifThere = (name: string) => (names.includes(name) ? raster(name) : undefined);
  const heights = await raster(HEIGHT_FILE);
  const quarter = [HEIGHT_STEM, WIDE_STEM].map((stem) => `${stem}_quarter.png`).find((name) => names.includes(name));
  const rivers = new RiverNetwork(readReaches(files.open(folder + RIVER_FILE)), sheet);
  return {
    meta,
    sheet,
    heights,
    ground: new Levels(
      sheet,
      heights,
      'cubic',
      'mean',
      quarter ? await quarterLevel(files.open(folder + quarter), meta) : undefined,
    ),
    classes: await raster(CLASS_FILE),
    water: await ifThere(WATER_FILE),
    sediment: await ifThere(SEDIMENT_FILE),
    rivers,
  };
}
