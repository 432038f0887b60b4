/** The sea and the lakes. */
import { grownBy } from '../../core/geometry/grid.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Levels } from './levels.ts';
import { sampled, type TileReader } from './sheet.ts';
import type { BakeSource } from './source.ts';
import { SparseMap } from './sparse.ts';

/** A waterline lies within so many cells of the bake's own. */
const SHORE_CELLS = 2;
/** Dry ground that the bake put below the sea has no water until far under it. */
const DRY_DEPTH_M = 1000;

/**
 * The level below which ground lies under still water, in kernel memory. A lake's reaches a little way up its shores,
 * and elsewhere it is the sea's.
 */
export type StillLevels = (samples: Samples) => Float64Array;

export function stillLevels({ sheet, water, heights }: BakeSource): StillLevels {
  const none = (samples: Samples) => samples.scratch.array(Float64Array, samples.count).fill(0);
  if (!water) return none;
  const read: TileReader = (tile) => {
    const wide = grownBy(tile, SHORE_CELLS);
    const [levelsM, out] = [water(wide), heights(tile)];
    let hasLake = false;
    for (let at = 0; at < levelsM.length; at++) if (levelsM[at] > 0 || levelsM[at] < 0) hasLake = true;
    for (let y = 0, at = 0; y < tile.height; y++) {
      for (let corner = y * wide.width, x = 0; x < tile.width; x++, at++, corner++) {
        const heightM = out[at];
        let levelM = levelsM[corner + SHORE_CELLS * (wide.width + 1)];
        if (Number.isNaN(levelM) && hasLake) levelM = highestUnder(heightM, levelsM, corner, wide.width);
        out[at] = levelM > -Infinity ? levelM : heightM >= 0 ? 0 : heightM - DRY_DEPTH_M;
      }
    }
    return out;
  };
  const [near, levels] = [new SparseMap(sheet, sheet.grid, read), new Levels(sheet, read, 'nearest', 'middle')];
  return (samples) =>
    samples.spacingM < sheet.grid.cellM && near.isBlank(samples) ? none(samples) : sampled(levels, samples);
}

/** The highest water that is not above a height, within `SHORE_CELLS` of a cell. */
function highestUnder(heightM: number, levelsM: Float64Array, corner: number, stride: number): number {
  let levelM = -Infinity;
  for (let y = 0; y <= 2 * SHORE_CELLS; y++) {
    for (let near = corner + y * stride, x = 0; x <= 2 * SHORE_CELLS; x++, near++)
      if (levelsM[near] <= heightM && levelsM[near] > levelM) levelM = levelsM[near];
  }
  return levelM;
}

/** A height after a change that, however deep, leaves dry ground dry. It is exact until half the way down. */
export function keptDry(heightM: number, changeM: number, levelM: number): number {
  const dryM = heightM - levelM;
  return dryM > 0 && -2 * changeM > dryM ? levelM + (dryM * dryM) / (-4 * changeM) : heightM + changeM;
}
