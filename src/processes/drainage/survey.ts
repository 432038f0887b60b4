import type { Window } from '../../core/geometry/grid.ts';
import { mix, mixWide, uniform } from '../../core/math/hash.ts';
import type { Points } from '../../core/math/points.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Lattice } from './lattice.ts';
import type { NodeLattice } from './node-lattice.ts';

/** The most that a node strays from its cell's middle, in cells. */
const JITTER = 0.3;
/** Level ground has no way down, so it gets bumps of this share of a cell to wander among. */
const BUMPS = 1e-9;

/** The ground at a lattice's nodes. Those with no ground, NaN, neighbour none. */
export interface Survey extends Lattice {
  /** Map positions: x, y and z for each node. */
  readonly positions: Float64Array;
  readonly heightsM: Float64Array;
  readonly cellAreasM2: Float64Array;
}

export const cellHash = (seed: number, face: number, i: number, j: number): number =>
  mixWide(mixWide(mix(seed, face), i), j);

/** Where a cell's node lies along one of its axes, from 0 to 1. */
export const jittered = (hash: number, axis: number, jitter = JITTER): number =>
  0.5 + jitter * (2 * uniform(mix(hash, axis)) - 1);

/** Whether surface coordinates lie in a window, or within `slack` units of it. */
export function isWithin(body: Body, { minX, minY, maxX, maxY }: Window, x: number, y: number, slack = 0): boolean {
  const apart = Math.abs(x - (minX + maxX) / 2) % body.period;
  return Math.min(apart, body.period - apart) <= (maxX - minX) / 2 + slack && y >= minY - slack && y <= maxY + slack;
}

export function survey(lattice: NodeLattice, seed: number, heightsAt: (places: Points) => Float64Array): Survey {
  const { body, cells, nodeCount, cellM, window } = lattice;
  const positions = new Float64Array(3 * nodeCount);
  const [x, y, cellAreasM2] = [0, 1, 2].map(() => new Float64Array(nodeCount));
  const placed = new Float64Array(5);
  const { largestCellM2 } = cells;
  for (const { face, i: firstI, j: firstJ, width, height, first } of lattice.patches) {
    for (let j = firstJ, node = first; j < firstJ + height; j++) {
      for (let i = firstI; i < firstI + width; i++, node++) {
        const hash = cellHash(seed, face, i, j);
        cells.place(face, i + jittered(hash, 0), j + jittered(hash, 1), placed, 0);
        x[node] = placed[0];
        y[node] = placed[1];
        for (let axis = 0; axis < 3; axis++) positions[3 * node + axis] = placed[2 + axis];
        cellAreasM2[node] = largestCellM2 * cells.areaShare(placed, 0);
      }
    }
  }
  const heightsM = heightsAt({ x, y });
  // A whole body's grid may fall a rounding short of closing.
  const slack = cellM / body.metresPerUnit / 4;
  for (let node = 0; node < nodeCount; node++) {
    const bumpM = BUMPS * cellM * uniform(mix(seed, node));
    heightsM[node] = isWithin(body, window, x[node], y[node], slack) ? heightsM[node] + bumpM : Number.NaN;
  }
  return {
    nodeCount,
    positions,
    heightsM,
    cellAreasM2,
    neighbours(node, out) {
      if (Number.isNaN(heightsM[node])) return 0;
      lattice.ring(node, out);
      let count = 0;
      for (let turn = 0; turn < 8; turn++) {
        const next = out[turn];
        if (next >= 0 && next !== node && !Number.isNaN(heightsM[next])) out[count++] = next;
      }
      return count;
    },
    distanceM(from, to) {
      const dx = positions[3 * from] - positions[3 * to];
      const dy = positions[3 * from + 1] - positions[3 * to + 1];
      const dz = positions[3 * from + 2] - positions[3 * to + 2];
      return Math.sqrt(dx * dx + dy * dy + dz * dz);
    },
  };
}
