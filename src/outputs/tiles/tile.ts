/** One tile's files, as bytes. The same input always gives the same bytes, on any thread. */

import { dirname } from 'node:path';
import { loadWorld } from '../../commands/painted/load.ts';
import { InputError } from '../../core/input/errors.ts';
import { png } from '../../formats/png.ts';
import { DiskFiles } from '../../runtime/disk.ts';
import type { DetailedWorld } from '../../scene/bake/detailed-world.ts';
import { copyShared, DETAIL_MAPS, type Detail } from '../../scene/bake/maps.ts';
import { grown } from '../../scene/bake/patch.ts';
import { hillshade } from '../../surface/hillshade.ts';
import { cellsOf, overlayFingerprint, refuseClipping, type TilePlace, type TilesJob, tileName } from './job.ts';
import { openDetail } from './open.ts';
import { type MarkRaster, marksOn, readOverlay } from './overlay.ts';

export interface TileTask extends TilePlace {
  readonly job: TilesJob;
  /** Spares each thread reading the overlay. */
  readonly marks?: MarkRaster | null;
  /** What is known of the tile's ground, if its files are already made. Only the overlay is then made. */
  readonly ground?: TileGround;
}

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

export async function detailTile({ job, x, y, marks, ground }: TileTask): Promise<MadeTile> {
  const tile = cellsOf(job, { x, y });
  const files: MadeTile['files'] = {};
  const add = (suffix: string, levels: Uint8Array | Uint16Array) => {
    files[`${tileName({ x, y })}${suffix}.png`] = png(tile, levels instanceof Uint16Array ? 'grey16' : 'grey', levels);
  };
  if (job.fingerprints.overlay) add('_overlay', marksOn(marks ?? (await marksOf(job)), job.grid, tile));
  if (ground) return { x, y, ground, files };

  // Shade needs the cells just outside.
  const detail = (await worldOf(job)).window(grown(tile, 1));
  const { levels, ...measured } = heightLevels(detail, job.rangeM);
  if (measured.clipped_cells > 0)
    refuseClipping(job.rangeM, Math.min(job.bakedM[0], measured.lowest_m), Math.max(job.bakedM[1], measured.highest_m));
  add('', levels);
  const cropped = (values: Uint8Array) => {
    const inside = new Uint8Array(tile.width * tile.height);
    copyShared(values, detail.tile, inside, tile);
    return inside;
  };
  add('_shade', hillshade(detail.heightsM, detail.tile.width, job.grid.cellM, job.sun));
  for (const name of DETAIL_MAPS) add(`_${name}`, cropped(detail[name]));
  return { x, y, ground: measured, files };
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

/** Keeps the last thing opened on this thread, for as long as it is asked for by the same fingerprint. */
function lastOpened<Opened>(keyOf: (job: TilesJob) => string, open: (job: TilesJob) => Promise<Opened>) {
  let last: { key: string; opened: Opened } | undefined;
  return async (job: TilesJob) => {
    const key = keyOf(job);
    if (last?.key !== key) last = { key, opened: await open(job) };
    return last.opened;
  };
}

const worldOf = lastOpened<DetailedWorld>(
  (job) => job.bake + job.fingerprints.ground,
  (job) => openDetail(job.bake, job.settings, { files: new DiskFiles(dirname(job.planet)) }),
);

const marksOf = lastOpened(
  (job) => `${job.fingerprints.overlay}`,
  async (job) => {
    const world = loadWorld(job.planet);
    const overlay = readOverlay(world.settings, await world.readSheets());
    if (overlay && overlayFingerprint(job, overlay.marks) === job.fingerprints.overlay) return overlay.marks;
    throw new InputError('the overlay changed while tiles were being made', { file: job.planet });
  },
);
