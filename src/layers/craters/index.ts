import { layerType } from '../../terrain/layer.ts';
import { openGiven } from './given.ts';
import { CraterLayer } from './layer.ts';
import { craterFields } from './schema.ts';

export const craters = layerType({
  type: 'craters',
  description: 'Cuts impact craters into the ground: a whole population by size and age, or ones that you place.',
  fields: craterFields,
  create: async (config, context) => new CraterLayer(config, context, await openGiven(config, context)),
});
