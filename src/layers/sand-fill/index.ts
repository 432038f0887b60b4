import { Cache } from '../../core/cache.ts';
import { number } from '../../core/input/fields.ts';
import { falloff } from '../../core/math/curves.ts';
import type { CachedField } from '../../terrain/cached-field.ts';
import { SAND } from '../../terrain/cover.ts';
import { layerType } from '../../terrain/layer.ts';
import { surroundingLevel } from './level.ts';

/** The level of the surroundings is smooth, so a lattice this much finer than the reach holds it. */
const CELLS_PER_REACH = 8;

/** With d = fill · (the mean of the surroundings − z), sand lies max · (1 − exp(−d / max)) deep where d > 0. */
export const sandFill = layerType({
  type: 'sand_fill',
  description: 'Pools sand in cracks, troughs and hollows.',
  fields: {
    reach: number(
      { default: 10, above: 0, unit: 'm' },
      'A hollow is ground that is lower than the average of what lies between half this far away and this far.',
    ),
    fill: number({ default: 0.6, min: 0, max: 1 }, 'How much of the way up to that average the sand comes.'),
    max_thickness: number(
      { default: 0.5, above: 0, unit: 'm' },
      'The depth that sand tends to in the deepest hollows.',
    ),
    cover_thickness: number({ default: 0.02, above: 0, unit: 'm' }, 'Sand this deep hides the material beneath.'),
  },
  create({ reach, fill, max_thickness, cover_thickness }, { beneath }) {
    const means = new Cache<number, CachedField>();
    const meanAt = (pitchM: number) => means.remember(pitchM, () => surroundingLevel(beneath, reach, pitchM));
    // Never denser than a node for four samples, so that the stack beneath costs little more.
    const pitchAt = (spacingM: number) => Math.max(reach / CELLS_PER_REACH, 2 * spacingM);

    return {
      laysMaterial: true,
      costNs: (spacingM) => 6 + (spacingM / pitchAt(spacingM)) ** 2 * (40 + beneath.costNs(pitchAt(spacingM))),
      apply(samples, heights, cover) {
        const { scratch } = samples;
        const pitchM = pitchAt(samples.spacingM);
        const levels = scratch.array(Float64Array, samples.count);
        meanAt(pitchM).read(samples, levels);
        // Relief that the lattice misses counts as hollows only while it is narrower than the reach.
        const detail = falloff('smoothstep', pitchM, reach / 2, 2 * reach);
        if (detail < 1) {
          const smooth = scratch.array(Float64Array, samples.count);
          beneath.cached(pitchM, 'cubic').read(samples, smooth);
          for (let i = 0; i < levels.length; i++) levels[i] += (1 - detail) * (heights[i] - smooth[i]);
        }
        scratch.kernels.fillWithSand({
          levels,
          heights,
          count: samples.count,
          fill,
          most: max_thickness,
          hiding: cover_thickness,
        });
        cover?.layAll(SAND, levels);
      },
    };
  },
});
