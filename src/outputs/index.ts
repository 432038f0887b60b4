import { alternative, choice, type Schema } from '../core/input/fields.ts';
import type { OutputConfig } from '../scene/schema.ts';
import { albedo } from './albedo.ts';
import { boulderList } from './boulder-list.ts';
import { boulderModels } from './boulder-models.ts';
import { camera } from './camera/index.ts';
import { craterList } from './crater-list.ts';
import { hazard } from './hazard/index.ts';
import { heightmap } from './heightmap.ts';
import { illumination } from './illumination/index.ts';
import { labels } from './labels.ts';
import { materials, photometry } from './materials.ts';
import { mesh } from './mesh.ts';
import type { OutputType } from './output.ts';
import { plantList } from './plant-list.ts';
import { preview } from './preview.ts';
import { riverList } from './river-list.ts';
import { terrainMesh } from './terrain-mesh.ts';
import { water } from './water.ts';

/** A line for each output. */
// biome-ignore format: a list that grows
export const OUTPUTS: readonly OutputType[] = [
  heightmap,
  craterList,
  boulderList,
  boulderModels,
  mesh,
  terrainMesh,
  albedo,
  materials,
  photometry,
  preview,
  water,
  riverList,
  camera,
  plantList,
  illumination,
  hazard,
  labels,
];

export const outputSchema = choice(
  'Output',
  OUTPUTS.map(({ type, description, fields }) => alternative(type, description, fields)),
) as unknown as Schema<OutputConfig>;
