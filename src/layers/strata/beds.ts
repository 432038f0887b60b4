import { lerp, smoothstep } from '../../core/math/curves.ts';
import { mixWide, stream, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { UnitCurve } from '../../core/math/unit-curve.ts';
import type { StrataConfig } from './schema.ts';

/** The share of a bed over which its soil gives way to the cliff's bedrock. */
const CLIFF_FOOT = 0.05;
const REMEMBERED = 256;

/** A share u of the way up a bed of thickness T, the ground is moved by strength · T (u^sharpness − u). */
export class Beds {
  /** Over many beds: how far the ground is moved, and its share of bedrock. */
  readonly meanCutM: number;
  readonly meanBare: number;
  private readonly boundaries: number;
  private readonly hardness: number;
  private readonly hardCut: UnitCurve;
  private readonly softCut: UnitCurve;
  /** For recent beds: the number, bottom and top of each, and 1 if it is hard. */
  private readonly known = new Float64Array(4 * REMEMBERED).fill(Number.NaN);

  constructor(private readonly config: Omit<StrataConfig, 'dip' | 'dip_azimuth' | 'fade' | 'anchor_x' | 'anchor_y'>) {
    const { seed, strength, sharpness, soft_sharpness, hard_share, bed_thickness, thickness_variation } = config;
    this.boundaries = stream(seed, 'bed boundary');
    this.hardness = stream(seed, 'bed hardness');
    [this.hardCut, this.softCut] = [sharpness, soft_sharpness].map(
      (exponent) => new UnitCurve((u) => strength * (power(u, exponent) - u)),
    );
    // Thick beds hold more of the ground, so the thickness that counts is E[T²] / E[T].
    const thicknessM = bed_thickness * (1 + thickness_variation ** 2 / 6);
    this.meanCutM = strength * thicknessM * (lerp(1 / (soft_sharpness + 1), 1 / (sharpness + 1), hard_share) - 0.5);
    this.meanBare = hard_share * config.cliff_share;
  }

  /** Writes how far the ground is moved at each level in the pile, and its share of bedrock. `cutsM` may be `levelsM`. */
  cut(levelsM: Float64Array, cutsM: Float64Array, bare: Float64Array | undefined): void {
    const { cliff_share } = this.config;
    const { hardCut, softCut, known } = this;
    for (let i = 0; i < levelsM.length; ) {
      const at = this.bedAt(levelsM[i]);
      const bottom = known[at + 1];
      const top = known[at + 2];
      const isHard = known[at + 3] === 1;
      const curve = isHard ? hardCut : softCut;
      const perMetre = 1 / (top - bottom);
      // Neighbours are mostly in the same bed.
      do {
        const u = (levelsM[i] - bottom) * perMetre;
        cutsM[i] = (top - bottom) * curve.at(u);
        if (bare) {
          const up = (u - 1 + cliff_share) / CLIFF_FOOT + 0.5;
          bare[i] = !isHard || up <= 0 ? 0 : up >= 1 ? 1 : smoothstep(up);
        }
        i++;
      } while (i < levelsM.length && levelsM[i] >= bottom && levelsM[i] < top);
    }
  }

  /** Where the bed that holds a level lies in `known`. */
  private bedAt(levelM: number): number {
    const nearest = Math.floor(levelM / this.config.bed_thickness + 0.5);
    const at = this.remembered(nearest);
    return levelM < this.known[at + 1] ? this.remembered(nearest - 1) : at;
  }

  private remembered(bed: number): number {
    const { known } = this;
    const at = 4 * (bed & (REMEMBERED - 1));
    if (known[at] !== bed) {
      const isHard = uniform(mixWide(this.hardness, bed)) < this.config.hard_share;
      known.set([bed, this.bottomOf(bed), this.bottomOf(bed + 1), Number(isHard)], at);
    }
    return at;
  }

  private bottomOf(bed: number): number {
    const { bed_thickness, thickness_variation } = this.config;
    return bed_thickness * (bed + thickness_variation * (uniform(mixWide(this.boundaries, bed)) - 0.5));
  }
}
