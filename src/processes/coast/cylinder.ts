import { wrap } from '../../core/math/curves.ts';

/** The whole world's cells, in rows from the north. X wraps and Y does not. */
export interface Cylinder {
  width: number;
  height: number;
  cellM: number;
  seed: number;
  /** Land as solved, and 0 at sea. Changed in place. */
  heightsM: Float32Array;
  /** Not 0 on land. */
  land: Uint8Array;
}

/**
 * Shelves and beaches are sized for a world 100 km round, times this. The square root gives a small world room for
 * deep water, and an Earth shelves of tens of kilometres.
 */
export const worldScale = ({ width, cellM }: Cylinder): number => Math.sqrt((width * cellM) / 100_000);

/** The eight steps to a neighbour, sides first. Step i ^ 1 undoes step i. */
const EAST = [1, -1, 0, 0, 1, -1, 1, -1];
const SOUTH = [0, 0, 1, -1, 1, -1, -1, 1];

/** The cell one step away, or the cell itself where that would pass a pole. */
export function neighbour({ width, height }: Cylinder, cell: number, step: number): number {
  const y = Math.floor(cell / width) + SOUTH[step];
  if (y < 0 || y >= height) return cell;
  const x = (cell % width) + EAST[step];
  return y * width + (x < 0 || x === width ? wrap(x, width) : x);
}

export function lowestNeighbour(world: Cylinder, cell: number): number {
  let lowest = -1;
  for (let step = 0; step < 8; step++) {
    const next = neighbour(world, cell, step);
    if (next !== cell && (lowest < 0 || world.heightsM[next] < world.heightsM[lowest])) lowest = next;
  }
  return lowest;
}
