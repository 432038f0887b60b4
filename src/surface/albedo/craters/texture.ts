import { smoothstep } from '../../../core/math/curves.ts';
import { mix, mixWide, stream } from '../../../core/math/hash.ts';
import type { Stamp } from '../stamp.ts';
import type { TextureConfig } from './schema.ts';

/** The filaments and lobes of a crater's bright material. */
export class Texture {
  private readonly start: number;

  constructor(readonly config: TextureConfig) {
    this.start = stream(config.seed, 'crater albedo texture');
  }

  /** Writes the share of brightness that streaks leave at each gathered sample. */
  streaks(craterId: number, stamp: Stamp, radiiPerDistance: number, out: Float64Array): void {
    const { streaks, streak_width_degrees, streak_length_radii } = this.config;
    if (streaks === 0) {
      out.fill(1, 0, stamp.count);
      return;
    }
    const hash = mixWide(this.start, craterId);
    const noise = stamp.ringNoise(hash, streak_width_degrees, 3, radiiPerDistance / streak_length_radii);
    for (let i = 0; i < stamp.count; i++) out[i] = 1 - streaks * (1 - smoothstep(0.5 + 1.5 * noise[i]));
  }

  /** Ring noise for the ejecta's reach, if it has lobes. */
  lobes(craterId: number, stamp: Stamp): Float32Array | undefined {
    const { lobes, lobe_count } = this.config;
    return lobes > 0 ? stamp.ringNoise(mix(mixWide(this.start, craterId), 0), 360 / lobe_count, 2) : undefined;
  }
}
