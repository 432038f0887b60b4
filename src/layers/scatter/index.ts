import { within } from '../../core/input/errors.ts';
import { stream } from '../../core/math/hash.ts';
import { layerType } from '../../terrain/layer.ts';
import { PlantField } from './field.ts';
import { scatterFields } from './schema.ts';
import { defaultSpecies, needsLand, speciesOf } from './species.ts';

export const scatter = layerType({
  type: 'scatter',
  description: 'Places trees, shrubs and props on the finished ground, clear of water and roads. It changes no height.',
  fields: scatterFields,
  create(config, { body, habitat }) {
    const configs = config.species ?? defaultSpecies();
    const species = within('species', () => speciesOf(configs));
    return {
      apply() {},
      costNs: () => 0,
      needsLand: configs.some(needsLand),
      features: [new PlantField(body, species, configs, config.spacing, stream(config.seed, 'scatter'), habitat)],
    };
  },
});
