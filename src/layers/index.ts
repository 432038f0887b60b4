import { within } from '../core/input/errors.ts';
import { alternative, choice, type Fields, later, type Schema } from '../core/input/fields.ts';
import type { Layer, LayerConfig, LayerContext, LayerType } from '../terrain/layer.ts';
import { bedforms } from './bedforms/index.ts';
import { boulders } from './boulders/index.ts';
import { clamp } from './clamp/index.ts';
import { craters } from './craters/index.ts';
import { demDetail } from './dem-detail/index.ts';
import { dunes } from './dunes/index.ts';
import { grading } from './grading/index.ts';
import { masked } from './mask/index.ts';
import { type MaskConfig, maskField } from './mask/schema.ts';
import { noise } from './noise/index.ts';
import { pavement } from './pavement/index.ts';
import { refine } from './refine/index.ts';
import { region } from './region/index.ts';
import { roughness } from './roughness/index.ts';
import { sandFill } from './sand-fill/index.ts';
import { sandShadow } from './sand-shadow/index.ts';
import { scale } from './scale/index.ts';
import { scatter } from './scatter/index.ts';
import { secondaries } from './secondaries/index.ts';
import { strata } from './strata/index.ts';
import { valleys } from './valleys/index.ts';

/** A line for each layer. Its folder is named for its type, and holds the `cases.json` that shared tests run. */
// biome-ignore format: a list that grows
export const BUILT_IN_LAYERS: readonly LayerType[] = [
  noise,
  craters,
  secondaries,
  boulders,
  roughness,
  scale,
  clamp,
  region,
  demDetail,
  bedforms,
  dunes,
  sandFill,
  pavement,
  strata,
  sandShadow,
  valleys,
  grading,
  scatter,
  refine,
];

const registered: LayerType[] = [];

/** Built-in layers, then users' own. A user's layer keeps its name even if a later release has one of that name. */
export function layerTypes(): LayerType[] {
  return [...BUILT_IN_LAYERS.filter(({ type }) => !isRegistered(type)), ...registered];
}

export const isRegistered = (type: string): boolean => registered.some((layer) => layer.type === type);

export const registeredCount = (): number => registered.length;

export function register(layer: LayerType): void {
  if (isRegistered(layer.type)) throw new Error(`A layer of type "${layer.type}" is already registered`);
  registered.push(layer);
}

/** A program's own layer may have a field of that name, and then keeps it. */
export const withMask = (fields: Fields): Fields => ({ ...fields, mask: fields.mask ?? maskField });

/** Builds a layer of any type, kept to its mask if it has one. */
export async function createLayer(config: LayerConfig, context: LayerContext): Promise<Layer> {
  const { create, fields } = layerTypes().find(({ type }) => type === config.type) as LayerType;
  const layer = await create({ ...config }, context);
  const { mask } = config as { mask?: MaskConfig | null };
  return mask && !('mask' in fields) ? within('mask', () => masked(layer, mask, context)) : layer;
}

/** The schema for any layer known at this moment. */
export function layerSchema(): Schema<LayerConfig> {
  const anyLayer = later(() => schema);
  const alternatives = layerTypes().map(({ type, description, fields }) =>
    alternative(type, description, withMask(typeof fields === 'function' ? fields(anyLayer) : fields)),
  );
  const schema: Schema<LayerConfig> = choice('Layer', alternatives);
  return schema;
}
