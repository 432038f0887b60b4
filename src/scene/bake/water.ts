/** A bake's sea and rivers. */
import type { Layer } from '../../terrain/layer.ts';
import type { BakeSource } from './patch.ts';
import { RiverInk } from './river-ink.ts';

export function waterLayer(bake: BakeSource): Layer {
  const ink = new RiverInk(bake.reaches);
  return {
    seaLevelM: 0,
    apply() {},
    costNs: () => 1,
    applyWithWater(samples, _heights, _cover, { levelsM, channels }) {
      for (let i = 0; i < levelsM.length; i++) if (!(levelsM[i] > 0)) levelsM[i] = 0;
      if (samples.axes) ink.draw(samples, channels);
    },
  };
}
