import type { FlowGrid } from './flow-grid.ts';
import { MinHeap } from './heap.ts';
import { DIAGONAL, SEA, STRAIGHT } from './links.ts';

/** A way out of a pit's basin: from its cell `inside` to the neighbour `outside`. */
interface Pass {
  inside: number;
  outside: number;
  link: number;
  heightM: number;
}

/** Numbers each land cell by the pit that it drains to, from 1; the sea and all that reaches it are 0. */
function labelBasins({ drained: basins, links, order, receivers, landCells }: FlowGrid): number {
  for (let cell = 0; cell < basins.length; cell++) if (links[cell] === SEA && basins[cell] !== 0) basins[cell] = 0;
  let count = 1;
  for (let i = landCells - 1; i >= 0; i--) {
    const cell = order[i];
    basins[cell] = receivers[cell] === cell ? count++ : basins[receivers[cell]];
  }
  return count;
}

/** For each basin, the lowest pass into it from each neighbouring basin. */
function lowestPasses(grid: FlowGrid, basinCount: number): Map<number, Pass>[] {
  const { drained: basins, heightsM, links, stride } = grid;
  const passes = Array.from({ length: basinCount }, () => new Map<number, Pass>());
  const offsets = Int32Array.of(-1, 1, -stride, stride, -stride - 1, -stride + 1, stride - 1, stride + 1);
  for (let inside = stride; inside < basins.length - stride; inside++) {
    const basin = basins[inside];
    if (basin === 0 || links[inside] === SEA) continue;
    for (let direction = 0; direction < 8; direction++) {
      const outside = inside + offsets[direction];
      if (basins[outside] === basin) continue;
      const heightM = Math.max(heightsM[inside], heightsM[outside]);
      const known = passes[basins[outside]].get(basin);
      if (known && known.heightM <= heightM) continue;
      passes[basins[outside]].set(basin, { inside, outside, link: direction < 4 ? STRAIGHT : DIAGONAL, heightM });
    }
  }
  return passes;
}

/** Turns round the flow from a pass down to its pit, so that the pit drains over the pass. */
function drainOver(grid: FlowGrid, pass: Pass): void {
  const { receivers, links } = grid;
  let receiver = grid.unwrapped(pass.outside);
  let { inside: cell, link } = pass;
  while (cell !== receiver) {
    const next = receivers[cell];
    const nextLink = links[cell];
    receivers[cell] = receiver;
    links[cell] = link;
    receiver = cell;
    cell = next;
    link = nextLink;
  }
}

/**
 * Routes every pit to the sea along the minimum spanning tree of its basin's passes (Cordonnier, Bovy and Braun 2019).
 * Unlike a fill it leaves no flat for a river to cross in a straight line. Heights stay as they are, for the next
 * sweep to cut; `drained` is overwritten.
 */
export function breachPits(grid: FlowGrid): void {
  const basinCount = labelBasins(grid);
  grid.copyAcrossSeam(grid.drained);
  const passes = lowestPasses(grid, basinCount);
  const best = new Array<Pass | undefined>(basinCount);
  const isDrained = new Uint8Array(basinCount);
  const waiting = new MinHeap();
  waiting.push(0, 0);
  while (waiting.size > 0) {
    const basin = waiting.pop();
    if (isDrained[basin]) continue;
    isDrained[basin] = 1;
    const way = best[basin];
    if (way) drainOver(grid, way);
    for (const [neighbour, pass] of passes[basin]) {
      if (isDrained[neighbour] || pass.heightM >= (best[neighbour]?.heightM ?? Infinity)) continue;
      best[neighbour] = pass;
      waiting.push(neighbour, pass.heightM);
    }
  }
}
