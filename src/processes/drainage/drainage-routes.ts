// Which way water leaves each node of a survey.
import { flood, routeFlood } from './flood.ts';
import { type Hollow, hollowsOf, routeHollows } from './hollows.ts';
import { upstreamOrder } from './network.ts';
import type { NodeLattice } from './node-lattice.ts';
import type { Survey } from './survey.ts';

/** Fewer nodes than this are a pit that the lattice happened on, and no basin. */
const LEAST_BASIN_NODES = 3;
/** Draining a dry basin to its lowest point can bare others within it. They are looked for this many times. */
const DRY_ROUNDS = 2;

export interface Routes {
  readonly receivers: Int32Array;
  /** The level at which each node spills. */
  readonly levelsM: Float64Array;
  readonly lakes: Hollow[];
}

/**
 * Water leaves by the sea and over the edges of the ground. A hollow at least `basinDepthM` deep holds a lake or, with
 * no sea, ends its rivers.
 */
export function findRoutes(
  lattice: NodeLattice,
  ground: Survey,
  seaLevelM: number | null,
  basinDepthM: number,
): Routes {
  const { heightsM } = ground;
  const isOutlet = outletsOf(lattice, heightsM, seaLevelM ?? -Infinity);
  for (let round = 0; ; round++) {
    const flooded = flood(ground, heightsM, (node) => isOutlet[node] === 1);
    const hollows = hollowsOf(ground, heightsM, flooded);
    const basins = hollows.filter(({ nodes, depthM }) => nodes.length >= LEAST_BASIN_NODES && depthM >= basinDepthM);
    if (seaLevelM === null && basins.length > 0 && round < DRY_ROUNDS) {
      for (const { lowest } of basins) isOutlet[lowest] = 1;
      continue;
    }
    const receivers = routeFlood(ground, flooded);
    routeHollows(ground, heightsM, hollows, receivers);
    uncross(lattice, flooded.levelsM, receivers);
    return { receivers, levelsM: flooded.levelsM, lakes: seaLevelM === null ? [] : basins };
  }
}

/** The sea, the edges, and the lowest node, which on a whole dry body is the only one. */
function outletsOf(lattice: NodeLattice, heightsM: Float64Array, seaLevelM: number): Uint8Array {
  const isOutlet = new Uint8Array(heightsM.length);
  const ring = new Int32Array(8);
  let lowest = -1;
  for (let node = 0; node < heightsM.length; node++) {
    if (Number.isNaN(heightsM[node])) continue;
    if (lowest < 0 || heightsM[node] < heightsM[lowest]) lowest = node;
    if (heightsM[node] < seaLevelM) {
      isOutlet[node] = 1;
      continue;
    }
    lattice.ring(node, ring);
    for (let turn = 0; turn < 8; turn++) if (ring[turn] < 0 || Number.isNaN(heightsM[ring[turn]])) isOutlet[node] = 1;
  }
  if (lowest >= 0 && !isOutlet.includes(1)) isOutlet[lowest] = 1;
  return isOutlet;
}

/** Where two diagonal links cross, both go to the lower end. Of level ends, the one nearer an outlet is the lower. */
function uncross(lattice: NodeLattice, levelsM: Float64Array, receivers: Int32Array): void {
  const order = upstreamOrder(receivers);
  const ranks = new Int32Array(receivers.length).fill(-1);
  for (let i = 0; i < order.length; i++) ranks[order[i]] = i;
  const isLower = (a: number, b: number) =>
    levelsM[a] < levelsM[b] || (levelsM[a] === levelsM[b] && ranks[a] <= ranks[b]);
  const ring = new Int32Array(8);
  for (const node of order) {
    lattice.ring(node, ring);
    for (let turn = 1; turn < 8; turn += 2) {
      if (ring[turn] !== receivers[node]) continue;
      const before = ring[turn - 1];
      const after = ring[(turn + 1) % 8];
      const other = receivers[before] === after ? after : receivers[after] === before ? before : -1;
      if (other >= 0 && isLower(other, receivers[node])) receivers[node] = other;
    }
  }
}
