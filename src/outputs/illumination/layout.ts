/** What the kernels and their callers agree on. */

/** Each level of heights reaches so many of its own cells beyond the block. */
export const APRON = 96;
/** And holds so many more, since rays that share a hull leave it at slightly different places. */
export const MARGIN = 6;
/** Room for every point that a ray can meet. It is an odd number of cache lines, so that hulls do not compete for one. */
export const HULL_BYTES = 64 * 321;
/** Cells that pass through a period together, a multiple of 4. */
export const RUN = 32;
/**
 * For each moment: two horizons to read, the second's weight, a disc's elevation as a tangent, its radius in those, and
 * how many moments it stands for. Only a point's may stand for several.
 */
export const MOMENT_FLOATS = 6;
/** Rays that take each step together, so that the core works on several at once. A power of two. */
export const BUNDLE = 32;
