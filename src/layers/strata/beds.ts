import { lerp, smoothstep } from '../../core/math/curves.ts';
import { mixWide, stream, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { UnitCurve } from '../../core/math/unit-curve.ts';
import type { StrataConfig } from './schema.ts';

/** The share of a bed over which its soil gives way to the cliff's bedrock. */
const CLIFF_FOOT = 0.05;

/** A share u of the way up a bed of thickness T, the ground is moved by strength · T (u^sharpness − u). */
export class Beds {
  /** Over many beds: how far the ground is moved, and its share of bedrock. */
  readonly meanCutM: number;
  readonly meanBare: number;
  private readonly boundaries: number;
  private readonly hardness: number;
  private readonly hardCut: UnitCurve;
  private readonly softCut: UnitCurve;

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
    const { bed_thickness, hard_share, cliff_share } = this.config;
    const { hardCut, softCut } = this;
    let [bottom, top, perMetre, isHard] = [0, 0, 0, false];
    for (let i = 0; i < levelsM.length; i++) {
      const level = levelsM[i];
      // Neighbours are mostly in the same bed.
      if (!(level >= bottom && level < top)) {
        const nearest = Math.round(level / bed_thickness);
        const bed = level < this.bottomOf(nearest) ? nearest - 1 : nearest;
        bottom = this.bottomOf(bed);
        top = this.bottomOf(bed + 1);
        perMetre = 1 / (top - bottom);
        isHard = uniform(mixWide(this.hardness, bed)) < hard_share;
      }
      const u = (level - bottom) * perMetre;
      cutsM[i] = (top - bottom) * (isHard ? hardCut : softCut).at(u);
      if (bare) bare[i] = isHard ? smoothstep((u - 1 + cliff_share) / CLIFF_FOOT + 0.5) : 0;
    }
  }

  private bottomOf(bed: number): number {
    const { bed_thickness, thickness_variation } = this.config;
    return bed_thickness * (bed + thickness_variation * (uniform(mixWide(this.boundaries, bed)) - 0.5));
  }
}
