import { group, integer, list, nested, optional, type Parsed, type Schema } from '../core/input/fields.ts';
import { layerSchema } from '../layers/index.ts';
import { albedoSchema } from '../surface/albedo/index.ts';
import { landSchema } from '../surface/land/rules.ts';
import { materialsSchema } from '../surface/materials.ts';
import { baseSchema } from '../terrain/base.ts';
import { bodySchema } from '../terrain/body.ts';
import { siteSchema } from '../terrain/place/site.ts';
import type { Region } from '../terrain/region.ts';

const SCHEMA_VERSION = 1;

/** What a scene needs to know of any output. */
export interface OutputConfig {
  readonly type: string;
  readonly path: string;
  readonly region?: Region | null;
}

/** For the layers known at this moment, and for these outputs. */
export const rootSchema = (outputSchema: Schema<OutputConfig>) =>
  group('Config', {
    schema_version: integer({ min: SCHEMA_VERSION, max: SCHEMA_VERSION }, 'The version of this format.'),
    seed: optional(
      integer({ min: 0, max: Number.MAX_SAFE_INTEGER }),
      "Mixed into every layer's own seed, so that one number redraws all that is random.",
    ),
    body: nested(bodySchema, { type: 'plane' }, 'What the terrain lies on.'),
    site: optional(
      siteSchema,
      'A place on the body, or on that of the base. x and y are then true metres east and north of it.',
    ),
    base: optional(baseSchema, 'Measured heights to start from. Without them, the ground starts at 0.'),
    layers: list(layerSchema(), { default: [] }, 'What is done to the heights, in order.'),
    outputs: list(outputSchema, { default: [] }, 'The files to write.'),
    albedo: optional(albedoSchema, 'How bright the ground is, and its colour, for albedo outputs and pictures.'),
    surface: optional(
      landSchema,
      'Makes the ground a landscape of rock, soil, plants and snow. A painted world is one anyway, as is ground with water and no albedo.',
    ),
    materials: optional(materialsSchema, 'What it is made of, for materials and photometry outputs and pictures.'),
  });

export type Config = Parsed<ReturnType<typeof rootSchema>>;
