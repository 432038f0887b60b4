/** `pipeline.detail.layers`: the engine's layers, each with where on the world it may lie. */
import { refuse } from '../../core/input/errors.ts';
import {
  alternative,
  boolean,
  choice,
  later,
  list,
  number,
  optional,
  type Schema,
  text,
} from '../../core/input/fields.ts';
import { unknownWord, validate } from '../../core/input/validate.ts';
import { BUILT_IN_LAYERS, layerSchema, withMask } from '../../layers/index.ts';
import { type MaskConfig, maskSchema } from '../../layers/mask/schema.ts';
import type { LayerConfig } from '../../terrain/layer.ts';
import type { Legend } from './legend.ts';

export interface DetailLayer extends LayerConfig {
  readonly classes: string[] | null;
  readonly max_slope_deg: number | null;
  readonly over_rivers: boolean;
  readonly mask: MaskConfig | null;
}

const placing = {
  classes: optional(
    list(text({}), { minItems: 1 }, ''),
    'The classes that the layer keeps to. Left out, all, sea too.',
  ),
  max_slope_deg: optional(
    number({ min: 1, max: 45, unit: '°' }),
    'The layer is absent where the bake is steeper than this, and whole where it is half as steep.',
  ),
  over_rivers: boolean(false, 'Whether it may cover rivers, and so dam them.'),
};

function build(): Schema<DetailLayer> {
  const anyLayer = layerSchema();
  const alternatives = BUILT_IN_LAYERS.map(({ type, description, fields }) => {
    const own = typeof fields === 'function' ? fields(anyLayer) : fields;
    return alternative(type, description, { ...withMask(own), ...placing });
  });
  const summary =
    'Any [layer of a config](config.md#layer), with three more keys, `classes`, `max_slope_deg` and `over_rivers`: see [tiles](../tiles.md#layers).';
  return choice('detail layer', alternatives, { summary }) as Schema<DetailLayer>;
}

let built: Schema<DetailLayer> | undefined;

export const detailLayerSchema = later(() => (built ??= build()));

/** In cells of the bake: the length that slopes are measured over, and the gap that is left beside a river. */
const [SLOPE_CELLS, RIVER_GAP_CELLS] = [4, 1.5];

/** The layer's own mask, with what its three keys add to that. */
export function maskOf({ mask, classes, max_slope_deg, over_rivers }: DetailLayer, cellM: number): MaskConfig {
  if (mask?.classes && classes) refuse('classes', 'the mask names classes too; keep one list');
  if (mask?.slope && max_slope_deg) refuse('max_slope_deg', 'the mask has a slope too; keep one');
  const own = mask ?? validate(maskSchema, {});
  const half = (max_slope_deg ?? 0) / 2;
  const slope = { min_degrees: 0, max_degrees: half, feather_degrees: half, scale: SLOPE_CELLS * cellM };
  return {
    ...own,
    classes: classes ?? own.classes,
    slope: half > 0 ? slope : own.slope,
    river_gap: own.river_gap ?? (over_rivers ? null : RIVER_GAP_CELLS * cellM),
  };
}

export function checkLayerClasses(layers: readonly DetailLayer[], legend: Legend): void {
  const known = legend.classes.filter(({ stroke }) => !stroke).map(({ name }) => name);
  for (const [index, { classes }] of layers.entries()) {
    for (const [at, name] of classes?.entries() ?? []) {
      if (!known.includes(name))
        refuse(['pipeline', 'detail', 'layers', index, 'classes', at], unknownWord('class', name, known));
    }
  }
}
