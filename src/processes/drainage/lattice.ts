/** Nodes and who neighbours whom: a grid, a cube-sphere, or any mesh. */
export interface Lattice {
  nodeCount: number;
  /** Writes the node's neighbours, at most MAX_NEIGHBOURS, into `out` and returns their number. */
  neighbours(node: number, out: Int32Array): number;
  /** Between two neighbours. */
  distanceM(from: number, to: number): number;
}

export const MAX_NEIGHBOURS = 16;

/** Square cells in rows from the north-west. With `wrapsX` the last column neighbours the first. */
export interface CellGrid {
  width: number;
  height: number;
  cellM: number;
  wrapsX: boolean;
}

/** The length of the step between two neighbouring cells, in cells. */
export function stepCells(width: number, from: number, to: number): number {
  const apart = Math.abs(from - to);
  if (apart === width) return 1;
  return apart < width && Math.floor(from / width) === Math.floor(to / width) ? 1 : Math.SQRT2;
}

/** A grid with eight neighbours a cell. */
export function gridLattice({ width, height, cellM, wrapsX }: CellGrid): Lattice {
  return {
    nodeCount: width * height,
    neighbours(node, out) {
      const x = node % width;
      const y = (node - x) / width;
      const west = x > 0 ? x - 1 : wrapsX ? width - 1 : -1;
      const east = x < width - 1 ? x + 1 : wrapsX ? 0 : -1;
      let count = 0;
      for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, height - 1); row++) {
        if (west >= 0) out[count++] = row * width + west;
        if (row !== y) out[count++] = row * width + x;
        if (east >= 0) out[count++] = row * width + east;
      }
      return count;
    },
    distanceM: (from, to) => cellM * stepCells(width, from, to),
  };
}
