import type { KernelMemory } from '../../core/kernels/memory.ts';
import { INTERVALS } from './diffusion.ts';
import type { Profile } from './profiles.ts';

/** Takes the terms that sum to a crater's profile: one in pieces at most, and two from tables. Each back end has its own. */
export interface Terms {
  /** The profile as it is now selected. */
  pieces(profile: Profile, weight: number): void;
  /** A blend of two tables of nodes, each from the centre to the reach. */
  tables(younger: Float32Array, older: Float32Array, share: number, heightM: number, reachM: number): void;
}

/** Adds terms to `out` at distances in metres. Both arrays are addresses in kernel memory. */
export class Sum implements Terms {
  constructor(
    private readonly scratch: KernelMemory,
    private readonly distances: number,
    private readonly count: number,
    private readonly out: number,
  ) {}

  pieces(profile: Profile, weight: number): void {
    profile.add(weight, this.distances, this.count, this.out);
  }

  tables(younger: Float32Array, older: Float32Array, share: number, heightM: number, reachM: number): void {
    const { scratch } = this;
    const { top } = scratch;
    const first = scratch.reserve(2 * younger.byteLength);
    const second = first + younger.byteLength;
    if (this.count > 1) {
      scratch.float32.set(younger, first / 4);
      scratch.float32.set(older, second / 4);
    } else {
      // A lone point reads only the nodes around it.
      const near = Math.floor(Math.min(1, scratch.float64[this.distances / 8] / reachM) * INTERVALS);
      for (let node = Math.max(0, near - 2); node < Math.min(younger.length, near + 4); node++) {
        scratch.float32[first / 4 + node] = younger[node];
        scratch.float32[second / 4 + node] = older[node];
      }
    }
    scratch.kernels.addTables({
      first,
      second,
      share,
      intervals: INTERVALS,
      weight: heightM,
      reach: reachM,
      distances: this.distances,
      count: this.count,
      out: this.out,
    });
    scratch.top = top;
  }
}
