/** Which boulders are models, and which are drawn into the heights. */

import { anyOf, isGiven } from '../../core/input/conditions.ts';
import { within } from '../../core/input/errors.ts';
import { boolean, group, number, optional, type Parsed, when } from '../../core/input/fields.ts';
import type { LayerConfig } from '../../terrain/layer.ts';
import { checkOrder } from '../shared/check-order.ts';

const metres = number({ above: 0, unit: 'm' });
const samples = number({ above: 0 });

export const modelsSchema = group('Boulder models', {
  min_diameter: optional(metres, 'Boulders at least this wide are models.'),
  min_samples: optional(samples, 'So are those at least this many samples wide.'),
  ...when(anyOf(isGiven('min_diameter'), isGiven('min_samples')), {
    max_diameter: optional(metres, 'None this wide is a model.'),
    max_samples: optional(samples, 'Nor is any this many samples wide.'),
  }),
});

export const reliefRangeSchema = group('Boulder relief range', {
  min_diameter: number({ default: 0, min: 0, unit: 'm' }, 'Narrower boulders are listed, but not drawn.'),
  max_diameter: optional(metres, 'Nor are boulders this wide.'),
  ...when(anyOf(isGiven('../models.min_diameter'), isGiven('../models.min_samples')), {
    models: boolean(
      false,
      'Draws models into the heights even where they are also written as models, to stand in for them from afar.',
    ),
  }),
});

interface MaybeBoulders extends LayerConfig {
  readonly models?: Parsed<typeof modelsSchema>;
  readonly relief_range?: Parsed<typeof reliefRangeSchema>;
  readonly relief?: string;
  readonly layer?: LayerConfig;
}

/** No config can ask for `'all'`, which draws models of any size, whatever the range. */
type ReliefRange = Omit<Parsed<typeof reliefRangeSchema>, 'models'> & { models: boolean | 'all' };

/**
 * A layer's config in which all boulder models, also those of a layer that it holds, are drawn into the heights. It is
 * the same object if they already are.
 */
export function withModelsAsRelief(config: MaybeBoulders): LayerConfig {
  const { type, layer, models, relief, relief_range: range } = config;
  const changed = (changes: object) => ({ ...config, ...changes });
  if (layer) {
    const drawn = withModelsAsRelief(layer);
    return drawn === layer ? config : changed({ layer: drawn });
  }
  if (type !== 'boulders' || !range || !(models?.min_diameter ?? models?.min_samples)) return config;
  if (relief === 'none')
    return changed({ relief: 'dome', relief_range: { min_diameter: Infinity, max_diameter: null, models: 'all' } });
  const drawsAll = range.models && range.min_diameter === 0 && range.max_diameter === null;
  return drawsAll ? config : changed({ relief_range: { ...range, models: 'all' } });
}

export class Thresholds {
  constructor(
    private readonly models: Parsed<typeof modelsSchema>,
    private readonly range: ReliefRange,
  ) {
    within('models', () => checkOrder(models, 'min_diameter', 'max_diameter'));
    within('models', () => checkOrder(models, 'min_samples', 'max_samples'));
    within('relief_range', () => checkOrder(range, 'min_diameter', 'max_diameter'));
  }

  /** Infinite if there are no models. */
  smallestModelM(spacingM: number): number {
    return Math.min(this.models.min_diameter ?? Infinity, (this.models.min_samples ?? Infinity) * spacingM);
  }

  isModel(diameterM: number, spacingM: number): boolean {
    const { max_diameter, max_samples } = this.models;
    const endM = Math.min(max_diameter ?? Infinity, (max_samples ?? Infinity) * spacingM);
    return diameterM >= this.smallestModelM(spacingM) && diameterM < endM;
  }

  isRelief(diameterM: number, spacingM: number): boolean {
    const { min_diameter, max_diameter, models } = this.range;
    const isInRange = diameterM >= min_diameter && diameterM < (max_diameter ?? Infinity);
    return this.isModel(diameterM, spacingM) ? models === 'all' || (models && isInRange) : isInRange;
  }
}
