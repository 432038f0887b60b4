import { sharedArray } from '../../core/shared-array.ts';
import { emptyLand, type Land } from '../../processes/land.ts';
import type { BakeGrid } from '../shape/grid.ts';

/** The only arrays that cover the whole planet. Heights are 0 on land that is not solved, and at sea until the coast is shaped. */
export interface Planet extends Land {
  readonly grid: BakeGrid;
  readonly classes: Uint8Array;
  /** The surface of a lake over each cell, or 0. It need be read only where `hollows` is not 0, which spares its memory. */
  readonly lakeLevelsM: Float32Array;
}

export function emptyPlanet(grid: BakeGrid): Planet {
  const cells = grid.width * grid.height;
  return {
    ...emptyLand(grid),
    grid,
    classes: sharedArray(Uint8Array, cells),
    lakeLevelsM: sharedArray(Float32Array, cells),
  };
}
