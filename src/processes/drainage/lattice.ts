/** Nodes and who neighbours whom: a grid, a cube-sphere, or any mesh. */
export interface Lattice {
  nodeCount: number;
  /** Writes the node's neighbours, at most MAX_NEIGHBOURS, into `out` and returns their number. */
  neighbours(node: number, out: Int32Array): number;
  /** Between two neighbours. */
  distanceM(from: number, to: number): number;
}

export const MAX_NEIGHBOURS = 16;
