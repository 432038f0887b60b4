import { within } from '../../core/input/errors.ts';
import { list } from '../../core/input/fields.ts';
import { layerType } from '../../terrain/layer.ts';
import { MAX_STACK, noiseSchema } from './schema.ts';
import { smoothed } from './smoothed.ts';
import { NoiseStack } from './stack.ts';

export const noise = layerType({
  type: 'noise',
  description: 'Adds hills, ridges or mesas made of fractal noise.',
  fields: {
    stack: list(
      noiseSchema,
      { default: [{}], minItems: 1, maxItems: MAX_STACK },
      'Noises that are blended in order. Their result is then added to the ground.',
    ),
  },
  create(config, { body, isViewed }) {
    const stack = within('stack', () => new NoiseStack(config.stack, body.dimensions));
    return {
      costNs: (spacingM) => stack.costNs(spacingM),
      apply: isViewed ? smoothed(stack, body) : (samples, heights) => stack.addTo(samples, heights),
      kernel: async (spacingM) => (await import('./device.ts')).noiseKernel(stack, body.dimensions, spacingM),
    };
  },
});
