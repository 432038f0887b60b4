/** A bake as the foundation of a scene: its base, the layers that come with it, and its water. */
import type { Grid } from '../../core/geometry/grid.ts';
import { JsonDocument } from '../../core/input/document.ts';
import { InputError, refuse, within } from '../../core/input/errors.ts';
import { type Files, filesUnder, withSlashes } from '../../core/input/files.ts';
import { openGeoTiff } from '../../formats/geotiff/read.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import { CLASS_FILE, HEIGHT_FILE, META_FILE, RIVER_FILE, readMeta, readReaches } from '../../painting/bake/record.ts';
import { readWorld, type TypedWorld } from '../../painting/settings/read-world.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import type { BakeConfig } from '../../terrain/base.ts';
import { Inputs } from '../../terrain/inputs.ts';
import type { Foundation, Step } from '../foundation.ts';
import { bakeBase } from './base.ts';
import { detailLayer } from './detail.ts';
import { placedLayer } from './layers.ts';
import type { BakeSource } from './patch.ts';
import { riverOf } from './rivers.ts';
import { frameOf, PLANE } from './sampled.ts';
import { type DetailSettings, detailGrid, detailSettings } from './settings.ts';
import { waterLayer } from './water.ts';

/** What is known of a painted world besides its ground. */
export interface Bake {
  readonly meta: BakeMeta;
  /** Its manifest and legends as they are now, unless there is no manifest. */
  readonly world: WorldSettings | undefined;
  /** With the bake's files and any that its layers name, these decide the ground. */
  readonly settings: DetailSettings;
  /** The cells of its detail tiles. */
  readonly detailGrid: Grid;
}

const MANIFEST_FILE = 'Planet.json';

/** A path's folder, which is empty or ends in a slash. */
function folderOf(path: string): string {
  const [, folder, name] = /^(.*\/|)([^/]*?)\/*$/s.exec(withSlashes(path).replace(/\/+$/, '')) as string[];
  return name === '.' || name === '..' ? `${folder}${name}/../` : folder;
}

async function openSource(files: Files, folder: string): Promise<{ meta: BakeMeta; source: BakeSource }> {
  const names = files.list(folder);
  if (!names.includes(META_FILE)) refuse([], `${folder} is not a bake's folder: it has no ${META_FILE}`);
  const metaFile = files.open(folder + META_FILE);
  const meta = readMeta(metaFile);
  const missing = [HEIGHT_FILE, CLASS_FILE, RIVER_FILE].find((name) => !names.includes(name));
  if (missing) throw new InputError(`has no ${missing}; bake again`, { file: folderOf(metaFile.name).slice(0, -1) });
  const grid = { width: meta.grid.width, height: meta.grid.height, cellM: meta.grid.cell_m };
  const raster = async (name: string) => {
    const tiff = await openGeoTiff(files.open(folder + name));
    if (tiff.grid.width === grid.width && tiff.grid.height === grid.height) return tiff;
    const sizes = `is ${tiff.grid.width} × ${tiff.grid.height}, and its bake ${grid.width} × ${grid.height}`;
    throw new InputError(sizes, { file: tiff.name });
  };
  const reaches = readReaches(files.open(folder + RIVER_FILE));
  const source = {
    seed: meta.seed,
    grid,
    circumferenceM: meta.manifest.planet.circumference_km * 1000,
    heights: await raster(HEIGHT_FILE),
    classes: await raster(CLASS_FILE),
    reaches,
    rivers: reaches.map((reach) => riverOf(reach, grid)),
  };
  return { meta, source };
}

export async function openBake(config: BakeConfig, { files }: Inputs, warn: (message: string) => void) {
  const folder = withSlashes(config.path).replace(/\/*$/, '/');
  const { meta, source } = await within(['base', 'path'], () => openSource(files, folder));
  if (meta.draft) warn(`${config.path} is a draft, so it lacks the smaller valleys`);
  if (meta.partial) warn(`${config.path} holds only some regions; all other land lies flat at 0 m`);

  const above = folderOf(folder);
  const planet = config.planet ?? (files.list(above).includes(MANIFEST_FILE) ? above + MANIFEST_FILE : undefined);
  const inputs = new Inputs(filesUnder(files, planet ? folderOf(planet) : above));
  const manifestFile = planet && within(['base', 'planet'], () => files.open(planet));
  const world = manifestFile ? readWorld(JsonDocument.read(manifestFile), inputs.files) : undefined;
  const locating: TypedWorld['locating'] = world?.locating ?? ((work) => within('base', work));
  const settings = { ...detailSettings(meta, world?.settings), isDetailed: config.detail };
  const grid = locating(() => detailGrid(meta, settings.cellM));

  const own = settings.layers.map(
    (layer, index): Step => ({
      type: layer.type,
      path: ['pipeline', 'detail', 'layers', index],
      file: world?.documents.manifest.name,
      locating,
      inputs,
      layer,
      finish: (made) => placedLayer(made, layer, source, settings),
    }),
  );
  const detail: Step = {
    type: 'detail',
    path: ['pipeline', 'detail'],
    locating,
    make: (context) => detailLayer(source, grid, settings, context),
  };
  return {
    body: PLANE,
    crs: source.heights.crs,
    base: bakeBase(source, meta, world?.settings),
    bake: { meta, world: world?.settings, settings, detailGrid: frameOf(grid) },
    first: config.detail ? [detail, ...own] : [],
    last: [{ type: 'water', path: ['base'], make: () => waterLayer(source) }],
  } satisfies Foundation;
}
