import { MinHeap } from './heap.ts';
import { type Lattice, MAX_NEIGHBOURS } from './lattice.ts';

export interface Flood {
  /** The level at which each node spills to an outlet: above its height in a lake, else its height. */
  levelsM: Float64Array;
  /** The node that the flood came from; its own index at an outlet, and -1 where no outlet can be reached. */
  sources: Int32Array;
}

/** Priority flood from the outlets, with a plain queue inside depressions (Barnes, Lehman and Mulla 2014). */
export function flood(lattice: Lattice, heightsM: ArrayLike<number>, isOutlet: (node: number) => boolean): Flood {
  const levelsM = Float64Array.from(heightsM);
  const sources = new Int32Array(lattice.nodeCount).fill(-1);
  const around = new Int32Array(MAX_NEIGHBOURS);
  const shore = new MinHeap();
  const drowned = new Int32Array(lattice.nodeCount);
  let head = 0;
  let tail = 0;

  const spreadFrom = (node: number) => {
    for (let i = lattice.neighbours(node, around) - 1; i >= 0; i--) {
      const next = around[i];
      if (sources[next] >= 0) continue;
      sources[next] = node;
      if (levelsM[next] <= levelsM[node]) {
        levelsM[next] = levelsM[node];
        drowned[tail++] = next;
      } else shore.push(next, levelsM[next]);
    }
  };
  const bordersLand = (node: number) => {
    for (let i = lattice.neighbours(node, around) - 1; i >= 0; i--) if (sources[around[i]] < 0) return true;
    return false;
  };

  for (let node = 0; node < sources.length; node++) if (isOutlet(node)) sources[node] = node;
  for (let node = 0; node < sources.length; node++) {
    if (sources[node] === node && bordersLand(node)) shore.push(node, levelsM[node]);
  }
  while (head < tail || shore.size > 0) spreadFrom(head < tail ? drowned[head++] : shore.pop());
  return { levelsM, sources };
}

/** Steepest descent on a flooded surface. Across a lake or a flat, water goes back the way the flood came. */
export function routeFlood(lattice: Lattice, { levelsM, sources }: Flood): Int32Array {
  const around = new Int32Array(MAX_NEIGHBOURS);
  return sources.map((source, node) => {
    if (source === node || source < 0) return node;
    let receiver = source;
    let steepest = 0;
    for (let i = lattice.neighbours(node, around) - 1; i >= 0; i--) {
      const dropM = levelsM[node] - levelsM[around[i]];
      if (dropM <= 0) continue;
      const slope = dropM / lattice.distanceM(node, around[i]);
      if (slope <= steepest) continue;
      steepest = slope;
      receiver = around[i];
    }
    return receiver;
  });
}
