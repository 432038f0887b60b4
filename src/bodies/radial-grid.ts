/** A star-shaped body, as its radius along every node of the equiangular cube. */
export interface RadialGrid {
  /** Intervals along a face's edge. */
  q: number;
  /** 6 (q + 1)² radii in ICQ order: node (i, j) of a face is at (face (q + 1) + j)(q + 1) + i. */
  radiiM: Float64Array | Float32Array;
}
