import type { SizeDistribution } from '../../../terrain/features/sizes.ts';

const EULER = 0.5772156649015329;

/** E₂(x) = exp(−x) − x E₁(x), by its series up to 2 and its continued fraction beyond (DLMF 6.6.2 and 8.19.17). */
export function exponentialIntegral2(x: number): number {
  if (x > 2) {
    let tail = 0;
    for (let n = 48; n > 0; n--) tail = (n * (n + 1)) / (x + 2 + 2 * n - tail);
    return Math.exp(-x) / (x + 2 - tail);
  }
  let first = -EULER - Math.log(x);
  for (let n = 1, term = x; n <= 24; n++, term *= -x / n) first += term / n;
  return Math.exp(-x) - x * first;
}

/**
 * Golombek and Rapp (1997): rocks at least D wide cover F(D) = k exp(−qD) of the ground, with q = qa + qb / k.
 * Counted as discs, their density is n(D) = 4 k q exp(−qD) / πD², and N(D) = (4 k q / π) E₂(qD) / D.
 */
export class GolombekRapp implements SizeDistribution {
  readonly minM = 0;
  readonly maxM = Number.POSITIVE_INFINITY;
  readonly breaksM = [];
  readonly q: number;

  constructor(
    readonly k: number,
    readonly qa: number,
    readonly qb: number,
  ) {
    this.q = qa + qb / k;
  }

  cumulative(diameterM: number): number {
    const { k, q } = this;
    return q > 0 && diameterM * q < 700 ? (4 * k * q * exponentialIntegral2(q * diameterM)) / (Math.PI * diameterM) : 0;
  }

  /** F(D) */
  cover(diameterM: number): number {
    return this.k * Math.exp(-this.q * diameterM);
  }

  /** Whether a greater k means more rocks of every size, as it does for all published constants. */
  get growsWithK(): boolean {
    return this.qa >= 0 && this.qb >= 0;
  }

  /** The same model on ground that is `factor` times as rocky. */
  times(factor: number): GolombekRapp {
    return new GolombekRapp(this.k * factor, this.qa, this.qb);
  }

  /** n(D) of `times(factor)`, over this one's. */
  ratio(factor: number, diameterM: number): number {
    const q = this.qa + this.qb / (this.k * factor);
    return factor > 0 && q > 0 ? factor * (q / this.q) * Math.exp((this.q - q) * diameterM) : 0;
  }
}
