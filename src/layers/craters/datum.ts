import { Cache } from '../../core/cache.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { baseCellM } from '../../terrain/base.ts';
import type { Disc } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, MAP } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { keyOf } from './columns.ts';
import type { Cutter, DatumSource } from './cutter.ts';
import type { CraterField } from './field.ts';
import { type Datum, FEW_POINTS, FIT_POINTS, fitPlane, fitSpacingM, type Offset, samplesAround } from './plane-fit.ts';
import type { ApplyConfig } from './schema.ts';

/** Craters fitted together. Each earlier crater is tested against all of them, and their points must fit in a batch. */
const MOST_AT_ONCE = 1600;
/** A little generous: on a lumpy body, a step along the ground may land farther off. */
const SLACK = 1.01;
/** A DEM keeps its relief at any spacing, so a fit whose spacing is over this many of its cells needs more points. */
const SMOOTH_CELLS = 2;
const CENTRE: readonly Offset[] = [[0, 0]];

/**
 * Fits datums to the ground as earlier craters left it (after Martin, Parkes and Dunstan 2014). A larger crater counts
 * with its own datum: without that, a small one inside it would stand on a pedestal of ground that is no longer there.
 * A smaller one counts by its profile alone, so every chain of datums leads to larger craters, and is short.
 *
 * The ground is read at a spacing tied to the crater, so a crater over eight samples wide has one datum at every
 * resolution. For narrower ones it is read as the output shows it: finer detail would cost more than the output does.
 */
export class Datums implements DatumSource {
  /** By the spacing that they were fitted at. */
  private readonly known = new Cache<number, Cache<number, Datum>>();
  /** How far out the points lie, for each metre of diameter. */
  private readonly fitPerDiameter: number;
  private readonly smoothM: number;

  constructor(
    private readonly config: ApplyConfig,
    private readonly field: CraterField,
    private readonly cutter: Cutter,
    private readonly beneath: Ground,
  ) {
    this.fitPerDiameter = config.datum_fit_radii / 2;
    this.smoothM = beneath.base ? SMOOTH_CELLS * baseCellM(beneath.base, beneath.body) : Infinity;
  }

  /** `spacingM` is the output's. */
  of(craters: FeatureTable, at: number, spacingM: number): Datum {
    const readAtM = Math.max(spacingM, this.ownSpacingM(craters, at));
    return this.knownAt(readAtM).get(keyOf(craters, at)) ?? this.fit(craters, [at], readAtM)[0];
  }

  /** Fits many datums for `of` to find, at a fraction of their cost one by one. The table is in the order of cutting. */
  prepare(craters: FeatureTable, spacingM: number, isWanted: (at: number) => boolean): void {
    const groups = new Map<number, number[]>();
    for (let at = 0; at < craters.end; at += craters.stride) {
      const ownM = this.ownSpacingM(craters, at);
      if (this.knownAt(Math.max(spacingM, ownM)).get(keyOf(craters, at)) || !isWanted(at)) continue;
      const key = ownM < spacingM ? 0 : ownM;
      if (!groups.get(key)?.push(at)) groups.set(key, [at]);
    }
    for (const [ownM, rows] of [...groups].sort(([one], [other]) => other - one)) {
      for (let first = 0; first < rows.length; first += MOST_AT_ONCE)
        this.fit(craters, rows.slice(first, first + MOST_AT_ONCE), Math.max(spacingM, ownM));
    }
  }

  private ownSpacingM({ values }: FeatureTable, at: number): number {
    return fitSpacingM(this.fitPerDiameter * values[at + DIAMETER]);
  }

  private knownAt(readAtM: number): Cache<number, Datum> {
    return this.known.remember(readAtM, newCache);
  }

  /** `rows` are in the order of cutting, and are all read at their own spacing or all at the output's. */
  private fit(craters: FeatureTable, rows: number[], spacingM: number): Datum[] {
    const { config, field, fitPerDiameter } = this;
    const { body, scratch } = this.beneath;
    const ownM = this.ownSpacingM(craters, rows[0]);
    const areFew = ownM < spacingM || ownM <= this.smoothM;
    const points = config.datum === 'centre_height' ? CENTRE : areFew ? FEW_POINTS : FIT_POINTS;
    const reachPerDiameter = points === CENTRE ? 0 : SLACK * fitPerDiameter * body.stretch;
    const near = field.widerThan(2 * spacingM, discAround(craters, rows, reachPerDiameter));
    near.retain((other) => field.order(near.values, other, rows[rows.length - 1], craters.values) < 0);
    return scratch.scoped(() => {
      const samples = samplesAround(body, craters, rows, points, fitPerDiameter, spacingM);
      const fits = new Fits(craters, rows, points, reachPerDiameter, samples, this.beneath.evaluate(samples));
      for (const other of near.rowsInOrder(field.order)) this.cutIntoLater(near, other, fits);
      return this.finish(fits, rows.length);
    });
  }

  /** Those that come before a crater are finished first, since it may need its own datum. */
  private cutIntoLater(near: FeatureTable, at: number, fits: Fits): void {
    const { field, cutter } = this;
    const { craters, rows, footprint, heights } = fits;
    const { spacingM } = fits.samples;
    let first = fits.datums.length;
    while (field.order(near.values, at, rows[first], craters.values) >= 0) first++;
    this.finish(fits, first);
    fits.findMet(near, at, field.reachPerDiameter);
    const weight = smoothstep(near.values[at + DIAMETER] / spacingM / 2 - 1);
    for (let side = 0; side < 2; side++)
      if (fits.keepToMet(side)) cutter.cut(near, at, weight, spacingM, footprint, heights, side ? undefined : this);
  }

  /** Fits planes until there are so many. */
  private finish({ craters, rows, points, samples, heights, datums }: Fits, count: number): Datum[] {
    while (datums.length < count) {
      const at = rows[datums.length];
      const radiusM = this.config.datum === 'plane' ? this.fitPerDiameter * craters.values[at + DIAMETER] : Infinity;
      const datum = fitPlane(points, heights, datums.length * points.length, radiusM);
      datums.push(this.knownAt(samples.spacingM).set(keyOf(craters, at), datum));
    }
    return datums;
  }
}

/** Some craters whose datums are being fitted, and the heights at their points. It lives in kernel memory. */
class Fits {
  readonly datums: Datum[] = [];
  readonly footprint: Footprint;
  /** Addresses: as `findFitsMet` has them. Places count from the first crater's. */
  private readonly places: number;
  private readonly diameters: number;
  private readonly met: number;
  private readonly counts: number;

  constructor(
    readonly craters: FeatureTable,
    readonly rows: number[],
    readonly points: readonly Offset[],
    reachPerDiameter: number,
    readonly samples: Samples,
    readonly heights: Float64Array,
  ) {
    const { scratch } = samples;
    this.footprint = new Footprint(samples);
    this.met = scratch.reserve(8 * rows.length);
    this.counts = scratch.reserve(8);
    this.places = scratch.reserve(16 * rows.length);
    this.diameters = scratch.reserve(8 * rows.length);
    const { values } = craters;
    for (let i = 0, to = this.places >> 2; i < rows.length; i++, to++) {
      for (let axis = 0; axis < 3; axis++)
        scratch.float32[to + axis * rows.length] = values[rows[i] + MAP + axis] - values[rows[0] + MAP + axis];
      scratch.float32[to + 3 * rows.length] = reachPerDiameter * values[rows[i] + DIAMETER];
      scratch.float64[(this.diameters >> 3) + i] = values[rows[i] + DIAMETER];
    }
  }

  /** Finds the unfinished ones that a crater may reach. */
  findMet({ values }: FeatureTable, at: number, reachPerDiameter: number): void {
    const { places, diameters, met, counts, rows } = this;
    const own = this.craters.values;
    this.samples.scratch.kernels.findFitsMet({
      x: values[at + MAP] - own[rows[0] + MAP],
      y: values[at + MAP + 1] - own[rows[0] + MAP + 1],
      z: values[at + MAP + 2] - own[rows[0] + MAP + 2],
      diameter: values[at + DIAMETER],
      reach: reachPerDiameter * values[at + DIAMETER],
      xs: places,
      ys: places + 4 * rows.length,
      zs: places + 8 * rows.length,
      reaches: places + 12 * rows.length,
      diameters,
      first: this.datums.length,
      count: this.rows.length,
      met,
      counts,
    });
  }

  /** Keeps the footprint to those found that are narrower than that crater, for side 0, or to the rest. False if none. */
  keepToMet(side: number): boolean {
    const count = this.samples.scratch.int32[(this.counts >> 2) + side];
    this.footprint.keepToRuns(this.met + 4 * this.rows.length * side, count, this.points.length);
    return count > 0;
  }
}

const newCache = () => new Cache<number, Datum>();

/** A disc that holds some craters, each with a reach. */
function discAround({ values }: FeatureTable, rows: number[], reachPerDiameter: number): Disc {
  const [x, y, z] = [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (const at of rows) {
      low = Math.min(low, values[at + MAP + axis]);
      high = Math.max(high, values[at + MAP + axis]);
    }
    return (low + high) / 2;
  });
  let radius = 0;
  for (const at of rows) {
    const squared = (values[at + MAP] - x) ** 2 + (values[at + MAP + 1] - y) ** 2 + (values[at + MAP + 2] - z) ** 2;
    radius = Math.max(radius, Math.sqrt(squared) + reachPerDiameter * values[at + DIAMETER]);
  }
  return { x, y, z, radius };
}
