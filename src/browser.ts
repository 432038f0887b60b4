/** The library, less what needs a disk. Everything exported here and from index.ts is promised to later releases. */
export type { Window } from './bodies/grid.ts';
export { type Batch, type CustomLayer, fields, type GroundBeneath, registerLayer } from './config/custom-layer.ts';
export { createTerrain, type HeightGrid, type Terrain } from './config/terrain.ts';
export { InputError } from './input/errors.ts';
export type { Boulder } from './layers/boulders/field.ts';
export type { Crater } from './layers/craters/field.ts';
export type { Region } from './terrain/region.ts';
