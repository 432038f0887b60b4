import type { Schema } from '../core/input/fields.ts';
import { registeredCount } from '../layers/index.ts';
import { type Config, rootSchema } from '../scene/schema.ts';
import { outputSchema } from './index.ts';

let built: { registered: number; schema: Schema<Config> } | undefined;

/** Made again whenever a program has registered a layer of its own. */
export function configSchema(): Schema<Config> {
  if (built?.registered !== registeredCount())
    built = { registered: registeredCount(), schema: rootSchema(outputSchema) };
  return built.schema;
}
