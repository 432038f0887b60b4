/** Counts one layer's features by size: all of a size that is rare enough, and a sample of the area for one that is not. */

import type { Window } from '../../core/geometry/grid.ts';
import { mixWide, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, ID, X, Y } from '../../terrain/features/table.ts';
import type { Coverage } from '../output.ts';
import { rounded, stratified } from './sampling.ts';

const BINS_PER_OCTAVE = 2;
/** A range of sizes that is counted over one sample of the area spans this many bins. */
const BINS_PER_TIER = 4;
const PER_PIECE = 1500;
const MOST_PIECES = 64;
/** A crater is plotted with a chance of this over the number at least as wide, so that large ones show too. */
const PLOTTED = 150;
/** Requested cover is summed over this many steps a bin. */
const COVER_STEPS = 4;

const binOf = (diameterM: number): number => Math.floor(BINS_PER_OCTAVE * Math.log2(diameterM));
const edgeOf = (bin: number): number => power(2, bin / BINS_PER_OCTAVE);

export interface Tally {
  /** By bin: how many were seen, how many that stands for and its variance, and the area that those cover. */
  readonly bins: Map<number, { seen: number; count: number; variance: number; coverM2: number }>;
  readonly ages: { diameter_m: number; age_gyr: number; depth_ratio: number }[];
  smallestM: number;
}

export const emptyTally = (): Tally => ({ bins: new Map(), ages: [], smallestM: Infinity });

function binIn({ bins }: Tally, bin: number) {
  const sums = bins.get(bin) ?? { seen: 0, count: 0, variance: 0, coverM2: 0 };
  bins.set(bin, sums);
  return sums;
}

export function addTally(total: Tally, part: Tally): void {
  total.ages.push(...part.ages);
  total.smallestM = Math.min(total.smallestM, part.smallestM);
  for (const [bin, sums] of part.bins) {
    const all = binIn(total, bin);
    for (const key of ['seen', 'count', 'variance', 'coverM2'] as const) all[key] += sums[key];
  }
}

export interface CensusReport {
  /** Those centred in the area, at the grid's spacing. An estimate if `counted` is less. */
  count: number;
  counted: number;
  /** By the layer's size distribution, maps and ejecta; null if it asks for none, or cannot say. */
  requested_count: number | null;
  /** Each row is for the features at least `diameter_m` wide. Cover is a share of the ground, with overlaps counted twice. */
  sizes: {
    diameter_m: number;
    counted: number;
    per_m2: number;
    standard_error_per_m2: number;
    requested_per_m2: number | null;
    cover: number;
    /** For boulders. */
    requested_cover: number | null;
  }[];
  /** A sample of the craters. */
  depths?: Tally['ages'];
}

export class Census {
  /** The work, in parts that can be done apart. */
  readonly parts: (() => Tally)[] = [];
  private readonly floorM: number;
  private readonly requested = new Map<number, number>();

  constructor(
    readonly source: FeatureSource,
    private readonly coverage: Coverage,
  ) {
    this.floorM = source.fade?.cutoffM(coverage.spacingM) ?? 0;
    let expected = source.expectedCount(coverage.window, coverage.spacingM);
    for (let lowM = this.floorM; lowM < Infinity; ) {
      const highM = expected > PER_PIECE * MOST_PIECES ? this.tierEndM(lowM) : Infinity;
      this.addTier(lowM, highM, expected);
      lowM = highM;
      expected = highM < Infinity ? this.requestedAbove(highM) : 0;
    }
  }

  private requestedAbove(diameterM: number): number {
    const count = this.requested.get(diameterM) ?? this.source.requestedAbove?.(this.coverage.window, diameterM) ?? 0;
    this.requested.set(diameterM, count);
    return count;
  }

  /** Where, above a diameter, features have become rare enough to be counted over more ground. */
  private tierEndM(lowM: number): number {
    const all = this.requestedAbove(lowM);
    if (all <= PER_PIECE || !this.source.widerThan) return Infinity;
    let bin = binOf(Math.max(lowM, 1e-6)) + BINS_PER_TIER;
    while (this.requestedAbove(edgeOf(bin)) > all / 4) bin++;
    return edgeOf(bin);
  }

  private addTier(lowM: number, highM: number, expected: number): void {
    const { minX, minY, maxX, maxY } = this.coverage.window;
    const pieces = Math.max(1, Math.ceil(expected / PER_PIECE));
    const columns = Math.min(pieces, Math.ceil(Math.sqrt((pieces * (maxX - minX)) / (maxY - minY))));
    const rows = Math.ceil(pieces / columns);
    const { indices, weight } = stratified(columns * rows, MOST_PIECES);
    const [width, height] = [(maxX - minX) / columns, (maxY - minY) / rows];
    const placed = expected - this.requestedAbove(lowM);
    for (const index of indices) {
      const [x, y] = [minX + (index % columns) * width, minY + Math.floor(index / columns) * height];
      const piece = { minX: x, minY: y, maxX: x + width, maxY: y + height };
      this.parts.push(() => this.count(piece, lowM, highM, weight, placed));
    }
  }

  /** `placed` is how many of the tier's features are given, and not requested. */
  private count(piece: Window, lowM: number, highM: number, weight: number, placed: number): Tally {
    const { source } = this;
    const { ground, spacingM } = this.coverage;
    const { period } = ground.body;
    const disc = ground.body.discAround(piece);
    const table = source.widerThan?.(lowM * (1 - 1e-12), disc, 0) ?? source.near(disc, spacingM);
    const { values } = table;
    const tally = emptyTally();
    for (let at = 0; at < table.end; at += table.stride) {
      const [east, y, diameterM] = [values[at + X] - piece.minX, values[at + Y], values[at + DIAMETER]];
      const across = Number.isFinite(period) ? east - period * Math.floor(east / period) : east;
      if (across < 0 || across >= piece.maxX - piece.minX || y < piece.minY || y >= piece.maxY) continue;
      if (diameterM <= this.floorM || diameterM < lowM || diameterM >= highM) continue;
      const sums = binIn(tally, binOf(diameterM));
      sums.seen++;
      sums.count += weight;
      sums.variance += weight * weight;
      sums.coverM2 += weight * (Math.PI / 4) * diameterM ** 2;
      tally.smallestM = Math.min(tally.smallestM, diameterM);
      if (source.kind !== 'craters') continue;
      const asWide = placed + this.requestedAbove(edgeOf(binOf(diameterM)));
      if (uniform(mixWide(0, values[at + ID])) * asWide > PLOTTED * weight) continue;
      const { age_gyr, depth_ratio } = source.record(table, at) as Record<string, number>;
      tally.ages.push({ diameter_m: rounded(diameterM), age_gyr: rounded(age_gyr), depth_ratio: rounded(depth_ratio) });
    }
    return tally;
  }

  /** The area that the requested features between two diameters cover. */
  private requestedCoverM2(lowM: number, highM: number): number {
    const edges = Array.from({ length: COVER_STEPS + 1 }, (_, step) => lowM * power(highM / lowM, step / COVER_STEPS));
    const counts = edges.map((edge) => this.requestedAbove(edge));
    return counts
      .slice(1)
      .reduce((sum, count, i) => sum + (Math.PI / 4) * edges[i] * edges[i + 1] * (counts[i] - count), 0);
  }

  report(tally: Tally): CensusReport {
    const { ground, window } = this.coverage;
    const areaM2 = ground.body.areaM2(window);
    const requested = this.requestedAbove(this.floorM);
    const hasCover = requested > 0 && this.source.kind === 'boulders';
    const above = { seen: 0, count: 0, variance: 0, coverM2: 0, requestedM2: 0 };
    const sizes: CensusReport['sizes'] = [];
    // The curves run on to the largest size that is asked for often enough to matter.
    let top = Math.max(...tally.bins.keys());
    while (Number.isFinite(top) && this.requestedAbove(edgeOf(top + 1)) > 0.01) top++;
    for (let bin = top; bin >= binOf(tally.smallestM); bin--) {
      const diameterM = Math.max(edgeOf(bin), tally.smallestM);
      const sums = binIn(tally, bin);
      for (const key of ['seen', 'count', 'variance', 'coverM2'] as const) above[key] += sums[key];
      if (hasCover) above.requestedM2 += this.requestedCoverM2(diameterM, edgeOf(bin + 1));
      sizes.unshift({
        diameter_m: rounded(diameterM),
        counted: above.seen,
        per_m2: rounded(above.count / areaM2),
        standard_error_per_m2: rounded(Math.sqrt(above.variance) / areaM2),
        requested_per_m2: requested > 0 ? rounded(this.requestedAbove(diameterM) / areaM2) : null,
        cover: rounded(above.coverM2 / areaM2),
        requested_cover: hasCover ? rounded(above.requestedM2 / areaM2) : null,
      });
    }
    return {
      count: Math.round(above.count),
      counted: above.seen,
      requested_count: requested > 0 ? rounded(requested) : null,
      sizes,
      depths: this.source.kind === 'craters' ? tally.ages : undefined,
    };
  }
}
