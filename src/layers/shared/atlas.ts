/**
 * A whole body cut into patches, each small enough for one flat chart: rings of latitude in sectors, and a cap on each
 * pole. A chart's x is east at the middle of its patch, which outside the caps is within 6° of east anywhere on it.
 */

import { clamp, RADIANS_PER_DEGREE, wrap } from '../../core/math/curves.ts';
import type { Points } from '../../core/math/points.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';
import type { Cover } from '../../terrain/cover.ts';
import { applyInPart } from '../../terrain/in-part.ts';
import type { Layer } from '../../terrain/layer.ts';
import { Samples } from '../../terrain/samples.ts';
import { type Charts, chart, type Pattern, type Sheet } from './chart.ts';
import { PatternNoise } from './pattern-noise.ts';

/** What a pattern needs where two patches meet. */
export interface Joins {
  /** How far each sheet reaches past its border. */
  readonly joinM: number;
  /** The most that borders stray from their parallels and meridians, so as not to be ruled lines. */
  readonly meanderM: number;
}

/** The latitudes between rings, short of the caps. No border lies on a round number of degrees. */
const PARALLELS = [11.25, 33.75, 56.25];
/** In each ring, from the south cap. Meridians part least near the equator, so it needs fewer. */
const SECTORS = [1, 32, 32, 32, 16, 32, 32, 32, 1];
/** A cap is this many margins in radius, which leaves room between the joins that run into it. */
const CAP = { margins: 20, leastDegrees: 1.25, mostDegrees: 21.25 };
/** On a small body joins are narrowed, so that only neighbours overlap. */
const MOST_MARGIN_RADII = 1 / 40;
/** On a figure that is no sphere, `move` only nearly undoes a chart, and is corrected this many times. */
const CORRECTIONS = 4;

class Patch {
  private readonly frame = new Frame();

  constructor(
    private readonly body: Body,
    readonly id: number,
    private readonly south: number,
    private readonly north: number,
    private readonly longitude: number,
    /** Infinite for the patch that covers a pole. */
    readonly halfWidth: number,
  ) {
    body.setFrame(longitude, clamp((south + north) / 2, -90, 90), this.frame);
  }

  /** How far inside a place is, in metres on the sphere of the mean radius. */
  depthM(x: number, y: number): number {
    const inRing = Math.min(y - this.south, this.north - y);
    const inSector = (this.halfWidth - Math.abs(wrap(x - this.longitude + 180, 360) - 180)) * cosOf(y);
    return Math.min(inRing, inSector) * this.body.metresPerUnit;
  }

  /** Each patch has its own part of the pattern, so that none repeats another. */
  chart(samples: Samples): Samples {
    const charted = chart(samples, this.frame);
    const { x, y } = charted.coordinates;
    const [middleX, middleY] = this.middle;
    for (let i = 0; i < x.length; i++) {
      x[i] += middleX;
      y[i] += middleY;
    }
    return charted;
  }

  /** Whether a place on its chart lies within it. */
  holds(x: number, y: number): boolean {
    const { body, frame } = this;
    const place = new Float64Array(2);
    let [eastM, northM] = [x - this.middle[0], y - this.middle[1]];
    body.move(frame, eastM, northM, place);
    for (let step = 0; body.stretch > 1 && step < CORRECTIONS; step++) {
      this.body.scratch.scoped(() => {
        const found = this.chart(new Samples(body, { x: place.subarray(0, 1), y: place.subarray(1) }, 0)).coordinates;
        eastM += x - found.x[0];
        northM += y - found.y[0];
      });
      body.move(frame, eastM, northM, place);
    }
    return this.depthM(place[0], place[1]) >= 0;
  }

  private get middle(): [number, number] {
    return [this.frame.x * this.body.metresPerUnit, this.frame.y * this.body.metresPerUnit];
  }
}

/** The cosine of a latitude. Rounding keeps it above 0 even at a pole. */
const cosOf = (degrees: number): number => Math.abs(Math.cos(degrees * RADIANS_PER_DEGREE));

export class Atlas implements Charts {
  private readonly joinM: number;
  /** Farther than this from a border, there is only one sheet. */
  private readonly marginM: number;
  /** The latitudes that bound the rings, from the south. */
  private readonly edges: number[];
  private readonly rings: Patch[][];
  /** Eastward and northward, in metres. */
  private readonly meanders: PatternNoise[];

  constructor(
    private readonly body: Body,
    joins: Joins,
  ) {
    const narrowing = Math.min(1, (MOST_MARGIN_RADII * body.meanRadiusM) / (joins.joinM + joins.meanderM));
    const meanderM = narrowing * joins.meanderM;
    this.joinM = narrowing * joins.joinM;
    this.marginM = this.joinM + meanderM;
    const cap = clamp((CAP.margins * this.marginM) / body.metresPerUnit, CAP.leastDegrees, CAP.mostDegrees);
    const northern = [...PARALLELS, 90 - cap, Infinity];
    const edges = [...northern.map((latitude) => -latitude).reverse(), ...northern];
    this.edges = edges;
    let id = 0;
    this.rings = SECTORS.map((count, ring) =>
      Array.from({ length: count }, (_, sector) => {
        const halfWidth = count > 1 ? 180 / count : Infinity;
        return new Patch(body, id++, edges[ring], edges[ring + 1], (360 * sector) / count, halfWidth);
      }),
    );
    const octaves: [number, number][] = [
      [2 * meanderM, 0.6 * meanderM],
      [0.7 * meanderM, 0.3 * meanderM],
      [0.25 * meanderM, 0.1 * meanderM],
    ];
    this.meanders = ['east', 'north'].map((axis) => new PatternNoise(0, `borders ${axis}`, octaves, 3));
  }

  single(samples: Samples) {
    const patch = this.holding(samples);
    return patch && { charted: patch.chart(samples) };
  }

  apply(pattern: Pattern, samples: Samples, heights: Float64Array, cover: Cover | undefined): void {
    const { scratch } = samples;
    const over = (patches: Patch[]): Layer => ({
      laysMaterial: pattern.laysMaterial,
      apply: (part, ...ground) => pattern.draw(this.sheetsOf(patches, part), part, ...ground),
    });
    const needsChart = pattern.needsChart(samples.spacingM);
    const patch = needsChart && this.holding(samples);
    if (patch || !needsChart) {
      over(patch ? [patch] : []).apply(samples, heights, cover);
      return;
    }
    const weights = scratch.array(Float64Array, samples.count).fill(0);
    for (const { patches, members } of this.groupsOf(samples.coordinates)) {
      for (const i of members) weights[i] = 1;
      scratch.scoped(() => applyInPart(over(patches), weights, samples, heights, cover));
      for (const i of members) weights[i] = 0;
    }
  }

  /** The patch that has a whole batch to itself, if one has. */
  private holding({ window: { minX, minY, maxX, maxY } }: Samples): Patch | undefined {
    const patch = this.patchAt(minX, this.ringAt(minY));
    const corners = [minX, maxX].flatMap((x) => [patch.depthM(x, minY), patch.depthM(x, maxY)]);
    return maxX - minX < 2 * patch.halfWidth && Math.min(...corners) >= this.marginM ? patch : undefined;
  }

  /** The samples, by the patches that reach them. */
  private groupsOf({ x, y }: Points) {
    const groups = new Map<number | string, { patches: Patch[]; members: number[] }>();
    for (let i = 0; i < x.length; i++) {
      const own = this.patchAt(x[i], this.ringAt(y[i]));
      const near = own.depthM(x[i], y[i]) < this.marginM ? this.reaching(x[i], y[i]) : undefined;
      const key = near ? near.map(({ id }) => id).join() : own.id;
      if (!groups.has(key)) groups.set(key, { patches: near ?? [own], members: [] });
      groups.get(key)?.members.push(i);
    }
    return groups.values();
  }

  private reaching(x: number, y: number): Patch[] {
    const own = this.ringAt(y);
    const found = new Set<Patch>();
    for (let ring = Math.max(0, own - 1); ring <= Math.min(own + 1, SECTORS.length - 1); ring++) {
      for (let side = -1; side <= 1; side++) {
        const patch = this.patchAt(x, ring, side);
        if (patch.depthM(x, y) > -this.marginM) found.add(patch);
      }
    }
    return [...found].sort((a, b) => a.id - b.id);
  }

  private ringAt(y: number): number {
    let ring = 0;
    while (y >= this.edges[ring + 1]) ring++;
    return ring;
  }

  /** The patch of a ring that holds a longitude, or the one so many sectors east of that. */
  private patchAt(x: number, ring: number, sectorsEast = 0): Patch {
    return this.rings[ring][wrap(Math.round((x * SECTORS[ring]) / 360) + sectorsEast, SECTORS[ring])];
  }

  private sheetsOf(patches: Patch[], samples: Samples): Sheet[] {
    if (patches.length < 2) return patches.map((patch) => ({ charted: patch.chart(samples) }));
    const { x, y } = samples.coordinates;
    const { metresPerUnit } = this.body;
    const [eastsM, northsM] = this.meanders.map((noise) => noise.over(samples));
    return patches.map((patch) => {
      const depthsM = samples.scratch.array(Float64Array, samples.count);
      for (let i = 0; i < depthsM.length; i++)
        depthsM[i] = patch.depthM(x[i] + eastsM[i] / (metresPerUnit * cosOf(y[i])), y[i] + northsM[i] / metresPerUnit);
      const border = { depthsM, joinM: this.joinM, holds: (east: number, north: number) => patch.holds(east, north) };
      return { charted: patch.chart(samples), border };
    });
  }
}
