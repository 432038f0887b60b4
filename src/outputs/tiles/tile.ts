/** One tile's files, as bytes. The same input always gives the same bytes, on any thread. */

import { Cache } from '../../core/cache.ts';
import { type Grid, grownBy, type Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { type PngStrip, pngOfStrips, pngStrip } from '../../formats/png.ts';
import { DETAIL_MAPS, type Detail, detailOn } from '../../scene/bake/maps.ts';
import { hillshade } from '../../surface/hillshade.ts';
import { BATCH_SIDE } from '../../terrain/samples.ts';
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
const THREAD_BYTES = 400e6;
const CELL_BYTES = 8;
const BAND_ROWS = BATCH_SIDE - 2;

export const overlayName = (place: TilePlace) => `${tileName(place)}_overlay.png`;

/** A tile's files but its overlay, by what they hold. */
export const groundFiles = (place: TilePlace): Record<string, string> => ({
  height: `${tileName(place)}.png`,
  ...Object.fromEntries(['shade', ...DETAIL_MAPS].map((map) => [map, `${tileName(place)}_${map}.png`])),
});

/** A tile's bands, each of which with the rows around it is one batch high. */
const bandsOf = (tile: Tile): Tile[] =>
  Array.from({ length: Math.ceil(tile.height / BAND_ROWS) }, (_, band) => ({
    ...tile,
    row: tile.row + band * BAND_ROWS,
    height: Math.min(BAND_ROWS, tile.height - band * BAND_ROWS),
  }));

const blankStrips = new Cache<string, PngStrip>(({ chunk }) => chunk.length);

/** Most maps are blank over most of a world, and a blank band is packed once. */
function greyStrip(levels: Uint8Array, { width, height }: Tile): PngStrip {
  // Each byte is then the same as the one before.
  return levels[0] === 0 && Buffer.compare(levels.subarray(1), levels.subarray(0, -1)) === 0
    ? blankStrips.remember(`${width} ${height}`, () => pngStrip(levels, height))
    : pngStrip(levels, height);
}

function overlayOf({ marks, ...set }: TileSet, place: TilePlace): MadeTile['files'] {
  const tile = cellsOf(set, place);
  if (!marks) return {};
  const strips = bandsOf(tile).map((band) => greyStrip(marksOn(marks, set.grid, band), band));
  return { [overlayName(place)]: pngOfStrips(tile, 'grey', strips) };
}

async function tileOf(project: Project, set: TileSet, place: TilePlace): Promise<MadeTile> {
  const [tile, names, ground] = [cellsOf(set, place), groundFiles(place), await project.groundToDraw()];
  const strips = Object.fromEntries(Object.keys(names).map((key): [string, PngStrip[]] => [key, []]));
  const [{ scratch }, tally] = [ground, Float64Array.of(Infinity, -Infinity, 0, 0)];
  for (const band of bandsOf(tile)) {
    scratch.scoped(() => {
      // Shade needs the cells just outside.
      const detail = detailOn(ground, project.bake?.detailGrid as Grid, grownBy(band, 1), grownBy(tile, 1));
      const [{ width, height }, fromStride] = [band, detail.tile.width];
      strips.height.push(heightStrip(scratch, detail, set.rangeM, tally));
      strips.shade.push(pngStrip(hillshade(detail.heightsM, fromStride, set.grid.cellM, set.sun), height));
      const to = scratch.array(Uint8Array, width * height);
      for (const map of DETAIL_MAPS) {
        const from = detail[map].subarray(fromStride + 1);
        scratch.kernels.copyBytes({ from, fromStride, to, toStride: width, width, height });
        strips[map].push(greyStrip(to, band));
      }
    });
  }
  const [lowest_m, highest_m, land_cells, clipped_cells] = tally;
  if (clipped_cells > 0)
    refuseClipping(set.rangeM, Math.min(set.bakedM[0], lowest_m), Math.max(set.bakedM[1], highest_m));
  const files = overlayOf(set, place);
  for (const [key, name] of Object.entries(names))
    files[name] = pngOfStrips(tile, key === 'height' ? 'grey16' : 'grey', strips[key]);
  return { ...place, ground: { lowest_m, highest_m, land_cells, clipped_cells }, files };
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

/** From 0 to 65535 over the elevation range, for all but the outermost cells. `tally` is as the kernel has it. */
function heightStrip(
  scratch: KernelMemory,
  { tile, heightsM }: Detail,
  [lowM, highM]: readonly number[],
  tally: Float64Array,
): PngStrip {
  return scratch.scoped(() => {
    const [count, rows] = [tile.width - 2, tile.height - 2];
    const levels = scratch.array(Uint16Array, count * rows);
    const address = scratch.addressOf(tally);
    for (let row = 0; row < rows; row++) {
      const heights = heightsM.byteOffset + 4 * ((row + 1) * tile.width + 1);
      const out = levels.byteOffset + 2 * row * count;
      scratch.kernels.heightLevels({ heights, count, lowM, levelsAMetre: 65_535 / (highM - lowM), out });
      scratch.kernels.tallyHeights({ heights, count, lowM, highM, tally: address });
    }
    scratch.copyBack(address, tally);
    return pngStrip(levels, rows);
  });
}
