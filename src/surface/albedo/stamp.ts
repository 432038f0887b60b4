import { clamp, RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import { Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import type { Samples } from '../../terrain/samples.ts';

/** The samples of a batch that lie under one round mark at a time. Its arrays hold `count` of them. */
export class Stamp {
  readonly footprint: Footprint;
  readonly frame = new Frame();
  count = 0;
  readonly distances: Float64Array;
  readonly easts: Float64Array;
  readonly norths: Float64Array;
  /** Each sample's place in the batch. */
  readonly indices: Int32Array;
  /** For the caller's use. */
  readonly values: Float64Array;
  private readonly noise: Float32Array;

  constructor(readonly samples: Samples) {
    const { scratch } = samples;
    const footprint = new Footprint(samples);
    const view = (first: number) => scratch.float64.subarray(first, first + samples.count);
    this.footprint = footprint;
    this.distances = view(footprint.distances);
    this.easts = view(footprint.easts);
    this.norths = view(footprint.norths);
    this.values = view(footprint.values);
    this.indices = scratch.int32.subarray(footprint.indices, footprint.indices + samples.count);
    this.noise = scratch.array(Float32Array, samples.count);
  }

  /** Gathers the samples within reach of a point, and perhaps a few just beyond. False if there are none. */
  gather(x: number, y: number, reachM: number): boolean {
    this.samples.body.setFrame(x, y, this.frame);
    this.count = this.footprint.gather(this.frame, reachM);
    return this.count > 0;
  }

  /** Drops the samples that are at least this far away and have no value. */
  keepMarked(distance: number): void {
    const { distances, easts, norths, indices, values, count } = this;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      if (distances[i] >= distance && values[i] === 0) continue;
      distances[kept] = distances[i];
      easts[kept] = easts[i];
      norths[kept] = norths[i];
      indices[kept] = indices[i];
      values[kept++] = values[i];
    }
    this.count = kept;
  }

  /**
   * Noise in [−1, 1] for each sample, with features about `widthDegrees` wide around the centre, and `outward` of them
   * to each unit of `distances`. The next call overwrites it.
   */
  ringNoise(hash: number, widthDegrees: number, octaves: number, outward = 0): Float32Array {
    const { distances, easts, noise } = this;
    const ring = 1 / (widthDegrees * RADIANS_PER_DEGREE);
    const stride = easts.byteOffset - distances.byteOffset;
    this.samples.scratch.kernels.ringNoise({
      seed: hash,
      octaves,
      ring,
      outward,
      gathered: distances,
      stride,
      count: this.count,
      out: noise,
    });
    return noise;
  }
}

/** What is left of a radius where ring noise pulls a ragged edge in. */
export const raggedShare = (raggedness: number, noise: number): number => 1 - raggedness * clamp(0.5 - noise, 0, 1);

/** 1 inside, falling to 0 at t = 1 over the last `feather` of the way. */
export const softEdge = (t: number, feather: number): number => smoothstep((1 - t) / feather);
