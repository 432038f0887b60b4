import { layerType } from '../../terrain/layer.ts';
import { CraterLayer } from './layer.ts';
import { craterFields } from './schema.ts';

export const craters = layerType({
  type: 'craters',
  description: 'Cuts impact craters into the ground: a whole population by size and age, or ones that you place.',
  fields: craterFields,
  unsupported: ['density_map', 'completeness', 'manual_file'],
  create: (config, context) => new CraterLayer(config, context),
});
