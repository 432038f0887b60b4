import { layerType } from '../../terrain/layer.ts';
import { belowSource } from '../shared/below-source.ts';
import { openGiven } from './given.ts';
import { CraterLayer } from './layer.ts';
import { craterFields } from './schema.ts';

export const craters = layerType({
  type: 'craters',
  description: 'Cuts impact craters into the ground: a whole population by size and age, or ones that you place.',
  fields: craterFields,
  create: (given, over) =>
    belowSource(
      { ...given, below_source: given.below_source && given.generate },
      over,
      { manual: [], manual_file: null },
      async (config, context, narrow) => new CraterLayer(config, context, await openGiven(config, context, narrow)),
    ),
});
