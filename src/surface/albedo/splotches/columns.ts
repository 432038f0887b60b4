import { FIRST_OWN_COLUMN } from '../../../terrain/features/table.ts';

/** A splotch's own columns in a feature table. Its age is a share of the lifetime. */
export const AGE = FIRST_OWN_COLUMN;
/** The change of reflectance on its two sides, which differ only if it is mixed. */
export const DARK_SIDE = FIRST_OWN_COLUMN + 1;
export const BRIGHT_SIDE = FIRST_OWN_COLUMN + 2;
/** The way a wedge points, in radians counter-clockwise from east. NaN for a round splotch. */
export const POINTING = FIRST_OWN_COLUMN + 3;
export const STRIDE = FIRST_OWN_COLUMN + 4;
