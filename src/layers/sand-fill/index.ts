import { number } from '../../input/fields.ts';
import { scratch } from '../../kernels/memory.ts';
import { Cache } from '../../math/cache.ts';
import { falloff, lerp, smoothstep } from '../../math/curves.ts';
import { CachedField } from '../../terrain/cached-field.ts';
import { SAND } from '../../terrain/cover.ts';
import { layerType } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Surroundings } from '../../terrain/surroundings.ts';

/** The level of the surroundings is smooth, so a lattice this much finer than the reach holds it. */
const CELLS_PER_REACH = 8;
/** Opposite pairs of points, alternately at the reach and at half of it. */
const PAIRS = 8;

/** With d = fill · (the mean of the surroundings − z), sand lies max · (1 − exp(−d / max)) deep where d > 0. */
export const sandFill = layerType({
  type: 'sand_fill',
  description: 'Pools sand in cracks, troughs and hollows.',
  fields: {
    reach: number(
      { default: 10, above: 0, unit: 'm' },
      'A hollow is ground below the average of two rings around it, of this radius and of half of it.',
    ),
    fill: number({ default: 0.6, min: 0, max: 1 }, 'How much of the way up to that average the sand comes.'),
    max_thickness: number(
      { default: 0.5, above: 0, unit: 'm' },
      'The depth that sand tends to in the deepest hollows.',
    ),
    cover_thickness: number({ default: 0.02, above: 0, unit: 'm' }, 'Sand this deep hides the material beneath.'),
  },
  create({ reach, fill, max_thickness, cover_thickness }, { body, beneath }) {
    function meanAround(nodes: Samples, ground: CachedField): Float64Array {
      const around = new Surroundings(nodes);
      const [ahead, behind, sums, counts] = Array.from({ length: 4 }, () =>
        scratch.array(Float64Array, nodes.count).fill(0),
      );
      for (let pair = 0; pair < PAIRS; pair++) {
        const radiusM = pair % 2 === 0 ? reach : reach / 2;
        const [eastM, northM] = [Math.cos, Math.sin].map((part) => radiusM * part((Math.PI * pair) / PAIRS));
        around.read(ground, eastM, northM, ahead);
        around.read(ground, -eastM, -northM, behind);
        for (let i = 0; i < sums.length; i++) {
          // One side alone would make a hollow of any slope beside no-data.
          if (Number.isNaN(ahead[i] + behind[i])) continue;
          sums[i] += ahead[i] + behind[i];
          counts[i] += 2;
        }
      }
      for (let i = 0; i < sums.length; i++) sums[i] /= counts[i];
      return sums;
    }
    const means = new Cache<number, CachedField>(8);
    const meanAt = (pitchM: number) =>
      means.get(pitchM) ??
      means.set(
        pitchM,
        new CachedField(body, pitchM, (nodes) => meanAround(nodes, beneath.cached(pitchM, 'cubic')), 'cubic'),
      );
    // Never denser than a node for four samples, so that the stack beneath costs little more.
    const pitchAt = (spacingM: number) => Math.max(reach / CELLS_PER_REACH, 2 * spacingM);

    return {
      laysMaterial: true,
      costNs: (spacingM) => 6 + (spacingM / pitchAt(spacingM)) ** 2 * (40 + beneath.costNs(pitchAt(spacingM))),
      apply(samples, heights, cover) {
        const pitchM = pitchAt(samples.spacingM);
        const levels = scratch.array(Float64Array, samples.count);
        meanAt(pitchM).read(samples, levels);
        // Relief that the lattice misses counts as hollows only while it is narrower than the rings.
        const detail = falloff('smoothstep', pitchM, reach / 2, 2 * reach);
        if (detail < 1) {
          const smooth = scratch.array(Float64Array, samples.count);
          beneath.cached(pitchM, 'cubic').read(samples, smooth);
          for (let i = 0; i < levels.length; i++) levels[i] += lerp(heights[i] - smooth[i], 0, detail);
        }
        for (let i = 0; i < levels.length; i++) {
          const depthM = fill * (levels[i] - heights[i]);
          const thicknessM = depthM > 0 ? max_thickness * (1 - Math.exp(-depthM / max_thickness)) : 0;
          heights[i] += thicknessM;
          levels[i] = smoothstep(thicknessM / cover_thickness);
        }
        cover?.layAll(SAND, levels);
      },
    };
  },
});
