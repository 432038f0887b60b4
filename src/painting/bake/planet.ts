import { sharedArray } from '../../core/shared-array.ts';
import type { BakeGrid } from '../shape/grid.ts';

/** The only arrays that cover the whole planet. They are shared: each region writes its own land into them. */
export interface Planet {
  readonly grid: BakeGrid;
  readonly classes: Uint8Array;
  /** 0 at sea until the coast pass, and on land that is not solved. */
  readonly heightsM: Float32Array;
  /** The land that drains through each cell, as `flowCode` gives it; 0 at sea and on land that is not solved. */
  readonly flow: Uint8Array;
}

export function emptyPlanet(grid: BakeGrid): Planet {
  const cells = grid.width * grid.height;
  return {
    grid,
    classes: sharedArray(Uint8Array, cells),
    heightsM: sharedArray(Float32Array, cells),
    flow: sharedArray(Uint8Array, cells),
  };
}

const STEPS_A_DOUBLING = 8;

/** A count of cells in a byte, to within 5%. */
export const flowCode = (cells: number): number =>
  cells < 1.5 ? 1 : 1 + Math.round(STEPS_A_DOUBLING * Math.log2(cells));

export const flowCells = (code: number): number => 2 ** ((code - 1) / STEPS_A_DOUBLING);
