// Closed hollows: the ground that a flood leaves under water.
import type { Flood } from './flood.ts';
import { MinHeap } from './heap.ts';
import { type Lattice, MAX_NEIGHBOURS } from './lattice.ts';

export interface Hollow {
  readonly nodes: Int32Array;
  readonly lowest: number;
  /** Where it spills. */
  readonly levelM: number;
  readonly depthM: number;
}

/** Every connected set of flooded nodes. */
export function hollowsOf(lattice: Lattice, heightsM: Float64Array, { levelsM }: Flood): Hollow[] {
  const hollows: Hollow[] = [];
  const isSeen = new Uint8Array(lattice.nodeCount);
  const listed = new Int32Array(lattice.nodeCount);
  const around = new Int32Array(MAX_NEIGHBOURS);
  let tail = 0;
  const add = (node: number) => {
    if (isSeen[node] || !(levelsM[node] > heightsM[node])) return;
    isSeen[node] = 1;
    listed[tail++] = node;
  };
  for (let start = 0; start < listed.length; start++) {
    const first = tail;
    let lowest = start;
    add(start);
    for (let head = first; head < tail; head++) {
      const node = listed[head];
      if (heightsM[node] < heightsM[lowest]) lowest = node;
      for (let i = lattice.neighbours(node, around) - 1; i >= 0; i--) add(around[i]);
    }
    if (tail === first) continue;
    const levelM = levelsM[start];
    hollows.push({ nodes: listed.subarray(first, tail), lowest, levelM, depthM: levelM - heightsM[lowest] });
  }
  return hollows;
}

/**
 * A flood crosses a hollow in ruled lines. This sends water along the hollow's own low ground instead, by a search
 * from its spill that always takes the lowest node next (Metz, Mitasova and Harmon 2011).
 */
export function routeHollows(lattice: Lattice, heightsM: Float64Array, hollows: Hollow[], receivers: Int32Array): void {
  const isWaiting = new Uint8Array(lattice.nodeCount);
  const around = new Int32Array(MAX_NEIGHBOURS);
  const front = new MinHeap();
  for (const { nodes } of hollows) {
    for (const node of nodes) isWaiting[node] = 1;
    for (const exit of nodes.filter((node) => !isWaiting[receivers[node]])) {
      isWaiting[exit] = 0;
      front.push(exit, heightsM[exit]);
    }
    while (front.size > 0) {
      const node = front.pop();
      for (let i = lattice.neighbours(node, around) - 1; i >= 0; i--) {
        const next = around[i];
        if (!isWaiting[next]) continue;
        isWaiting[next] = 0;
        receivers[next] = node;
        front.push(next, heightsM[next]);
      }
    }
  }
}
