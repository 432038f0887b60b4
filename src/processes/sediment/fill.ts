/**
 * What a tile's valleys and fans would hold. From each river's floor F, ground that drains to it is filled to F plus a
 * slight rise with distance, so a floor branches into its side valleys and all of it drains.
 */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { FIRST_DIAGONAL, HELD, LEAST_FALL } from '../drainage/directions.ts';
import { FlowBox } from '../drainage/flow-box.ts';
import { EAST, OPPOSITE, SOUTH } from '../drainage/neighbours.ts';
import { forEachNodeIn } from '../drainage/river-graph.ts';
import type { LandGrid } from '../land.ts';
import { forEachOnFan, isDelta } from './fans.ts';
import { type Fan, type Floors, floorWidthM } from './floors.ts';

/** The cells to raise, each with the node whose load it takes. They are shared, so that they pass between threads freely. */
export interface Deposits {
  readonly cells: Int32Array;
  readonly heightsM: Float32Array;
  readonly nodes: Int32Array;
}

const MOST_REACH_CELLS = 400;
const SMOOTHING_PASSES = 4;

/** The most steps from a river that its floor spreads. A tile's margin must hold them. */
export const reachOf = (areaM2: number, { cellM }: LandGrid): number =>
  Math.min(MOST_REACH_CELLS, 10 + Math.ceil(floorWidthM(areaM2) / cellM));

/** Neighbours may drain to far parts of a river, which would leave steps between them. */
function smooth(levelsM: Float32Array, buried: Int32Array, stride: number, nextM: Float32Array): void {
  for (let i = 0; i < buried.length; i++) {
    const at = buried[i];
    const own = levelsM[at];
    const sides =
      (levelsM[at - 1] || own) +
      (levelsM[at + 1] || own) +
      (levelsM[at - stride] || own) +
      (levelsM[at + stride] || own);
    nextM[i] = (own + sides) / 5;
  }
  for (let i = 0; i < buried.length; i++) levelsM[buried[i]] = nextM[i];
}

/** The ground over a box once its valleys are filled, or 0, and the node that each part of it drains to. */
function filled({ rivers, floorsM, tilts }: Floors, box: FlowBox) {
  const { grid, heightsM, links, stride, memory } = box;
  const levelsM = box.floats().fill(0);
  const [nodes, stepsLeft, front] = [0, 1, 2].map(() => memory.array(Int32Array, links.length));
  let count = 0;
  forEachNodeIn(rivers, grid, box.box, (node, at) => {
    links[at] = HELD;
    levelsM[at] = floorsM[node];
    nodes[at] = node;
    if (levelsM[at] <= heightsM[at]) return;
    stepsLeft[at] = reachOf(rivers.areasM2[node], grid);
    front[count++] = at;
  });
  box.findReceivers(0);
  const onRivers = count;
  for (let i = 0; i < count; i++) {
    const below = front[i];
    const riseM = tilts[nodes[below]] * grid.cellM;
    for (let link = 1; link <= 8 && stepsLeft[below] > 0; link++) {
      const at = below + EAST[link] + SOUTH[link] * stride;
      if (at < 0 || at >= links.length || links[at] !== OPPOSITE[link]) continue;
      stepsLeft[at] = stepsLeft[below] - 1;
      nodes[at] = nodes[below];
      levelsM[at] = (levelsM[below] + riseM * (link < FIRST_DIAGONAL ? 1 : Math.SQRT2)) * (1 + LEAST_FALL);
      if (levelsM[at] > heightsM[at]) front[count++] = at;
    }
  }
  const nextM = memory.array(Float32Array, count);
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) smooth(levelsM, front.subarray(onRivers, count), stride, nextM);
  return { levelsM, nodes };
}

function listRaised({ heightsM, stride }: FlowBox, levelsM: Float32Array, first: number, tile: Tile, list: Int32Array) {
  let count = 0;
  for (let y = 0; y < tile.height; y++) {
    for (let at = first + y * stride, end = at + tile.width; at < end; at++) {
      if (levelsM[at] > 0 && levelsM[at] > heightsM[at]) list[count++] = at;
    }
  }
  return list.subarray(0, count);
}

export function fillTile(
  job: Floors & { widestReach: number },
  { tile, stamps }: { tile: Tile; stamps: readonly Fan[] },
) {
  const { land, rivers, setting } = job;
  const { grid } = land;
  let largestM2 = 0;
  forEachNodeIn(rivers, grid, grownBy(tile, job.widestReach), (node) => {
    if (rivers.areasM2[node] > largestM2) largestM2 = rivers.areasM2[node];
  });
  const margin = reachOf(largestM2, grid) + SMOOTHING_PASSES;
  const scratch = threadScratch();
  return scratch.scoped(() => {
    const box = new FlowBox(grid, grownBy(tile, margin), setting.seed, scratch).load(land.heightsM);
    const { levelsM, nodes } = filled(job, box);
    const first = box.at(tile.column, tile.row);
    for (const fan of stamps.filter((each) => !isDelta(each))) {
      forEachOnFan(grid, tile, fan, setting.seed, (x, y, toM) => {
        const at = first + y * box.stride + x;
        if (toM <= levelsM[at] || box.heightsM[at] <= 0) return;
        levelsM[at] = toM;
        nodes[at] = fan.node;
      });
    }
    const raised = listRaised(box, levelsM, first, tile, box.order);
    const [cells, owners] = [0, 1].map(() => sharedArray(Int32Array, raised.length));
    const deposits: Deposits = { cells, nodes: owners, heightsM: sharedArray(Float32Array, raised.length) };
    const askedM3 = new Map<number, number>();
    for (let i = 0, runM = 0; i < raised.length; i++) {
      const at = raised[i];
      cells[i] = box.cellAt(at);
      owners[i] = nodes[at];
      deposits.heightsM[i] = levelsM[at];
      runM += (levelsM[at] - box.heightsM[at]) * box.widths[at];
      if (i + 1 < raised.length && nodes[raised[i + 1]] === nodes[at]) continue;
      askedM3.set(nodes[at], (askedM3.get(nodes[at]) ?? 0) + runM * grid.cellM * grid.cellM);
      runM = 0;
    }
    return { deposits, askers: Int32Array.from(askedM3.keys()), askedM3: Float64Array.from(askedM3.values()) };
  });
}
