/** Places in `LAND_KINDS`, for kernels. */
export const ROCK = 0;
export const SCREE = 1;
export const SOIL = 2;
export const SAND = 3;
export const GRASS = 4;
export const FOREST = 5;
export const WET = 6;
export const SNOW = 7;
export const RIVER = 8;
export const ROAD = 9;

/** Trees end, and snow lies all year, at these mean temperatures in °C. */
export const TREE_LINE_C = 0;
export const SNOW_LINE_C = -6;
