import { FIRST_OWN_COLUMN } from '../../terrain/features/table.ts';

/** A boulder's own columns in a feature table. Its height, in metres, includes the buried part. */
export const HEIGHT = FIRST_OWN_COLUMN;
/** The share of the height that is below the ground. */
export const BURIAL = FIRST_OWN_COLUMN + 1;
/** Metres above the ground. */
export const EXPOSED = FIRST_OWN_COLUMN + 2;
/** From 0 for fresh to 1. */
export const WEAR = FIRST_OWN_COLUMN + 3;
/** For a fragment, the id and diameter of the boulder that broke, and which piece it is. Otherwise 0. */
export const PARENT = FIRST_OWN_COLUMN + 4;
export const PARENT_DIAMETER = FIRST_OWN_COLUMN + 5;
export const PIECE = FIRST_OWN_COLUMN + 6;
/** Filled only for lists: the height beneath the layer, and 1 for a model. */
export const GROUND = FIRST_OWN_COLUMN + 7;
export const IS_MODEL = FIRST_OWN_COLUMN + 8;
/** 1 if its height was measured, and not drawn. */
export const IS_MEASURED = FIRST_OWN_COLUMN + 9;
export const STRIDE = FIRST_OWN_COLUMN + 10;
