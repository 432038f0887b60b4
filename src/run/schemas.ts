import { configSchema } from '../config/schema.ts';
import type { Schema } from '../input/fields.ts';
import { legendSchema } from '../world/settings/legend.ts';
import { manifestSchema } from '../world/settings/manifest.ts';
import { overlayLegendSchema } from '../world/settings/overlay-legend.ts';
import { paletteSchema } from '../world/settings/palette.ts';

/** Every kind of JSON file that users write, by the name that `schema --of` takes. */
export const SCHEMAS = {
  config: configSchema,
  planet: () => manifestSchema,
  legend: () => legendSchema,
  overlay: () => overlayLegendSchema,
  palette: () => paletteSchema,
} satisfies Record<string, () => Schema>;

export type SchemaName = keyof typeof SCHEMAS;
