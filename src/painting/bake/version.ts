export const BAKE_FORMAT_VERSION = 1;
