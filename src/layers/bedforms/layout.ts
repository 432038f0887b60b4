/** Plain constants of the bedform kernels, which the layer and its GPU kernel import too. */

// A patch's own columns.
export const PER_RADIUS = 0;
export const SCALE = 1;
export const WAVES_EAST = 2;
export const WAVES_NORTH = 3;
export const PHASE = 4;
export const LEANING = 5;
export const PATCH_COLUMNS = 6;
