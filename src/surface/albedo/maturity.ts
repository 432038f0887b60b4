import { refuse } from '../../core/input/errors.ts';
import { implied, number } from '../../core/input/fields.ts';
import type { Bands } from './layer.ts';

/** Of Clementine's 750 nm band (Lucey et al. 2000). */
const ORIGIN = 0.08;
/** The law was fitted to brighter soil, and would leave dark ground no contrast. There the origin is this share of it. */
const DARK_ORIGIN_SHARE = 0.8;

export const originField = implied(
  number({}),
  ORIGIN,
  'The reflectance of wholly weathered soil. Contrast grows with the albedo above this. Left out, it is at most 0.8 of the albedo, so that dark ground has contrast too.',
);

interface MaturityConfig {
  background_maturity: number;
  max_maturity: number;
  origin_reflectance?: number;
}

/** Fresh ground is brighter at the same iron content: A' = x₀ + (A − x₀) M / M₀ (Lucey et al. 2000), with M its OMAT. */
export class Maturity {
  constructor(private readonly config: MaturityConfig) {
    const { background_maturity: background, max_maturity: most } = config;
    if (most < background) refuse('max_maturity', `must be at least background_maturity (${background}), not ${most}`);
  }

  /** Brightens each sample by its maturity above the background's. */
  freshen(bands: Bands, excesses: Float64Array): void {
    const { background_maturity: background, max_maturity: most, origin_reflectance: given } = this.config;
    for (const band of bands) {
      for (let i = 0; i < band.length; i++) {
        if (!(excesses[i] > 0)) continue;
        const origin = given ?? Math.min(ORIGIN, DARK_ORIGIN_SHARE * band[i]);
        if (band[i] > origin) band[i] += ((band[i] - origin) * Math.min(excesses[i], most - background)) / background;
      }
    }
  }
}
