/** One tile's files, as bytes. The same input always gives the same bytes, on any thread. */

import { type Grid, grownBy } from '../../core/geometry/grid.ts';
import { png } from '../../formats/png.ts';
import { copyShared, DETAIL_MAPS, type Detail, detailOn } from '../../scene/bake/maps.ts';
import { hillshade } from '../../surface/hillshade.ts';
import type { Parts } from '../output.ts';
import type { Project } from '../project.ts';
import { cellsOf, placeAt, refuseClipping, type TilePlace, type TileSet, tileName } from './layout.ts';
import { marksOn } from './overlay.ts';

export interface TileGround {
  readonly lowest_m: number;
  readonly highest_m: number;
  /** Cells above the sea, and cells outside the elevation range. */
  readonly land_cells: number;
  readonly clipped_cells: number;
}

export interface MadeTile extends TilePlace {
  readonly ground: TileGround;
  /** By file name. */
  readonly files: Record<string, Uint8Array>;
}

/** What a thread takes: its working memory, and so much for each cell of a tile. */
const THREAD_BYTES = 450e6;
const CELL_BYTES = 24;

export const overlayName = (place: TilePlace) => `${tileName(place)}_overlay.png`;

/** A tile's files but its overlay, by what they hold. */
export const groundFiles = (place: TilePlace): Record<string, string> => ({
  height: `${tileName(place)}.png`,
  ...Object.fromEntries(['shade', ...DETAIL_MAPS].map((map) => [map, `${tileName(place)}_${map}.png`])),
});

function overlayOf(set: TileSet, place: TilePlace): MadeTile['files'] {
  const tile = cellsOf(set, place);
  return set.marks ? { [overlayName(place)]: png(tile, 'grey', marksOn(set.marks, set.grid, tile)) } : {};
}

async function tileOf(project: Project, set: TileSet, place: TilePlace): Promise<MadeTile> {
  const [tile, names] = [cellsOf(set, place), groundFiles(place)];
  // Shade needs the cells just outside.
  const detail = detailOn(await project.groundToDraw(), project.bake?.detailGrid as Grid, grownBy(tile, 1));
  const { levels, ...ground } = heightLevels(detail, set.rangeM);
  if (ground.clipped_cells > 0)
    refuseClipping(set.rangeM, Math.min(set.bakedM[0], ground.lowest_m), Math.max(set.bakedM[1], ground.highest_m));
  const files = overlayOf(set, place);
  files[names.height] = png(tile, 'grey16', levels);
  files[names.shade] = png(tile, 'grey', hillshade(detail.heightsM, detail.tile.width, set.grid.cellM, set.sun));
  const inside = new Uint8Array(tile.width * tile.height);
  for (const map of DETAIL_MAPS) {
    copyShared(detail[map], detail.tile, inside, tile);
    files[names[map]] = png(tile, 'grey', inside);
  }
  return { ...place, ground, files };
}

/** A part for each tile. A step makes the overlay alone, of a tile whose ground is there. */
export function planTiles(project: Project, set: TileSet): Parts<MadeTile> {
  const { width, height } = cellsOf(set, { x: 0, y: 0 });
  const partCount = set.chosen.width * set.chosen.height;
  return {
    partCount,
    costNs: partCount * width * height * project.ground.costNs(set.grid.cellM),
    bytesPerPart: THREAD_BYTES + CELL_BYTES * width * height,
    part: (index) => tileOf(project, set, placeAt(set, index)),
    step: ({ x, y, ground }: Omit<MadeTile, 'files'>): MadeTile => ({ x, y, ground, files: overlayOf(set, { x, y }) }),
  };
}

/** From 0 to 65535 over the elevation range, for all but the outermost cells. */
function heightLevels({ tile, heightsM }: Detail, [lowM, highM]: readonly number[]) {
  const levels = new Uint16Array((tile.width - 2) * (tile.height - 2));
  const levelsPerM = 65_535 / (highM - lowM);
  let [lowest, highest, land, clipped] = [Infinity, -Infinity, 0, 0];
  for (let y = 1, out = 0; y < tile.height - 1; y++) {
    for (let at = y * tile.width + 1, end = at + tile.width - 2; at < end; at++) {
      const heightM = heightsM[at];
      if (heightM < lowest) lowest = heightM;
      if (heightM > highest) highest = heightM;
      if (heightM > 0) land++;
      if (heightM < lowM || heightM > highM) clipped++;
      levels[out++] = heightM > highM ? 65_535 : heightM > lowM ? (heightM - lowM) * levelsPerM + 0.5 : 0;
    }
  }
  return { levels, lowest_m: lowest, highest_m: highest, land_cells: land, clipped_cells: clipped };
}
