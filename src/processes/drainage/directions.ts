// A link is a byte that says where a cell drains. Kernels read these numbers too.

/** The cell drains nowhere: it is sea, an outlet, or held at its height. Links 1 to 8 lead to a neighbour. */
export const HELD = 0;
/** Land with no lower neighbour. */
export const PIT = 9;
/** Links from this one up are diagonal. */
export const FIRST_DIAGONAL = 5;
/** The height of what lies beyond an edge that water may not cross. */
export const WALL_M = 1e30;
/** Float32 heights are sure to differ by this share of themselves. */
export const LEAST_FALL = 3e-7;
