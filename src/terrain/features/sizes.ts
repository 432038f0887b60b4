import { power } from '../../core/math/power.ts';
/** How many features there are of each size. */
export interface SizeDistribution {
  /** The diameters that the model holds for. */
  readonly minM: number;
  readonly maxM: number;
  /** Diameters where the count jumps or its slope changes abruptly. */
  readonly breaksM: readonly number[];
  /** N(D): features at least this wide, per square metre. */
  cumulative(diameterM: number): number;
}

const STEPS = 64;

/** The diameters from `lowM` up to but not including `highM`, at most twice that, tabulated for drawing. */
export class SizeBand {
  private readonly diametersM: number[] = [];
  /** For each diameter, the features of this band that are smaller, per square metre. */
  private readonly smaller: number[] = [];

  constructor(
    sizes: SizeDistribution,
    readonly lowM: number,
    readonly highM: number,
  ) {
    const steps = Array.from({ length: STEPS - 1 }, (_, step) => lowM * power(highM / lowM, (step + 1) / STEPS));
    const breaks = sizes.breaksM.filter((diameterM) => diameterM > lowM && diameterM < highM);
    const all = sizes.cumulative(lowM);
    const tabulate = (diameterM: number, nudge: number) => {
      this.diametersM.push(diameterM);
      // Pieces of a published law may meet with a slight step the wrong way.
      this.smaller.push(Math.max(this.smaller.at(-1) ?? 0, all - sizes.cumulative(Math.min(highM, diameterM * nudge))));
    };
    // Read on both sides of each diameter, a jump in the count becomes features of exactly that size.
    for (const diameterM of [lowM, ...steps, ...breaks].sort((a, b) => a - b)) {
      tabulate(diameterM, diameterM === lowM ? 1 : 1 - 1e-12);
      if (sizes.breaksM.includes(diameterM)) tabulate(diameterM, 1 + 1e-12);
    }
    tabulate(highM, 1);
  }

  get perM2(): number {
    return this.smaller[this.smaller.length - 1];
  }

  /** No more than the share of the band that is narrower than a diameter. */
  shareBelow(diameterM: number): number {
    const step = this.diametersM.findLastIndex((stepM) => stepM < diameterM);
    return step < 0 ? 0 : this.smaller[step] / this.perM2;
  }

  /** The diameter that this share of the band is smaller than. `share` lies strictly between 0 and 1. */
  diameterAt(share: number): number {
    const { smaller, diametersM } = this;
    const target = share * this.perM2;
    let low = 0;
    let high = smaller.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (smaller[middle] <= target) low = middle;
      else high = middle;
    }
    const along = (target - smaller[low]) / (smaller[high] - smaller[low]);
    return diametersM[low] + along * (diametersM[high] - diametersM[low]);
  }
}
