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
  private readonly readers: {
    readonly sharesAt: (samples: Samples) => Float64Array | undefined;
    readonly rank: number;
  }[];

  constructor(ground: Ground) {
    const { base, body } = ground;
    this.classes = base?.classes?.filter(({ sea, stroke }: LandClass) => !sea && !stroke) ?? [];
    const shares = new ClassShares(ground, base ? CLASS_BLUR_CELLS * baseCellM(base, body) : 1);
    // A class given by its summits' height is a range, and ranks above any rate.
    const riseOf = (each: LandClass) => each.peak_m ?? each.uplift_mm_yr ?? 0;
    const ranked = this.classes.toSorted((one, other) => riseOf(one) - riseOf(other));
    this.readers = this.classes.map((each) => ({ sharesAt: shares.whereFound([each]), rank: ranked.indexOf(each) }));
  }

  /** For each class that is there. They sum to 1 on land and near it, and are 0 out at sea. */
  sharesOf(samples: Samples, lie: Lie): (Float32Array | undefined)[] {
    const { count, scratch } = samples;
    const all = this.readers.map(({ sharesAt, rank }) => {
      const blurred = sharesAt(samples);
      return blurred && holdsAny(blurred)
        ? { blurred, rank, mask: scratch.array(Float32Array, count).fill(0) }
        : undefined;
    });
    const present = all.filter((each) => each !== undefined).sort((one, other) => one.rank - other.rank);
    shareOut(
      present.map(({ blurred }) => blurred),
      present.map(({ mask }) => mask),
      lie,
    );
    return all.map((each) => each?.mask);
  }
}

type Lie = { readonly positions: Float32Array; readonly patches: Float64Array; readonly grains: Float64Array };

/** Gives each sample to the two classes with most around it. They are listed from the lowest. */
function shareOut(blurs: Float64Array[], masks: Float32Array[], { positions, patches, grains }: Lie): void {
  for (let i = 0; i < positions.length; i++) {
    let first = -1;
    let next = -1;
    let most = 0;
    let second = 0;
    for (let each = 0; each < blurs.length; each++) {
      const share = blurs[each][i];
      if (!(share > second)) continue;
      next = share > most ? first : each;
      second = Math.min(share, most);
      if (share > most) first = each;
      if (share > most) most = share;
    }
    if (first < 0) continue;
    masks[first][i] = 1;
    if (next < 0 || second < UNSEEN * most) continue;
    const crest = Math.sign(first - next) * (0.5 * (patches[i] + 0.5 * grains[i]) - positions[i]);
    const ratio = (second / most) * Math.exp(-LEANING * crest);
    const odds = ratio * ratio * ratio * ratio * ratio * ratio;
    masks[first][i] = 1 / (1 + odds);
    masks[next][i] = odds / (1 + odds);
  }
}

function holdsAny(shares: Float64Array): boolean {
  for (let i = 0; i < shares.length; i++) if (shares[i] > 0) return true;
  return false;
}
