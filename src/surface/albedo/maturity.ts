import { refuse } from '../../input/errors.ts';
import { number } from '../../input/fields.ts';
import type { Bands } from './layer.ts';

export const originField = number(
  { default: 0.08 },
  'The reflectance of wholly weathered soil. Contrast grows with the albedo above this, and there is none at or below it.',
);

interface MaturityConfig {
  background_maturity: number;
  max_maturity: number;
  origin_reflectance: number;
}

/** Fresh ground is brighter at the same iron content: A' = x₀ + (A − x₀) M / M₀ (Lucey et al. 2000), with M its OMAT. */
export class Maturity {
  constructor(private readonly config: MaturityConfig) {
    const { background_maturity: background, max_maturity: most } = config;
    if (most < background) refuse('max_maturity', `must be at least background_maturity (${background}), not ${most}`);
  }

  /** Brightens each sample by its maturity above the background's. */
  freshen(bands: Bands, excesses: Float64Array): void {
    const { background_maturity: background, max_maturity: most, origin_reflectance: origin } = this.config;
    for (const band of bands) {
      for (let i = 0; i < band.length; i++) {
        if (excesses[i] > 0 && band[i] > origin)
          band[i] += ((band[i] - origin) * Math.min(excesses[i], most - background)) / background;
      }
    }
  }
}
