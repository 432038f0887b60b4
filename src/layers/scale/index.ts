import { number } from '../../core/input/fields.ts';
import { layerType } from '../../terrain/layer.ts';

export const scale = layerType({
  type: 'scale',
  description: 'Multiplies the heights so far and then adds to them: for exaggeration, or to move the zero.',
  fields: {
    scale: number({ default: 1 }, 'The multiplier.'),
    offset: number({ default: 0, unit: 'm' }, 'What is added afterwards.'),
  },
  create: ({ scale, offset }) => ({
    costNs: () => 1,
    apply(_samples, heights) {
      for (let i = 0; i < heights.length; i++) heights[i] = heights[i] * scale + offset;
    },
  }),
});
