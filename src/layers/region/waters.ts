import { scratch } from '../../core/kernels/memory.ts';
import { applyInPart } from '../../terrain/in-part.ts';
import type { Layer } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { noWater } from '../../terrain/water.ts';

/** A layer's water where it has its full effect, and those of its rivers that enter there. */
export function watersWithin(
  inner: Layer,
  weightsAt: (samples: Samples) => Float64Array,
  isInside: (x: number, y: number) => boolean,
): Pick<Layer, 'applyWithWater' | 'rivers'> {
  const { applyWithWater, rivers } = inner;
  return {
    applyWithWater:
      applyWithWater &&
      ((samples, heights, cover, water) => {
        const [weights, own] = [weightsAt(samples), noWater(samples.count)];
        const carved = scratch.array(Float64Array, samples.count);
        carved.set(heights);
        if (weights.includes(1)) applyWithWater(samples, carved, undefined, own);
        for (let i = 0; i < samples.count; i++) {
          if (weights[i] < 1) continue;
          if (own.levelsM[i] > carved[i] && !(water.levelsM[i] > own.levelsM[i])) water.levelsM[i] = own.levelsM[i];
          water.channels[i] = Math.max(water.channels[i], own.channels[i]);
        }
        applyInPart(inner, weights, samples, heights, cover);
      }),
    rivers:
      rivers &&
      ((window, spacingM) => {
        const all = rivers(window, spacingM);
        return {
          ...all,
          piece: (index) => all.piece(index).filter(({ points }) => points.some(([x, y]) => isInside(x, y))),
        };
      }),
  };
}
