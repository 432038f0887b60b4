/** A painted world's classes, with borders that follow the land and not the brush. */
import { baseCellM } from '../../terrain/base.ts';
import { ClassShares } from '../../terrain/class-shares.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { CLASS_BLUR_CELLS, type LandClass } from './climate.ts';

/** How much a crest favours the highest class over the lowest, as a power of e on their blurred shares. */
const LEANING = 1.5;
/** A class with less than this of the first one's share never shows. */
const UNSEEN = 0.03;

/** Where two meet, the one that rises faster keeps the spurs, and the other runs up the valleys. */
export class ClassMasks {
  /** The classes of the land. */
  readonly classes: readonly LandClass[];
  private readonly readers: { readonly sharesAt: (samples: Samples) => Float64Array; readonly rank: number }[];

  constructor(ground: Ground) {
    const { base, body } = ground;
    this.classes = base?.classes?.filter(({ sea, stroke }: LandClass) => !sea && !stroke) ?? [];
    const shares = new ClassShares(ground, base ? CLASS_BLUR_CELLS * baseCellM(base, body) : 1);
    // A class given by its summits' height is a range, and ranks above any rate.
    const riseOf = (each: LandClass) => each.peak_m ?? each.uplift_mm_yr ?? 0;
    const ranked = this.classes.toSorted((one, other) => riseOf(one) - riseOf(other));
    this.readers = this.classes.map((each) => ({ sharesAt: shares.of([each]), rank: ranked.indexOf(each) }));
  }

  /** For each class. They sum to 1 on land and near it, and are 0 out at sea. */
  sharesOf(
    samples: Samples,
    { positions, patches, grains }: Record<'positions' | 'patches' | 'grains', ArrayLike<number>>,
  ): Float32Array[] {
    const { count, scratch } = samples;
    const masks = this.readers.map(() => scratch.array(Float32Array, count).fill(0));
    const present = this.readers
      .map(({ sharesAt, rank }, index) => ({ blurred: sharesAt(samples), rank, mask: masks[index] }))
      .filter(({ blurred }) => holdsAny(blurred))
      .sort((one, other) => one.rank - other.rank);
    const blurs = present.map(({ blurred }) => blurred);
    for (let i = 0; i < count; i++) {
      let first = -1;
      let next = -1;
      for (let each = 0; each < blurs.length; each++) {
        if (!(blurs[each][i] > (next < 0 ? 0 : blurs[next][i]))) continue;
        const isBest = first < 0 || blurs[each][i] > blurs[first][i];
        next = isBest ? first : each;
        if (isBest) first = each;
      }
      if (first < 0) continue;
      present[first].mask[i] = 1;
      if (next < 0 || blurs[next][i] < UNSEEN * blurs[first][i]) continue;
      const crest = Math.sign(first - next) * (0.5 * (patches[i] + 0.5 * grains[i]) - positions[i]);
      const ratio = (blurs[next][i] / blurs[first][i]) * Math.exp(-LEANING * crest);
      const odds = ratio * ratio * ratio * ratio * ratio * ratio;
      present[first].mask[i] = 1 / (1 + odds);
      present[next].mask[i] = odds / (1 + odds);
    }
    return masks;
  }
}

function holdsAny(shares: Float64Array): boolean {
  for (let i = 0; i < shares.length; i++) if (shares[i] > 0) return true;
  return false;
}
