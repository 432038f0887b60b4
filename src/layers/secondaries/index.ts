import { refuse } from '../../core/input/errors.ts';
import { layerType } from '../../terrain/layer.ts';
import { CraterField } from '../craters/field.ts';
import { SecondaryField } from './field.ts';
import { SecondaryLayer } from './layer.ts';
import { secondaryFields } from './schema.ts';

export const secondaries = layerType({
  type: 'secondaries',
  description:
    'Adds the small craters dug by what the last craters layer threw out, scattered or in chains along rays.',
  fields: secondaryFields,
  create(config, { beneath, body }) {
    const craters = beneath.lastPlacing(CraterField);
    if (!craters) refuse([], 'secondaries need a craters layer earlier in the stack, and not inside a region');
    return new SecondaryLayer(new SecondaryField(config, craters.field, body));
  },
});
