import { CachedField } from './cached-field.ts';
import type { GroundClass } from './fields.ts';
import type { Ground } from './ground.ts';
import { atScale, BLUR_PITCHES, blurred } from './neighbourhood.ts';
import type { Samples } from './samples.ts';

/** Where less than this of the ground around is land, or sea, its classes fade out. */
const LEAST_SHARE = 0.002;

function divide(parts: Float64Array, totals: Float64Array): Float64Array {
  for (let i = 0; i < parts.length; i++)
    parts[i] = Math.max(0, Math.min(1, parts[i] / Math.max(LEAST_SHARE, totals[i])));
  return parts;
}

function flagged(indices: Float32Array, flags: number[]): Float64Array {
  const values = new Float64Array(indices.length);
  for (let i = 0; i < values.length; i++) values[i] = flags[indices[i]] ?? 0;
  return values;
}

/** How much of the ground around each place is of some classes of a painted world. */
export class ClassShares {
  /** Of all the land's classes, and of all the sea's. */
  private readonly totals: ((spacingM: number) => CachedField)[];

  /** `blurM` is a standard deviation. */
  constructor(
    private readonly ground: Ground,
    private readonly blurM: number,
  ) {
    this.totals = [false, true].map((isSea) => this.blurredFlags(({ sea }) => sea === isSea));
  }

  /**
   * Classes of land count against the land alone, and those of the sea against the sea, so a share holds up to the
   * shore. The shares lie in kernel memory within the caller's scope.
   */
  of(chosen: readonly GroundClass[]): (samples: Samples) => Float64Array {
    const sharesAt = this.whereFound(chosen);
    return (samples) => sharesAt(samples) ?? samples.scratch.array(Float64Array, samples.count).fill(0);
  }

  /** As `of`, but it may give nothing for a batch that has none of those classes. */
  whereFound(chosen: readonly GroundClass[]): (samples: Samples) => Float64Array | undefined {
    const [partsAt, totalsAt] = [this.blurredFlags((each) => chosen.includes(each)), this.totals[+chosen[0].sea]];
    const sharesAt = atScale(this.blurM / BLUR_PITCHES, (pitchM) => {
      const divided = (nodes: Samples) => {
        const [parts, totals] = [0, 1].map(() => nodes.scratch.array(Float64Array, nodes.count));
        partsAt(pitchM).read(nodes, parts);
        totalsAt(pitchM).read(nodes, totals);
        return divide(parts, totals);
      };
      return new CachedField(this.ground.body, pitchM, divided);
    });
    return (samples) => {
      if (sharesAt(samples.spacingM).isBlankUnder(samples)) return undefined;
      const shares = samples.scratch.array(Float64Array, samples.count);
      sharesAt(samples.spacingM).read(samples, shares);
      return shares;
    };
  }

  private blurredFlags(isChosen: (each: GroundClass) => boolean) {
    const { body, base } = this.ground;
    const flags = base?.classes?.map((each) => +isChosen(each)) ?? [];
    const flagsOf = (nodes: Samples) => {
      const indices = nodes.scratch.array(Float32Array, nodes.count);
      this.ground.field('class')?.(nodes, indices);
      return flagged(indices, flags);
    };
    return atScale(this.blurM / BLUR_PITCHES, (pitchM) =>
      blurred(body, new CachedField(body, pitchM, flagsOf), pitchM),
    );
  }
}
