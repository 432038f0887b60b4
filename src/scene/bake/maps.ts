import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { forEachBatch } from '../../surface/batch.ts';
import { BEDROCK, Cover, ROCK, SAND } from '../../terrain/cover.ts';
import type { Ground } from '../../terrain/ground.ts';
import { spacingOf } from '../../terrain/region.ts';
import type { Samples } from '../../terrain/samples.ts';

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

/**
 * A ground over a tile of a grid, with the maps that a detail tile has, in kernel memory within the caller's scope. A
 * depth's level is 255 √(depth / cell). `sweep` is the larger tile, if any, that it is a part of.
 */
export function detailOn(ground: Ground, grid: Grid, tile: Tile, sweep = tile): Detail {
  const [{ scratch }, cells] = [ground, tile.width * tile.height];
  const [flow, wear, deposit, sand, rock] = DETAIL_MAPS.map(() => scratch.array(Uint8Array, cells));
  const detail = { tile, heightsM: scratch.array(Float32Array, cells), flow, wear, deposit, sand, rock };
  const fill = (samples: Samples, part: Tile) => fillBatch(ground, samples, part, detail);
  forEachBatch(ground, grid, tile, spacingOf(grid, ground.body), fill, sweep);
  return detail;
}

function fillBatch(ground: Ground, samples: Samples, { column, row, width, height }: Tile, detail: Detail): void {
  const { scratch, count, spacingM } = samples;
  const { kernels } = scratch;
  const first = row * detail.tile.width + column;
  const shape = { width, height, fromStride: width, toStride: detail.tile.width };
  const cover = new Cover(count, scratch);
  kernels.narrowCells({ from: ground.evaluate(samples, cover), to: detail.heightsM.subarray(first), ...shape });
  const [fields, levels] = [scratch.array(Float32Array, count), scratch.array(Uint8Array, count)];
  const put = (map: (typeof DETAIL_MAPS)[number], values: Float32Array, isRoot = false, more?: Float32Array) => {
    kernels.mapLevels({
      values,
      more: more ?? 0,
      count,
      full: isRoot ? FULL_DEPTH_CELLS * spacingM : 1,
      isRoot,
      levels,
    });
    kernels.copyBytes({ from: levels, to: detail[map].subarray(first), ...shape });
  };
  for (const [map, name] of MAPPED_FIELDS) {
    const field = ground.field(name);
    if (field) field(samples, fields);
    else fields.fill(0);
    put(map, fields, map !== 'flow');
  }
  put('rock', cover.sharesOf(ROCK), false, cover.sharesOf(BEDROCK));
  put('sand', cover.sharesOf(SAND));
}
