/** Beds of rock that crop out on a painted world's slopes. */
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { Beds } from '../../layers/strata/beds.ts';
import { BEDROCK, type Cover } from '../../terrain/cover.ts';
import type { Samples } from '../../terrain/samples.ts';

const BEDS = {
  bed_thickness: 7,
  thickness_variation: 0.8,
  sharpness: 6,
  soft_sharpness: 1.6,
  hard_share: 0.6,
  cliff_share: 0.3,
  // A bench so keeps some of the ground's own roughness.
  strength: 0.85,
};
/** Beds give way to their mean from this spacing to twice it, where a slope has few samples to each. */
const FADING_M = 3;

export class Ledges {
  private readonly beds: Beds;

  constructor(seed: number) {
    this.beds = new Beds({ ...BEDS, seed });
  }

  /** Cuts them into the chosen samples, each by its share, and keeps the ground's mean height. */
  cut(
    { scratch, count, spacingM }: Samples,
    chosen: Int32Array,
    shares: Float64Array,
    heights: Float64Array,
    cover?: Cover,
  ): void {
    const { meanCutM, meanBare } = this.beds;
    const weight = smoothstep(2 - spacingM / FADING_M);
    const [cutsM, bare] = [0, 1].map(() => scratch.array(Float64Array, chosen.length));
    for (let at = 0; at < chosen.length; at++) cutsM[at] = heights[chosen[at]];
    this.beds.cut(cutsM, cutsM, bare);
    const cliffs = scratch.array(Float64Array, count).fill(0);
    for (let at = 0; at < chosen.length; at++) {
      const i = chosen[at];
      heights[i] += weight * shares[i] * (cutsM[at] - meanCutM);
      cliffs[i] = shares[i] * lerp(meanBare, bare[at], weight);
    }
    cover?.layAll(BEDROCK, cliffs);
  }
}
