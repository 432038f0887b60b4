/** tiles.json: what a folder of tiles holds, and how to read it. Nothing in it depends on the order of the runs. */
import { basename, join } from 'node:path';
import { OVERLAY_FILE } from '../../painting/overlay/record.ts';
import { Destinations, type WriteRules } from '../../runtime/destinations.ts';
import { FULL_DEPTH_CELLS, FULL_FLOW_DROPLETS } from '../../scene/bake/droplets.ts';
import { cellsOf, type PreparedTiles, type TilesJob, tileCounts, tileName } from './job.ts';
import { groundFiles, madeTile, readStored, recordedPlaces, TILES_FORMAT_VERSION, type TileRecord } from './store.ts';

export const INDEX_FILE = 'tiles.json';

function entryOf(job: TilesJob, { x, y, ground }: TileRecord) {
  const { column, row, width, height } = cellsOf(job, { x, y });
  const { cellM } = job.grid;
  const overlay = job.fingerprints.overlay ? { overlay: `${tileName({ x, y })}_overlay.png` } : {};
  return {
    x,
    y,
    width,
    height,
    origin_m: [column * cellM, row * cellM],
    lowest_m: ground.lowest_m,
    highest_m: ground.highest_m,
    land_share: ground.land_cells / (width * height),
    clipped_cells: ground.clipped_cells,
    files: { ...groundFiles({ x, y }), ...overlay },
  };
}

/** Without a receipt, an index is known by its shape, and an overlay.json by an index whose tiles have overlays. */
function isOfIndex(folder: string, path: string): boolean {
  const index = readStored<TileIndex>(join(folder, INDEX_FILE));
  if (!index?.tile_cells || !Array.isArray(index.tiles)) return false;
  if (basename(path) === INDEX_FILE) return true;
  return index.tiles.some(({ files }) => 'overlay' in Object(files)) && readStored(path)?.format_version !== undefined;
}

/** Lists every tile in the folder that is whole and of this job's settings. `others` counts those that are not. */
export async function writeTileIndex(
  { job, overlayJson }: Pick<PreparedTiles, 'job' | 'overlayJson'>,
  rules: WriteRules,
) {
  const { grid, tileCells } = job;
  const { across, down } = tileCounts(job);
  const places = recordedPlaces(job);
  const tiles = places.flatMap((place) => {
    const made = madeTile(job, place);
    return made?.isWhole ? entryOf(job, made.record) : [];
  });
  const index = {
    format_version: TILES_FORMAT_VERSION,
    complete: tiles.length === across * down && tiles.every(({ clipped_cells }) => clipped_cells === 0),
    seed: job.seed,
    detail: job.settings.isDetailed,
    grid: { width: grid.width, height: grid.height, tiles_across: across, tiles_down: down },
    cell_m: grid.cellM,
    tile_cells: tileCells,
    elevation_range_m: job.rangeM,
    full_flow_droplets: FULL_FLOW_DROPLETS,
    full_wear_m: FULL_DEPTH_CELLS * grid.cellM,
    tiles,
  };
  const recognises = (path: string): boolean => isOfIndex(job.out, path);
  await new Destinations({ ...rules, lead: join(job.out, INDEX_FILE), isBrief: true, recognises }).write(
    async (create) => {
      if (overlayJson) create(join(job.out, OVERLAY_FILE)).append(overlayJson);
      create(join(job.out, INDEX_FILE)).append(`${JSON.stringify(index, null, 2)}\n`);
    },
  );
  return { index, others: places.length - tiles.length };
}

export type TileIndex = Awaited<ReturnType<typeof writeTileIndex>>['index'];
