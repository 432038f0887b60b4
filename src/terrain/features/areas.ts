import { wrap } from '../../core/math/curves.ts';
import type { Pair } from '../../formats/projection.ts';
import type { Body } from '../bodies/body.ts';
import type { Samples } from '../samples.ts';
import { Lines } from './lines.ts';

/** A closed outline, then any holes in it. */
export type Polygon = readonly (readonly Pair[])[];

/** `turn` is what crossing it eastward adds to the count of polygons that hold a point. */
interface Edge {
  readonly from: Pair;
  readonly to: Pair;
  readonly turn: number;
}

/** Positive if the ring runs anticlockwise. */
export const ringArea = (ring: readonly Pair[]): number =>
  ring.slice(1).reduce((sum, [x, y], i) => sum + ((ring[i][0] - x) * (ring[i][1] + y - 2 * ring[0][1])) / 2, 0);

/** The union of polygons, whose edges are straight in surface coordinates. */
export class Areas {
  private readonly outlines: Lines;
  /** The edges that enter each of some even strips from south to north. */
  private readonly strips: Edge[][];
  private readonly west: number = Infinity;
  private readonly south: number = Infinity;
  private readonly north: number = -Infinity;

  /** `reachM` is the furthest that distances are wanted. */
  constructor(
    private readonly body: Body,
    polygons: readonly Polygon[],
    private readonly reachM: number,
  ) {
    const edges = polygons.flatMap((rings) =>
      rings.flatMap((ring, index) => {
        const sense = Math.sign(ringArea(ring)) * (index === 0 ? 1 : -1);
        return ring.slice(1).map((to, i) => ({ from: ring[i], to, turn: sense * Math.sign(ring[i][1] - to[1]) }));
      }),
    );
    for (const { from } of edges) {
      this.west = Math.min(this.west, from[0]);
      this.south = Math.min(this.south, from[1]);
      this.north = Math.max(this.north, from[1]);
    }
    this.strips = Array.from({ length: Math.ceil(Math.sqrt(edges.length)) + 1 }, () => []);
    for (const edge of edges) {
      const [one, other] = [this.stripAt(edge.from[1]), this.stripAt(edge.to[1])];
      for (let strip = Math.min(one, other); strip <= Math.max(one, other); strip++) this.strips[strip].push(edge);
    }
    this.outlines = new Lines(body, reachM > 0 ? polygons.flat().map((points) => ({ points, reachM })) : []);
  }

  private stripAt(y: number): number {
    return Math.floor(((this.strips.length - 1) * (y - this.south)) / (this.north - this.south)) || 0;
  }

  /** 0 inside, and infinite beyond reach. They lie in kernel memory within the caller's scope. */
  distancesM(samples: Samples): Float64Array {
    const { x, y } = samples.coordinates;
    const { whole, period } = this.body;
    const distancesM = samples.scratch.array(Float64Array, samples.count);
    let crossings: { x: number; turn: number }[] = [];
    for (let i = 0; i < x.length; i++) {
      if (y[i] !== y[i - 1]) crossings = this.crossingsAt(y[i]);
      const east = whole ? this.west + wrap(x[i] - this.west, period) : x[i];
      let count = 0;
      for (const crossing of crossings) if (crossing.x <= east) count += crossing.turn;
      distancesM[i] = count > 0 ? 0 : Infinity;
    }
    if (this.reachM > 0)
      this.outlines.forEachNear(samples, (sample, distanceM) => {
        distancesM[sample] = Math.min(distancesM[sample], distanceM);
      });
    return distancesM;
  }

  private crossingsAt(y: number) {
    return (this.strips[this.stripAt(y)] ?? [])
      .filter(({ from, to }) => from[1] <= y !== to[1] <= y)
      .map(({ from, to, turn }) => ({ x: from[0] + ((to[0] - from[0]) * (y - from[1])) / (to[1] - from[1]), turn }));
  }
}
