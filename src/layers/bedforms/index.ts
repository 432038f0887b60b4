import { layerType } from '../../terrain/layer.ts';
import { BedformLayer } from './layer.ts';
import { bedformFields } from './schema.ts';

export const bedforms = layerType({
  type: 'bedforms',
  description: 'Scatters patches of sand, ridged by the wind: from small ripples to ridges tens of metres apart.',
  fields: bedformFields,
  create: (config, context) => new BedformLayer(config, context),
});
