/** The library, less what needs a disk. Everything exported here and from index.ts is promised to later releases. */

export { type Camera, type CameraFrame, type CameraView, openCamera } from './commands/camera.ts';
export { createTerrain } from './commands/create-terrain.ts';
export type { Window } from './core/geometry/grid.ts';
export { type ErrorCode, InputError } from './core/input/errors.ts';
export type { Boulder } from './layers/boulders/field.ts';
export type { Crater } from './layers/craters/field.ts';
export type { Config, LayerConfig, OutputConfig } from './scene/config.generated.ts';
export { type Batch, type CustomLayer, fields, type GroundBeneath, registerLayer } from './scene/custom-layer.ts';
export type { Hit, Ray } from './scene/rays.ts';
export type { HeightGrid, Terrain } from './scene/terrain.ts';
export type { Region } from './terrain/region.ts';
