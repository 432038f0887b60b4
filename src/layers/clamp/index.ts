import { refuse } from '../../core/input/errors.ts';
import { number, optional } from '../../core/input/fields.ts';
import { layerType } from '../../terrain/layer.ts';

export const clamp = layerType({
  type: 'clamp',
  description: 'Holds the heights so far between two levels: for a flooded basin, a cut-off summit or a level pad.',
  fields: {
    min: optional(number({ unit: 'm' }), 'Lower ground is raised to this.'),
    max: optional(number({ unit: 'm' }), 'Higher ground is lowered to this.'),
  },
  create({ min, max }) {
    const [lowest, highest] = [min ?? -Infinity, max ?? Infinity];
    if (lowest > highest) refuse('max', `must be at least min (${min}), not ${max}`);
    return {
      costNs: () => 1,
      apply(_samples, heights) {
        for (let i = 0; i < heights.length; i++) heights[i] = Math.min(Math.max(heights[i], lowest), highest);
      },
    };
  },
});
