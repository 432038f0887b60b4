/** Finds which manual craters the base already shows, so that none is dug a second time. */

import { Cache } from '../../core/cache.ts';
import { windowOf } from '../../core/geometry/grid.ts';
import { clamp, powerOfTwoBelow, smoothstep } from '../../core/math/curves.ts';
import { type Base, baseCellM } from '../../terrain/base.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Catalogue } from '../../terrain/features/catalogue.ts';
import { DIAMETER, FeatureTable } from '../../terrain/features/table.ts';
import { Ground } from '../../terrain/ground.ts';
import { keyOf, largestThenById, STRIDE } from './columns.ts';
import type { Morphometry } from './morphometry.ts';
import { type Offset, samplesAround } from './plane-fit.ts';
import type { Dimensions } from './relief.ts';

/** What the base holds at a crater's place and size. All are NaN where it has no data. */
interface Bowl extends Dimensions {
  /** Depth over the standard deviation of the rim's height, which is large in a valley or on a saddle. */
  readonly roundness: number;
  /** How much the ground goes on rising beyond the rim, over the depth, less what blur explains. Large in a wider hollow. */
  readonly riseBeyond: number;
}

/** The base is read with at least this many samples across the crater. */
const SAMPLES_ACROSS = 32;
const AZIMUTHS = 16;
/** The floor twice, since a peak may stand on it; the rim; and the ground beyond. */
const RING_RADII = [0.1, 0.35, 1, 1.5, 2];
const POINTS = RING_RADII.flatMap((radii) =>
  Array.from({ length: AZIMUTHS }, (_, step): Offset => {
    const azimuth = (2 * Math.PI * step) / AZIMUTHS;
    return [radii * Math.cos(azimuth), radii * Math.sin(azimuth)];
  }),
);
/** In cells across: a DEM holds nothing of a crater below the first, and all of it from the last. */
const [FAINT_CELLS, BLURRED_CELLS, WHOLE_CELLS] = [1, 5, 10];
/** How many of a catalogue's widest craters tell whether it was mapped from this ground. */
const WITNESSES = 32;

/** Fewer than 1 in 50 chance places on real lunar, Martian and mountain DEMs pass this. */
const isClear = ({ freshness, roundness, riseBeyond }: Bowl): boolean =>
  freshness > 0.03 && roundness > Math.max(3.5, 0.5 / freshness) && riseBeyond < 0.5;
/** Worn and battered craters pass this, and so do some chance places. */
const isLikely = ({ freshness, roundness, riseBeyond }: Bowl): boolean =>
  freshness > 0.03 && roundness > 1.5 && riseBeyond < 1;

const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The mean of each opposite pair on a ring, in which any tilt of the ground cancels. A lone point stands for its pair. */
function pairsOn(ring: Float64Array): number[] {
  const pairs = Array.from({ length: AZIMUTHS / 2 }, (_, step) =>
    meanOf([ring[step], ring[step + AZIMUTHS / 2]].filter(Number.isFinite)),
  );
  return pairs.filter(Number.isFinite);
}

export class CratersInBase {
  private readonly ground: Ground;
  private readonly cellM: number;
  private readonly bowls = new Cache<number, Bowl>();
  private wasMappedHere: boolean | undefined;

  constructor(
    body: Body,
    private readonly base: Base,
    private readonly manual: Catalogue,
    private readonly morphometry: Morphometry,
  ) {
    this.ground = new Ground(body, base);
    this.cellM = baseCellM(base, body);
  }

  /** The share of a crater, whose floor the model puts at this depth, that is still to be dug. */
  missingShare(craters: FeatureTable, at: number, floorDepthM: () => number): number {
    const diameterM = craters.values[at + DIAMETER];
    if (diameterM <= FAINT_CELLS * this.cellM) return 1;
    const bowl = this.bowlAt(craters, at);
    const blurred = this.blurOf(diameterM);
    if (Number.isNaN(bowl.freshness)) return this.isMappedHere() ? blurred : 1;
    if (!this.shows(bowl)) return 1;
    return blurred * clamp(1 - bowl.floorDepthM / floorDepthM() || 0, 0, 1);
  }

  /** The base's own crater, where it holds all of one. */
  wholeBowlAt(craters: FeatureTable, at: number): Bowl | undefined {
    if (craters.values[at + DIAMETER] < WHOLE_CELLS * this.cellM) return undefined;
    const bowl = this.bowlAt(craters, at);
    return this.shows(bowl) ? bowl : undefined;
  }

  /** From 1 for a crater that the cells blur to 0 for one that they hold whole. */
  private blurOf(diameterM: number): number {
    return 1 - smoothstep((diameterM / this.cellM - BLURRED_CELLS) / (WHOLE_CELLS - BLURRED_CELLS));
  }

  private shows(bowl: Bowl): boolean {
    return isClear(bowl) || (isLikely(bowl) && this.isMappedHere());
  }

  /** A catalogue whose widest craters are plainly there gets the benefit of the doubt for the rest. */
  private isMappedHere(): boolean {
    if (this.wasMappedHere !== undefined) return this.wasMappedHere;
    const found = new FeatureTable(STRIDE);
    const disc = this.ground.body.discAround(windowOf(this.base.grid));
    this.manual.search({ disc, aboveM: FAINT_CELLS * this.cellM, reachPerDiameter: 0 }, found);
    const widest = found.rowsInOrder(largestThenById).slice(0, WITNESSES);
    const bowls = widest.map((at) => this.bowlAt(found, at)).filter(({ freshness }) => !Number.isNaN(freshness));
    this.wasMappedHere = bowls.filter(isClear).length > bowls.length / 4;
    return this.wasMappedHere;
  }

  private bowlAt(craters: FeatureTable, at: number): Bowl {
    const key = keyOf(craters, at);
    return (
      this.bowls.get(key) ??
      this.bowls.set(
        key,
        this.ground.scratch.scoped(() => this.measure(craters, at)),
      )
    );
  }

  private measure(craters: FeatureTable, at: number): Bowl {
    const diameterM = craters.values[at + DIAMETER];
    const spacingM = powerOfTwoBelow(diameterM / SAMPLES_ACROSS);
    const heights = this.ground.evaluate(samplesAround(this.ground.body, craters, [at], POINTS, 0.5, spacingM));
    const rings = RING_RADII.map((_, ring) => pairsOn(heights.subarray(ring * AZIMUTHS, (ring + 1) * AZIMUTHS)));
    const [centre, floorEdge, rim, ...beyond] = rings.map(meanOf);
    const [near = rim, far = near] = beyond.filter(Number.isFinite);
    const floor = Math.min(centre, floorEdge);
    // What a paraboloid through the two outer rings rises within one radius is no part of the crater.
    const bendM = Math.max(0, (far - near) / (RING_RADII[4] ** 2 - RING_RADII[3] ** 2));
    const depthM = rim - floor - bendM;
    return {
      floorDepthM: far - floor,
      rimHeightM: Math.max(0, rim - far),
      depthRatio: depthM / diameterM,
      freshness: depthM / this.morphometry.depthM(diameterM),
      roundness: depthM / Math.sqrt(meanOf(rings[2].map((height) => (height - rim) ** 2))),
      riseBeyond: (far - rim) / (rim - floor) - this.blurOf(diameterM),
    };
  }
}
