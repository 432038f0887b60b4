/** A bake as the foundation of a scene: its base, the layers that come with it, and its water. */

import type { Grid } from '../../core/geometry/grid.ts';
import { JsonDocument } from '../../core/input/document.ts';
import { within } from '../../core/input/errors.ts';
import { filesUnder, withSlashes } from '../../core/input/files.ts';
import { validate } from '../../core/input/validate.ts';
import { sphereCrs } from '../../formats/geotiff/crs.ts';
import { layerSchema } from '../../layers/index.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import { readWorld, type TypedWorld } from '../../painting/settings/read-world.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import type { BakeConfig } from '../../terrain/base.ts';
import { Inputs } from '../../terrain/inputs.ts';
import type { Layer } from '../../terrain/layer.ts';
import type { Prepared } from '../prepared.ts';
import type { Step } from '../step.ts';
import { bakeBase } from './base.ts';
import { detailLayer } from './detail.ts';
import { asConfigLayer, joinedAtSeam, leavingLandDry } from './layers.ts';
import { openOverlay, type WorldOverlay } from './overlay.ts';
import { RiverLines } from './rivers/lines.ts';
import { type DetailSettings, detailGrid, detailSettings } from './settings.ts';
import type { Sheet } from './sheet.ts';
import { openBakeSource } from './source.ts';
import { stillLevels } from './still-water.ts';
import { WaterLayer } from './water.ts';

/** What is known of a painted world besides its ground. */
export interface Bake {
  readonly meta: BakeMeta;
  readonly sheet: Sheet;
  /** Its manifest and legends as they are now, unless there is no manifest. */
  readonly world: WorldSettings | undefined;
  /** With the bake's files and any that its layers name, these decide the ground. */
  readonly settings: DetailSettings;
  /** The cells of its detail tiles. */
  readonly detailGrid: Grid;
  /** Reads its overlay, if it has a legend for one. */
  readonly overlay?: () => Promise<WorldOverlay>;
}

const MANIFEST_FILE = 'Planet.json';

/** A path's folder, which is empty or ends in a slash. */
function folderOf(path: string): string {
  const [, folder, name] = /^(.*\/|)([^/]*?)\/*$/s.exec(withSlashes(path).replace(/\/+$/, '')) as string[];
  return name === '.' || name === '..' ? `${folder}${name}/../` : folder;
}

export async function openBake(
  config: BakeConfig,
  { files }: Inputs,
  warn: (message: string) => void,
  prepared: Prepared,
) {
  const folder = withSlashes(config.path).replace(/\/*$/, '/');
  const source = await within(['base', 'path'], () => openBakeSource(files, folder));
  const { meta, sheet } = source;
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

  const waters = { lines: new RiverLines(source, config.detail), still: stillLevels(source) };
  const layers = config.detail ? settings.layers : [];
  const own = layers.map((layer, index): Step => {
    const path = ['pipeline', 'detail', 'layers', index];
    return {
      type: layer.type,
      path,
      file: world?.documents.manifest.name,
      locating,
      inputs,
      layer: locating(() => within(path, () => asConfigLayer(layer, sheet.grid.cellM))),
    };
  });
  const detail: Step = {
    type: 'detail',
    path: ['pipeline', 'detail'],
    locating,
    make: (context) => detailLayer(source, settings, waters.still, context),
  };
  const first = config.detail ? [detail, ...own] : [];
  const water: Step = {
    type: 'water',
    path: ['base'],
    make({ beneath }) {
      const over = beneath.layers.filter(
        ({ origin }) => origin?.path[0] === 'pipeline' && layers[origin.path[3] as number]?.over_rivers,
      );
      return new WaterLayer(source, waters, beneath, config.detail && beneath.layers.length > 1, over);
    },
  };
  const base = bakeBase(source, waters, world?.settings);
  const { marks, woodland, overlay } = await locating(() =>
    within(['planet', 'overlay'], () => openOverlay(source, world?.settings, inputs.files, prepared)),
  );
  const hasPlants = config.detail && (world?.settings.manifest.pipeline.detail.plants ?? true);
  const layer = validate(layerSchema(), { type: 'scatter', seed: meta.seed });
  return {
    body: sheet.body,
    crs: sheet.shape === 'sphere' ? sphereCrs(sheet.body.meanRadiusM) : undefined,
    base: { ...base, marks, fields: { ...base.fields, woodland } },
    bake: {
      meta,
      sheet,
      world: world?.settings,
      settings,
      detailGrid: sheet.gridOf(grid),
      overlay: overlay && (() => locating(() => within(['planet', 'overlay'], overlay))),
    },
    first,
    last: [water],
    plants: hasPlants ? { type: 'scatter', path: ['pipeline', 'detail', 'plants'], layer } : undefined,
    fit: (layer: Layer, type: string) =>
      joinedAtSeam(type === 'strata' ? leavingLandDry(layer, waters.still) : layer, sheet),
  };
}
