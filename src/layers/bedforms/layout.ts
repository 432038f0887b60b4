/** Plain constants of the bedform kernels, which the layer and its GPU kernel import too. */

// A patch's own columns.
export const PER_RADIUS = 0;
export const SCALE = 1;
export const WAVES_EAST = 2;
export const WAVES_NORTH = 3;
export const PHASE = 4;
export const LEANING = 5;
export const PATCH_COLUMNS = 6;

/** The outer share of a patch's radius, over which it dies away. */
export const FRINGE = 0.35;
/** A crest is whole where the patches' summed wave has one over this of its full strength. */
export const COHERENCE = 2.5;
