import { Cache } from '../../core/cache.ts';
import { smoothstep } from '../../core/math/curves.ts';
import type { Disc } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, MAP } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { keyOf } from './columns.ts';
import type { Cutter, DatumSource } from './cutter.ts';
import type { CraterField } from './field.ts';
import { type Datum, FIT_POINTS, fitPlane, fitSpacingM, type Offset, samplesAround } from './plane-fit.ts';
import type { ApplyConfig } from './schema.ts';

/** Craters fitted together. Each earlier crater is tested against all of them, and their points must fit in a batch. */
const MOST_AT_ONCE = 4096;
/** A little generous: on a lumpy body, a step along the ground may land farther off. */
const SLACK = 1.01;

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
  private readonly points: readonly Offset[];
  /** How far out the points lie, for each metre of diameter. */
  private readonly fitPerDiameter: number;

  constructor(
    private readonly config: ApplyConfig,
    private readonly field: CraterField,
    private readonly cutter: Cutter,
    private readonly beneath: Ground,
  ) {
    this.points = config.datum === 'centre_height' ? [[0, 0]] : FIT_POINTS;
    this.fitPerDiameter = config.datum_fit_radii / 2;
  }

  /** `spacingM` is the output's. */
  of(craters: FeatureTable, at: number, spacingM: number): Datum {
    const readAtM = this.readAtM(craters, at, spacingM);
    return this.knownAt(readAtM).get(keyOf(craters, at)) ?? this.fit(craters, [at], readAtM)[0];
  }

  /** Fits many datums for `of` to find, at a fraction of their cost one by one. The table is in the order of cutting. */
  prepare(craters: FeatureTable, spacingM: number, isWanted: (at: number) => boolean): void {
    const groups = new Map<number, number[]>();
    for (let at = 0; at < craters.end; at += craters.stride) {
      const readAtM = this.readAtM(craters, at, spacingM);
      if (!isWanted(at) || this.knownAt(readAtM).get(keyOf(craters, at))) continue;
      if (!groups.get(readAtM)?.push(at)) groups.set(readAtM, [at]);
    }
    for (const [readAtM, rows] of [...groups].sort(([one], [other]) => other - one)) {
      for (let first = 0; first < rows.length; first += MOST_AT_ONCE)
        this.fit(craters, rows.slice(first, first + MOST_AT_ONCE), readAtM);
    }
  }

  private readAtM({ values }: FeatureTable, at: number, spacingM: number): number {
    return Math.max(spacingM, fitSpacingM(this.fitPerDiameter * values[at + DIAMETER]));
  }

  private knownAt(readAtM: number): Cache<number, Datum> {
    return this.known.remember(readAtM, newCache);
  }

  /** Cuts each crater nearby, in order, into the points of those that come after it. */
  private fit(craters: FeatureTable, rows: number[], spacingM: number): Datum[] {
    const { field, cutter, points, fitPerDiameter } = this;
    const { body, scratch } = this.beneath;
    const { values } = craters;
    const reachPerDiameter = points.length > 1 ? SLACK * fitPerDiameter * body.stretch : 0;
    const near = field.widerThan(2 * spacingM, discAround(craters, rows, reachPerDiameter));
    near.retain((other) => field.order(near.values, other, rows[rows.length - 1], values) < 0);
    const datums: Datum[] = [];
    scratch.scoped(() => {
      const samples = samplesAround(body, craters, rows, points, fitPerDiameter, spacingM);
      const heights = this.beneath.evaluate(samples);
      const fitNext = () => {
        const at = rows[datums.length];
        const radiusM = this.config.datum === 'plane' ? fitPerDiameter * values[at + DIAMETER] : Infinity;
        const datum = fitPlane(points, heights, datums.length * points.length, radiusM);
        datums.push(this.knownAt(spacingM).set(keyOf(craters, at), datum));
      };
      const count = rows.length;
      const [xs, ys, zs, diameters] = [MAP, MAP + 1, MAP + 2, DIAMETER].map((column) => {
        const address = scratch.reserve(8 * count);
        for (let i = 0; i < count; i++) scratch.float64[(address >> 3) + i] = values[rows[i] + column];
        return address;
      });
      const [met, counts] = [scratch.reserve(8 * count), scratch.reserve(8)];
      const footprint = new Footprint(samples);
      for (const other of near.rowsInOrder(field.order)) {
        while (field.order(near.values, other, rows[datums.length], values) >= 0) fitNext();
        const diameter = near.values[other + DIAMETER];
        scratch.kernels.findFitsMet({
          x: near.values[other + MAP],
          y: near.values[other + MAP + 1],
          z: near.values[other + MAP + 2],
          diameter,
          reach: field.reachPerDiameter * diameter,
          xs,
          ys,
          zs,
          diameters,
          reachPerDiameter,
          first: datums.length,
          count,
          met,
          counts,
        });
        const weight = smoothstep(diameter / spacingM / 2 - 1);
        for (let side = 0; side < 2; side++) {
          const runs = scratch.int32[(counts >> 2) + side];
          if (runs === 0) continue;
          footprint.keepToRuns(met + 4 * count * side, runs, points.length);
          cutter.cut(near, other, weight, spacingM, footprint, heights, side === 0 ? this : undefined);
        }
      }
      while (datums.length < count) fitNext();
    });
    return datums;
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
