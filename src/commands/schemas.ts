import type { Schema } from '../core/input/fields.ts';
import { configSchema } from '../outputs/config-schema.ts';
import { legendSchema } from '../painting/settings/legend.ts';
import { manifestSchema } from '../painting/settings/manifest.ts';
import { overlayLegendSchema } from '../painting/settings/overlay-legend.ts';
import { paletteSchema } from '../painting/settings/palette.ts';

/** Every kind of JSON file that users write, by the name that `schema --of` takes. */
export const SCHEMAS = {
  config: configSchema,
  planet: () => manifestSchema,
  legend: () => legendSchema,
  overlay: () => overlayLegendSchema,
  palette: () => paletteSchema,
} satisfies Record<string, () => Schema>;

export type SchemaName = keyof typeof SCHEMAS;
