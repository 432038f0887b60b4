/** A bake on disk, opened as detailed ground. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Baked } from '../../src/commands/painted/bake.ts';
import { readBake, readRivers } from '../../src/commands/painted/bakes.ts';
import { InputError } from '../../src/core/input/errors.ts';
import { openGeoTiff } from '../../src/formats/geotiff/read.ts';
import { CLASS_FILE, HEIGHT_FILE, META_FILE, RIVER_FILE } from '../../src/painting/bake/record.ts';
import { DiskFiles, diskFile } from '../../src/runtime/disk.ts';
import { DetailedWorld } from '../../src/scene/bake/detailed-world.ts';
import type { BakeSource } from '../../src/scene/bake/patch.ts';
import { riverOf } from '../../src/scene/bake/rivers.ts';
import { type DetailSettings, detailGrid, detailSettings } from '../../src/scene/bake/settings.ts';
import { Inputs } from '../../src/terrain/inputs.ts';

/** The files of a bake that detail reads. */
export const SOURCE_FILES = [META_FILE, HEIGHT_FILE, CLASS_FILE, RIVER_FILE];

async function openSource({ folder, meta }: Baked): Promise<BakeSource> {
  const missing = SOURCE_FILES.find((name) => !existsSync(join(folder, name)));
  if (missing) throw new InputError(`has no ${missing}; bake again`, { file: folder });
  const grid = { width: meta.grid.width, height: meta.grid.height, cellM: meta.grid.cell_m };
  const raster = async (name: string) => {
    const tiff = await openGeoTiff(diskFile(join(folder, name)));
    if (tiff.grid.width === grid.width && tiff.grid.height === grid.height) return tiff;
    const sizes = `is ${tiff.grid.width} × ${tiff.grid.height}, and its bake ${grid.width} × ${grid.height}`;
    throw new InputError(sizes, { file: tiff.name });
  };
  return {
    seed: meta.seed,
    grid,
    circumferenceM: meta.manifest.planet.circumference_km * 1000,
    heights: await raster(HEIGHT_FILE),
    classes: await raster(CLASS_FILE),
    reaches: [],
    rivers: readRivers(folder).map((feature) => riverOf(feature, grid)),
  };
}

export interface DetailOptions {
  /** The files that layers name. Left out, their paths start in the folder above the bake. */
  files?: DiskFiles;
  onWarning?: (message: string) => void;
}

/** Without `settings`, detail is as the manifest and legend had it when the bake was made. */
export async function openDetail(folder: string, settings?: DetailSettings, options: DetailOptions = {}) {
  const baked = readBake(folder);
  const chosen = settings ?? detailSettings(baked.meta);
  const { files = new DiskFiles(dirname(folder)), onWarning = () => {} } = options;
  const grid = detailGrid(baked.meta, chosen.cellM);
  return DetailedWorld.create(await openSource(baked), grid, chosen, { inputs: new Inputs(files), warn: onWarning });
}
