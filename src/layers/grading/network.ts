import { MinHeap } from '../../processes/drainage/heap.ts';

/** Places whose heights are tied: across a link, a height may change by at most the link's rise. */
export class Network {
  private readonly links: { to: number; riseM: number }[][];

  constructor(count: number) {
    this.links = Array.from({ length: count }, () => []);
  }

  link(one: number, other: number, riseM: number): void {
    this.links[one].push({ to: other, riseM });
    this.links[other].push({ to: one, riseM });
  }

  /** The highest heights that keep every link and lie nowhere above these, by Dijkstra's (1959) method. */
  under(heightsM: Float64Array): Float64Array {
    const [lowered, heap] = [heightsM.slice(), new MinHeap()];
    for (const [node, heightM] of lowered.entries()) if (heightM < Infinity) heap.push(node, heightM);
    while (heap.size > 0) {
      const [heightM, node] = [heap.leastKey, heap.pop()];
      if (heightM > lowered[node]) continue;
      for (const { to, riseM } of this.links[node]) {
        if (heightM + riseM >= lowered[to]) continue;
        lowered[to] = heightM + riseM;
        heap.push(to, lowered[to]);
      }
    }
    return lowered;
  }

  /** The lowest that lie nowhere below them. */
  over(heightsM: Float64Array): Float64Array {
    return this.under(heightsM.map((heightM) => -heightM)).map((heightM) => -heightM);
  }

  /** Half way between those two, which makes the deepest cut or fill as small as it can be. NaN asks for nothing. */
  nearest(heightsM: Float64Array): Float64Array {
    const under = this.under(heightsM.map((heightM) => (Number.isNaN(heightM) ? Infinity : heightM)));
    const over = this.over(heightsM.map((heightM) => (Number.isNaN(heightM) ? -Infinity : heightM)));
    return under.map((lowM, node) => (lowM + over[node]) / 2);
  }
}
