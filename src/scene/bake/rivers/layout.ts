/** How lines and their samples are laid out for the kernels. Plain constants, which those import too. */

/** A line is a row of numbers for each node, starting with its place and how far to the side it matters. */
export const COLUMN = 0;
export const ROW = 1;
export const REACH_M = 2;
export const LINE_STRIDE = 3;

/** The rest of a flood plain's row. */
export const FLOOR_M = 3;
export const PLAIN_M = 4;
export const CUT_M = 5;
export const STRENGTH = 6;
export const PLAIN_STRIDE = 7;

/** The rest of a bed's row. */
export const LEVEL_M = 3;
export const HALF_WIDTH_M = 4;
export const DEPTH_M = 5;
export const TURN = 6;
export const BANK_M = 7;
export const GRIP = 8;
export const LISTED_M = 9;
/** From 0 at a mouth to 1 where the bed has died away in the sea. */
export const SPENT = 10;
export const BED_STRIDE = 11;

/** A run is up to four samples in a row that share a bucket, and that bucket's part of the lists. */
export const RUN_SAMPLE = 0;
export const RUN_COUNT = 1;
export const RUN_COLUMN = 2;
export const RUN_ROW = 3;
export const RUN_FIRST = 4;
export const RUN_END = 5;
export const RUN_STRIDE = 6;

/** The gradient of a straight bank. In a bend, the outer one is steeper and the inner one gentler, by this factor. */
export const BANK_GRADIENT = 0.45;
export const BEND_FACTOR = 3.2;
