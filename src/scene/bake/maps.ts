import { copyShared, type Grid, type Tile } from '../../core/geometry/grid.ts';
import { forEachBatch } from '../../surface/batch.ts';
import { BEDROCK, Cover, ROCK, SAND } from '../../terrain/cover.ts';
import type { Ground } from '../../terrain/ground.ts';
import { spacingOf } from '../../terrain/region.ts';

export const DETAIL_MAPS = ['flow', 'wear', 'deposit', 'sand', 'rock'] as const;
const MAPPED_FIELDS = [
  ['flow', 'flow'],
  ['wear', 'wear'],
  ['deposit', 'sediment'],
] as const;

/** A map's level is 255 √(value / full): the water that crossed a cell, and the depth cut or laid, in cells. */
export const FULL_FLOW_DROPLETS = 64;
export const FULL_DEPTH_CELLS = 1;

/** Detailed ground over a tile of the detail grid, row by row from the north-west. */
export interface Detail extends Record<(typeof DETAIL_MAPS)[number], Uint8Array> {
  readonly tile: Tile;
  readonly heightsM: Float32Array;
}

export function blankDetail(tile: Tile): Detail {
  const cells = tile.width * tile.height;
  const [flow, wear, deposit, sand, rock] = DETAIL_MAPS.map(() => new Uint8Array(cells));
  return { tile, heightsM: new Float32Array(cells), flow, wear, deposit, sand, rock };
}

/**
 * A ground over a tile of a grid, with the maps that a detail tile has. A depth's level is 255 √(depth / cell). `sweep`
 * is the larger tile, if any, that it is a part of, and `room` has arrays that are long enough and may be written over.
 */
export function detailOn(ground: Ground, grid: Grid, tile: Tile, sweep = tile, room = blankDetail(tile)): Detail {
  const detail = { ...room, tile, heightsM: room.heightsM.subarray(0, tile.width * tile.height) };
  const spacingM = spacingOf(grid, ground.body);
  forEachBatch(
    ground,
    grid,
    tile,
    spacingM,
    (samples, part) => {
      const place = { ...part, column: tile.column + part.column, row: tile.row + part.row };
      const { scratch, count } = samples;
      const cover = new Cover(count, scratch);
      copyShared(ground.evaluate(samples, cover), place, detail.heightsM, tile);
      const [values, levels] = [scratch.array(Float32Array, count), scratch.array(Uint8Array, count)];
      const put = (map: (typeof DETAIL_MAPS)[number], from: Float32Array, isDepth = false, more?: Float32Array) => {
        scratch.kernels.mapLevels({
          values: from,
          more: more ?? 0,
          count,
          full: isDepth ? FULL_DEPTH_CELLS * spacingM : 1,
          isRoot: isDepth,
          levels,
        });
        copyShared(levels, place, detail[map], tile);
      };
      for (const [map, name] of MAPPED_FIELDS) {
        const field = ground.field(name);
        field?.(samples, values);
        if (field) put(map, values, map !== 'flow');
      }
      put('rock', cover.sharesOf(ROCK), false, cover.sharesOf(BEDROCK));
      put('sand', cover.sharesOf(SAND));
    },
    sweep,
  );
  return detail;
}
