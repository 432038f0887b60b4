import { clamp, lerp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { SecondaryConfig } from './schema.ts';

/** The longest ray over the median one, on average (Elliott et al. 2018). */
const LONGEST_RAY = 1.6;

/** How far out, how large and how many the secondaries of a primary of one diameter are, before any rays. */
export class Throw {
  /** From the primary's centre. There are none unless the first is the less. */
  readonly onsetM: number;
  readonly outerM: number;
  /** Those at least `countedM` wide, per square metre at the onset. */
  private readonly onsetPerM2: number;
  private readonly countedM: number;

  constructor(
    private readonly config: SecondaryConfig,
    readonly diameterM: number,
  ) {
    // Singer, Jolliff and McKinnon (2020) found the first secondaries 1.8 diameters past small rims, and 1.3 past large.
    const pastRim = lerp(1.8, 1.3, clamp(Math.log(diameterM / 3000) / Math.log(31 / 3), 0, 1));
    this.onsetM = (0.5 + pastRim) * diameterM;
    // Elliott et al. (2018), eq. 2.
    const medianRayM = 6590 * power(diameterM / 2000, 1.27);
    this.outerM = config.outer_range === null ? LONGEST_RAY * medianRayM : config.outer_range * diameterM;
    this.onsetPerM2 = (config.onset_count ?? 0) / ((Math.PI / 4) * diameterM ** 2);
    this.countedM = config.count_fraction * diameterM;
  }

  /** d = 0.022 D^1.96 r^(−0.14 ln D), all in km (Singer et al. 2020, Table 3), and never above the primary's own. */
  largestM(rangeM: number): number {
    const lnKilometres = Math.log(this.diameterM / 1000);
    const fittedM = 22 * Math.exp(lnKilometres * (1.96 - 0.14 * Math.log(rangeM / 1000)));
    return Math.min(fittedM, this.diameterM, this.config.max_diameter ?? Infinity);
  }

  /** At any range between two. Around primaries under 1 km, the largest lie farthest out. */
  largestBetweenM(nearM = this.onsetM, farM = this.outerM): number {
    return nearM < farM ? Math.max(this.largestM(nearM), this.largestM(farM)) : 0;
  }

  /** The density over that at the onset, (1 + (r − r₀) / D)⁻² (after Chapman 1968). */
  thinning(rangeM: number): number {
    return (this.diameterM / (this.diameterM + rangeM - this.onsetM)) ** 2;
  }

  /** Those between two diameters, per square metre at the onset, were there no largest size. */
  atOnset(lowM: number, highM: number): number {
    const { size_slope: slope } = this.config;
    return highM > lowM ? this.onsetPerM2 * power(this.countedM / lowM, slope) * (1 - power(lowM / highM, slope)) : 0;
  }

  /** Those between two diameters, per square metre at a range. */
  perM2(rangeM: number, lowM: number, highM = Infinity): number {
    if (rangeM < this.onsetM || rangeM >= this.outerM) return 0;
    return (
      this.thinning(rangeM) *
      this.atOnset(Math.max(lowM, this.config.min_diameter), Math.min(highM, this.largestM(rangeM)))
    );
  }

  /** The share of the ground that they cover: their number times the mean of πd²/4 over the power law. */
  cover(rangeM: number, lowM: number, highM: number): number {
    const perM2 = this.perM2(rangeM, lowM, highM);
    if (perM2 === 0) return 0;
    const { size_slope: slope, min_diameter } = this.config;
    const leastM = Math.max(lowM, min_diameter);
    const span = Math.log(Math.min(highM, this.largestM(rangeM)) / leastM);
    const integral = (degree: number) => (degree === 0 ? span : Math.expm1(degree * span) / degree);
    return (perM2 * (Math.PI / 4) * leastM ** 2 * integral(2 - slope)) / integral(-slope);
  }

  /** The diameter that a share of those between two diameters is smaller than. */
  diameterAt(share: number, lowM: number, highM: number): number {
    const { size_slope: slope } = this.config;
    return lowM * power(1 - share * (1 - power(lowM / highM, slope)), -1 / slope);
  }
}
