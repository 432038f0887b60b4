/** tiles.json: what a folder of tiles holds, and how to read it. Nothing in it depends on the order of the runs. */
import { FULL_DEPTH_CELLS, FULL_FLOW_DROPLETS } from '../../scene/bake/maps.ts';
import type { Bake } from '../../scene/bake/open.ts';
import { cellsOf, type TileSet, tileCounts } from './layout.ts';
import { groundFiles, type MadeTile, overlayName } from './tile.ts';

export const INDEX_FILE = 'tiles.json';
export const TILES_FORMAT_VERSION = 1;

function entryOf(set: TileSet, { x, y, ground }: Omit<MadeTile, 'files'>) {
  const { column, row, width, height } = cellsOf(set, { x, y });
  const { cellM } = set.grid;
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
    files: { ...groundFiles({ x, y }), ...(set.marks && { overlay: overlayName({ x, y }) }) },
  };
}

export function tileIndex(set: TileSet, { meta, settings }: Bake, made: Omit<MadeTile, 'files'>[]) {
  const { grid } = set;
  const { across, down } = tileCounts(set);
  return {
    format_version: TILES_FORMAT_VERSION,
    complete: made.length === across * down,
    seed: meta.seed,
    detail: settings.isDetailed,
    grid: { width: grid.width, height: grid.height, tiles_across: across, tiles_down: down },
    cell_m: grid.cellM,
    tile_cells: set.tileCells,
    elevation_range_m: set.rangeM,
    full_flow_droplets: FULL_FLOW_DROPLETS,
    full_wear_m: FULL_DEPTH_CELLS * grid.cellM,
    tiles: made.map((tile) => entryOf(set, tile)),
  };
}

export type TileIndex = ReturnType<typeof tileIndex>;
