/** Cuts and fills the ground to the levels of roads and pads. */

import { lerp } from '../../core/math/curves.ts';
import type { Pair } from '../../formats/projection.ts';
import { type Cover, SOIL } from '../../terrain/cover.ts';
import { Lines } from '../../terrain/features/lines.ts';
import type { Ground } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import { noWater } from '../../terrain/water.ts';
import { firstStations, type Levels } from './levels.ts';
import { Limits, STATIONS_APART } from './limits.ts';
import { PadSite } from './pads.ts';
import type { GradingConfig } from './schema.ts';
import type { Works } from './works.ts';

/** A side slope is given room for this many times its depth, and some more for a hillside, up to a limit. */
const [DEPTHS, LEAST_REACH_M, MOST_REACH_M] = [3, 20, 300];
/** Past this share of its room it steepens to a wall, so that it always meets the ground. */
const WALL_FROM = 0.6;

/** Fill this deep hides what lay there. */
const BURYING_M = 0.5;

/** The distance that a side slope's height follows. */
function runAt(outM: number, roomM: number): number {
  const late = (outM / roomM - WALL_FROM) / (1 - WALL_FROM);
  return late <= 0 ? outM : late < 1 ? outM / (1 - late * late) : Infinity;
}

/** What of a sample's cell a band covers. One narrower than a sample still shows at the nearest. */
const coverOf = (distanceM: number, widthM: number, spacingM: number): number =>
  Math.min(1, widthM / spacingM) *
  Math.max(0, Math.min(1, (Math.max(widthM, spacingM) / 2 - distanceM) / spacingM + 0.5));

export class Earthworks {
  /** With their side slopes, and without. On a world that repeats, each road is here once for each of three turns. */
  private readonly slopes: Lines;
  private readonly surfaces: Lines;
  private readonly pads: { site: PadSite; node: number; roomM: number }[];
  private readonly firsts: number[];

  constructor(
    private readonly works: Works,
    private readonly levels: Levels,
    private readonly config: GradingConfig,
    private readonly beneath: Ground,
  ) {
    const { body, base } = beneath;
    const shifts = base?.periodM ? [0, -base.periodM, base.periodM] : [0];
    const shifted = (points: readonly Pair[], shift: number) => points.map(([x, y]): Pair => [x + shift, y]);
    this.firsts = firstStations(works.roads);
    const lines = shifts.flatMap((shift) =>
      works.roads.map(({ points, widthM }, road) => ({
        points: shifted(points, shift),
        widthM,
        first: this.firsts[road],
      })),
    );
    this.surfaces = new Lines(
      body,
      lines.map(({ points, widthM }) => ({ points, reachM: widthM / 2 })),
    );
    this.slopes = new Lines(
      body,
      lines.map(({ points, widthM, first }) => ({
        points,
        reachM: points.map((_, i) => widthM / 2 + this.roomM(first + i)),
      })),
    );
    this.pads = shifts.flatMap((shift) =>
      works.pads.map((pad, index) => {
        const node = this.firsts[works.roads.length] + index;
        const roomM = this.roomM(node);
        return {
          site: new PadSite(body, { ...pad, rings: pad.rings.map((ring) => shifted(ring, shift)) }, roomM),
          node,
          roomM,
        };
      }),
    );
  }

  private roomM(node: number): number {
    const gentlest = Math.min(this.config.cut_gradient, this.config.fill_gradient);
    return Math.min(MOST_REACH_M, LEAST_REACH_M + (DEPTHS * this.levels.depthsM[node]) / gentlest);
  }

  private forEachPad(samples: Samples, visit: (distancesM: Float64Array, node: number, roomM: number) => void): void {
    const around = samples.body.discAround(samples.window);
    for (const { site, node, roomM } of this.pads) {
      samples.scratch.scoped(() => {
        const distancesM = site.distancesM(samples, around);
        if (distancesM) visit(distancesM, node, roomM);
      });
    }
  }

  /** Raises each sample to the share of it that is road or pad. */
  cover(samples: Samples, shares: Float32Array): void {
    const [{ roads }, { spacingM }] = [this.works, samples];
    const visit = (sample: number, distanceM: number, line: number) => {
      shares[sample] = Math.max(shares[sample], coverOf(distanceM, roads[line % roads.length].widthM, spacingM));
    };
    this.surfaces.forEachNear(samples, visit, spacingM);
    this.forEachPad(samples, (distancesM) => {
      for (let i = 0; i < shares.length; i++)
        if (distancesM[i] < spacingM) shares[i] = Math.max(shares[i], 1 - distancesM[i] / spacingM);
    });
  }

  /** At a distance e from an edge at height z, the ground is held between z − e · fill and z + e · cut. */
  apply(samples: Samples, heights: Float64Array, cover?: Cover): void {
    const [{ heightsM }, { roads }] = [this.levels, this.works];
    const limits = new Limits(samples, this.config);
    this.slopes.forEachNear(samples, (sample, distanceM, line, segment, share) => {
      const station = this.firsts[line % roads.length] + segment;
      const outM = distanceM - roads[line % roads.length].widthM / 2;
      const heightM = lerp(heightsM[station], heightsM[station + 1], share);
      if (Number.isNaN(heightM)) return;
      limits.hold(sample, heightM, runAt(Math.max(0, outM), this.roomM(station)));
      if (outM <= 0) limits.pave(sample, heightM, distanceM, station + STATIONS_APART * line);
    });
    this.forEachPad(samples, (distancesM, node, roomM) => {
      for (let i = 0; i < heights.length && !Number.isNaN(heightsM[node]); i++) {
        if (distancesM[i] < Infinity) limits.hold(i, heightsM[node], runAt(distancesM[i], roomM));
        if (distancesM[i] === 0) limits.pave(i, heightsM[node], -Infinity, -STATIONS_APART);
      }
    });
    const changed = limits.touched.filter(
      (i) => limits.heightAt(i, heights[i]) !== heights[i] && !Number.isNaN(heights[i]),
    );
    for (const sample of this.dryOf(samples, changed)) {
      const builtM = limits.heightAt(sample, heights[sample]);
      if (builtM > heights[sample] || limits.isPaved(sample))
        cover?.lay(SOIL, sample, limits.isPaved(sample) ? 1 : Math.min(1, (builtM - heights[sample]) / BURYING_M));
      heights[sample] = builtM;
    }
  }

  /** Water is left as it is, to be bridged, so nothing dams a river. */
  private dryOf({ body, coordinates, spacingM, scratch }: Samples, chosen: number[]): number[] {
    if (!this.beneath.hasWater || chosen.length === 0) return chosen;
    return scratch.scoped(() => {
      const [x, y] = [coordinates.x, coordinates.y].map((all) => Float64Array.from(chosen, (sample) => all[sample]));
      const part = new Samples(body, { x, y }, spacingM);
      const water = noWater(part);
      this.beneath.evaluate(part, undefined, water);
      return chosen.filter((_, i) => Number.isNaN(water.levelsM[i]) && !(water.channels[i] > 0));
    });
  }
}
