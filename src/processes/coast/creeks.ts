/** Water's ways across new beach. */

import { mix, stream, uniform } from '../../core/math/hash.ts';
import { MinHeap } from '../drainage/heap.ts';
import type { Band } from './band.ts';
import { LEAST_DEPTH_M } from './beaches.ts';
import { type Cylinder, lowestNeighbour, neighbour } from './cylinder.ts';

/** The least fall along a creek, as a share of its height, which so never reaches 0. */
const CREEK_FALL = 1e-5;
/** How far a bank may stand above the channel one cell away. */
const BANK_M = 0.35;
/** A little more than a bank's step, so that a channel's cells meet side to side. */
const MOUTH_DEPTH_M = 0.4;
/**
 * A step costs its cell's height and this much more. For creeks it is little, so they follow the hollow behind a beach
 * and share a few gaps. A river pushes on across.
 */
const [CREEK_STEP_M, RIVER_STEP_M] = [0.02, 0.4];

const lengthOf = (step: number) => (step < 4 ? 1 : Math.SQRT2);

/** Sand that is harder in some patches than others, or every way would be a ruled line. */
function firmness({ width, seed }: Cylinder): (cell: number) => number {
  const key = stream(seed, 'creeks');
  return (cell) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    // The patches are askew, so that their edges favour no row or diagonal.
    const [u, v] = [0.92 * x + 0.39 * y, 0.92 * y - 0.39 * x];
    const patch = (side: number) => uniform(mix(mix(key + side, Math.floor(u / side)), Math.floor(v / side)));
    return Math.exp(3 * patch(5) + 2 * patch(2));
  };
}

/** Cheap ways across a beach. `ways` holds, for each cell reached, one more than the step to seaward. */
function waysToSea(world: Cylinder, beach: Int32Array, stepM: number) {
  const { heightsM, land } = world;
  const ways = new Uint8Array(heightsM.length);
  const firmnessAt = firmness(world);
  const costOf = (cell: number, step: number) => lengthOf(step) * (heightsM[cell] + stepM) * firmnessAt(cell);
  const order: number[] = [];
  const front = new MinHeap();
  for (const cell of beach) {
    for (let step = 0; step < 8 && ways[cell] === 0; step++) {
      const next = neighbour(world, cell, step);
      if (land[next] || heightsM[next] > 0) continue;
      ways[cell] = step + 1;
      front.push(cell, costOf(cell, step));
    }
  }
  while (front.size > 0) {
    const cost = front.leastKey;
    const cell = front.pop();
    order.push(cell);
    for (let step = 0; step < 8; step++) {
      const next = neighbour(world, cell, step);
      if (land[next] || heightsM[next] <= 0 || ways[next]) continue;
      ways[next] = (step ^ 1) + 1;
      front.push(next, cost + costOf(next, step));
    }
  }
  return { ways, order, downstream: (cell: number) => neighbour(world, cell, ways[cell] - 1) };
}

/** Lowers the sand beside a channel to a slope that still drains into it. Returns the cells that fell. */
function slopeBanks(world: Cylinder, channel: readonly number[]): number[] {
  const { heightsM, land } = world;
  return channel.flatMap((cell) => {
    const fallen: number[] = [];
    for (let step = 0; step < 8; step++) {
      const bank = neighbour(world, cell, step);
      const mostM = heightsM[cell] + BANK_M * lengthOf(step);
      if (land[bank] || heightsM[bank] <= mostM) continue;
      heightsM[bank] = mostM;
      fallen.push(bank);
    }
    return fallen;
  });
}

/** Each river keeps a channel of open water. */
function openMouths(world: Cylinder, beach: Int32Array, riverCells: number[]): void {
  const { heightsM } = world;
  const { ways, downstream } = waysToSea(world, beach, RIVER_STEP_M);
  // A pond that sand would have filled has no way out, and stays a pond.
  for (const cell of beach) if (ways[cell] === 0) heightsM[cell] = -LEAST_DEPTH_M;
  const channel: number[] = [];
  for (const mouth of riverCells) {
    for (let cell = mouth; ways[cell] > 0 && heightsM[cell] > 0; cell = downstream(cell)) {
      heightsM[cell] = -MOUTH_DEPTH_M;
      channel.push(cell);
    }
  }
  slopeBanks(world, slopeBanks(world, slopeBanks(world, channel)));
}

/** Cuts channels, so that the new beach and all that reached the old shore drain. */
export function drainBeaches(world: Cylinder, inland: Band, seaward: Band, riverCells: number[]): void {
  const { heightsM, cellM } = world;
  const beach = () => seaward.cells.filter((cell) => heightsM[cell] > 0);
  openMouths(world, beach(), riverCells);

  const { ways, order, downstream } = waysToSea(world, beach(), CREEK_STEP_M);
  const isPit = (cell: number) => heightsM[cell] > 0 && heightsM[lowestNeighbour(world, cell)] >= heightsM[cell];
  const creeks: number[] = [];
  const cutBelow = (cell: number, outlet: number) => {
    heightsM[outlet] = heightsM[cell] * (1 - CREEK_FALL);
    creeks.push(outlet);
  };
  for (let i = 0; i < inland.cells.length; i++) {
    const shore = inland.cells[i];
    if (inland.distancesM[i] > 3 * cellM || !isPit(shore)) continue;
    const outlet = Array.from({ length: 8 }, (_, step) => neighbour(world, shore, step)).find((cell) => ways[cell] > 0);
    if (outlet !== undefined) cutBelow(shore, outlet);
  }
  for (const cell of order.reverse()) if (isPit(cell)) cutBelow(cell, downstream(cell));
  slopeBanks(world, slopeBanks(world, creeks));
}
