/** The sea and the lakes. */
import { grownBy } from '../../core/geometry/grid.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Levels } from './levels.ts';
import { sampled, type TileReader } from './sheet.ts';
import type { BakeSource } from './source.ts';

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
  if (!water) return (samples) => samples.scratch.array(Float64Array, samples.count).fill(0);
  const read: TileReader = (tile) => {
    const wide = grownBy(tile, SHORE_CELLS);
    const levelsM = water(wide);
    return heights(tile).map((heightM, at) => {
      const corner = Math.floor(at / tile.width) * wide.width + (at % tile.width);
      const ownM = levelsM[corner + SHORE_CELLS * (wide.width + 1)];
      if (!Number.isNaN(ownM)) return ownM;
      let levelM = -Infinity;
      for (let y = 0; y <= 2 * SHORE_CELLS; y++) {
        for (let near = corner + y * wide.width, x = 0; x <= 2 * SHORE_CELLS; x++, near++)
          if (levelsM[near] <= heightM && levelsM[near] > levelM) levelM = levelsM[near];
      }
      return levelM > -Infinity ? levelM : heightM >= 0 ? 0 : heightM - DRY_DEPTH_M;
    });
  };
  const sampler = new Levels(sheet, read, 'nearest', 'middle');
  return (samples) => sampled(sampler, samples);
}

/** A height after a change that, however deep, leaves dry ground dry. It is exact until half the way down. */
export function keptDry(heightM: number, changeM: number, levelM: number): number {
  const dryM = heightM - levelM;
  return dryM > 0 && -2 * changeM > dryM ? levelM + (dryM * dryM) / (-4 * changeM) : heightM + changeM;
}
