import { configSchema } from '../config/schema.ts';
import type { Schema } from '../input/fields.ts';

/** Every kind of JSON file that users write, by the name that `schema --of` takes. */
export const SCHEMAS = {
  config: configSchema,
} satisfies Record<string, () => Schema>;

export type SchemaName = keyof typeof SCHEMAS;
