/** Gathers boulders around scattered centres, without changing their number. */

import { isOn } from '../../../core/input/conditions.ts';
import { refuse } from '../../../core/input/errors.ts';
import { group, number, oneOf, type Parsed, when } from '../../../core/input/fields.ts';
import { lerp } from '../../../core/math/curves.ts';
import { mix, mixWide, poisson, stream, uniform } from '../../../core/math/hash.ts';
import { type Body, type Disc, Frame, type Lattice } from '../../../terrain/bodies/body.ts';
import { Footprint } from '../../../terrain/features/footprint.ts';
import { FeatureTable, MAP, X, Y } from '../../../terrain/features/table.ts';
import type { Samples } from '../../../terrain/samples.ts';

export const clustersSchema = group('Boulder clusters', {
  share: number({ default: 0, min: 0, max: 1 }, 'The share of boulders that lie in clusters.'),
  ...when(isOn('share'), {
    spacing: number({ default: 50, above: 0, unit: 'm' }, 'There is one cluster for each square of this side.'),
    radius: number({ default: 5, above: 0, unit: 'm' }, "The standard deviation of a cluster's bell curve."),
    model: oneOf(
      {
        nearest: 'One centre in each square, and only the nearest counts. The radius must be below the spacing.',
        thomas: 'Centres fall at random, and overlapping clusters add. The radius may be twice the spacing.',
      },
      'nearest',
      'How the clusters are laid out.',
    ),
  }),
});

/** A bell ends this many standard deviations out. */
const REACH = 4;
/** A centre's row is its place, then the height of its bell. */
const PEAK = 5;
/** Past this many cells, looking at the centres of an area costs more than it saves. */
const MOST_CELLS = 400;
const RINGS = 24;
const TRIALS = 1024;

/** For points at each distance from a centre of a jittered unit lattice, out to √2: the share that it is nearest to. */
function nearestShares(): number[] {
  const shares = new Array<number>(RINGS + 2).fill(0);
  for (let trial = 0; trial < TRIALS; trial++) {
    const jitter = (cell: number, axis: number) => uniform(mix(mix(trial, cell), axis));
    const [east, north] = [Math.cos(2.4 * trial), Math.sin(2.4 * trial)];
    // Going out from the centre, a neighbour at offset v takes over at |v|² / (2 v · direction).
    let ownUpTo = Infinity;
    for (let cell = 0; cell < 25; cell++) {
      const x = (cell % 5) - 2 + jitter(cell, 0) - jitter(12, 0);
      const y = Math.floor(cell / 5) - 2 + jitter(cell, 1) - jitter(12, 1);
      if (x * east + y * north > 0) ownUpTo = Math.min(ownUpTo, (x * x + y * y) / (2 * (x * east + y * north)));
    }
    for (let ring = 0; ring <= RINGS && (ring * Math.SQRT2) / RINGS < ownUpTo; ring++) shares[ring] += 1 / TRIALS;
  }
  return shares;
}

/** The factor on the density is 1 − share + share G / Ḡ, where G is made of a bell for each centre (Thomas 1949). */
export class Clusters {
  /** The greatest factor anywhere. */
  readonly peak: number;
  private readonly lattice: Lattice;
  private readonly seed: number;
  private readonly shares: number[] | undefined;
  private readonly reachM: number;
  private readonly centres = new FeatureTable(PEAK + 1);
  private last = { cellM2: 0, mean: 0 };

  constructor(
    private readonly config: Parsed<typeof clustersSchema>,
    seed: number,
    private readonly body: Body,
  ) {
    const { share, spacing, radius, model } = config;
    if (model === 'nearest' && radius >= spacing) refuse('radius', `must be below spacing (${spacing}), not ${radius}`);
    if (radius > 2 * spacing) refuse('radius', `must be at most twice spacing (${spacing}), not ${radius}`);
    this.lattice = body.lattice(spacing);
    this.seed = stream(seed, 'boulder clusters');
    this.shares = model === 'nearest' ? nearestShares() : undefined;
    this.reachM = REACH * radius;
    const mean = this.meanIn(this.lattice.largestCellM2);
    // Bells pile up without limit, but almost never past this.
    this.peak = 1 - share + (share * (this.shares ? 1 : mean + 6 * Math.sqrt(mean) + 4)) / mean;
  }

  /** Ḡ, where the lattice's cells have this area. */
  private meanIn(cellM2: number): number {
    const { shares, config } = this;
    if (!shares) return 2 * Math.PI * (config.radius / config.spacing) ** 2 * (1 - Math.exp(-(REACH ** 2) / 2));
    if (cellM2 === this.last.cellM2) return this.last.mean;
    const sigma = config.radius / Math.sqrt(cellM2);
    const step = Math.min(REACH * sigma, Math.SQRT2) / 32;
    let mean = 0;
    for (let index = 0.5; index < 32; index++) {
      const [r, ring] = [index * step, (index * step * RINGS) / Math.SQRT2];
      const own = lerp(shares[Math.floor(ring)], shares[Math.floor(ring) + 1], ring % 1);
      mean += 2 * Math.PI * r * step * own * Math.exp(-0.5 * (r / sigma) ** 2);
    }
    this.last = { cellM2, mean };
    return mean;
  }

  /** The clusters that reach a disc. The next call overwrites the table. */
  private centresNear(disc: Disc): FeatureTable {
    const { lattice, shares, centres } = this;
    const reach = this.reachM * this.body.stretch;
    centres.end = 0;
    lattice.cover({ ...disc, radius: disc.radius + reach }, (face, i, j) => {
      const cell = mixWide(mixWide(mix(this.seed, face), i), j);
      const count = shares ? 1 : poisson(cell, lattice.largestCellM2 / this.config.spacing ** 2);
      for (let index = 0; index < count; index++) {
        const [hash, at] = [mix(cell, index), centres.add()];
        lattice.place(face, i + uniform(mix(hash, 0)), j + uniform(mix(hash, 1)), centres.values, at);
        const areaShare = centres.isNear(at, disc, reach) ? lattice.areaShare(centres.values, at) : 0;
        if (areaShare <= (shares ? 0 : uniform(mix(hash, 2)))) centres.dropLast();
        else centres.values[at + PEAK] = 1 / this.meanIn(areaShare * lattice.largestCellM2);
      }
    });
    return centres;
  }

  private joined(sum: number, peak: number, distanceM: number): number {
    const bell = distanceM < this.reachM ? peak * Math.exp(-0.5 * (distanceM / this.config.radius) ** 2) : 0;
    return this.shares ? Math.max(sum, bell) : sum + bell;
  }

  private factorOf(bells: number): number {
    return Math.min(this.peak, 1 - this.config.share + this.config.share * bells);
  }

  /** Multiplies each sample's value by the factor there. */
  multiply(samples: Samples, values: Float64Array): void {
    const { scratch } = samples;
    const bells = scratch.array(Float64Array, samples.count).fill(0);
    const [footprint, frame] = [new Footprint(samples), new Frame()];
    footprint.forEachPatch(this.config.spacing / 4, (disc) => {
      const centres = this.centresNear(disc);
      for (let at = 0; at < centres.end; at += centres.stride) {
        this.body.setFrame(centres.values[at + X], centres.values[at + Y], frame);
        for (let i = footprint.gather(frame, this.reachM) - 1; i >= 0; i--) {
          const sample = scratch.int32[footprint.indices + i];
          bells[sample] = this.joined(
            bells[sample],
            centres.values[at + PEAK],
            scratch.float64[footprint.distances + i],
          );
        }
      }
    });
    for (let i = 0; i < values.length; i++) values[i] *= this.factorOf(bells[i]);
  }

  mostIn(disc: Disc): number {
    if ((2 * disc.radius) ** 2 > MOST_CELLS * this.config.spacing ** 2) return this.peak;
    const { values, end, stride } = this.centresNear(disc);
    let bells = 0;
    for (let at = 0; at < end; at += stride) {
      const apart = Math.hypot(values[at + MAP] - disc.x, values[at + MAP + 1] - disc.y, values[at + MAP + 2] - disc.z);
      bells = this.joined(bells, values[at + PEAK], Math.max(0, apart - disc.radius) / this.body.stretch);
    }
    return this.factorOf(bells);
  }
}
