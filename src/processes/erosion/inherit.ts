/** Draws the rivers of a coarser level onto a box of a finer one. */
import { clamp } from '../../core/math/curves.ts';
import { HELD, LEAST_FALL, PIT } from '../drainage/directions.ts';
import { EAST, SOUTH } from '../drainage/neighbours.ts';
import { flowCode } from '../land.ts';
import type { Fields } from '../process.ts';
import { readCells } from '../sampling.ts';
import { patternOver } from './patterns.ts';
import type { Slopes } from './slopes.ts';

export type Parent = Fields<'heightsM' | 'links' | 'flow'>;

/** In the parent's cells. Unbent, its rivers would stay as ruled lines. */
const BENDS = ['bend east', 'bend south'].map((name) => ({ name, wavelengthCells: 3, octaves: 1 }));
/** Smaller streams are left to be found again. */
const LEAST_DRAWN_CELLS = 2;
const MARGIN = 3;
/** A trunk drains this many times the least that is held. */
const TRUNK_TIMES = 6;
/** A held river is lowered only where it would stand this many times steeper than a hillside, as over a new inlet. */
const HELD_STEEPNESS = 2;

interface Inheritance {
  /** The least area of a river that is held, in the parent's cells. */
  readonly heldCells: number;
  readonly keepsPonds: boolean;
  /** An array over the box, which is made next to 0 under trunk rivers. */
  readonly room?: Float32Array;
}

/** The parent's cells around a box, with its streams listed, and each node's place in the box's own cells. */
function nodesOf(parent: Parent, { grid, box, memory, setting }: Slopes) {
  const [scaleX, scaleY] = [grid.width / parent.grid.width, grid.height / parent.grid.height];
  const column = Math.floor(box.column / scaleX) - MARGIN;
  const row = Math.floor(box.row / scaleY) - MARGIN;
  const [width, height] = [box.width / scaleX, box.height / scaleY].map((side) => Math.ceil(side) + 2 * MARGIN + 1);
  const [around, nodes] = [{ column, row, width, height }, width * height];
  const [formers, xs, ys] = [0, 1, 2].map(() => memory.array(Float32Array, nodes));
  const [links, flow, largest, backs] = [0, 1, 2, 3].map(() => memory.array(Uint8Array, nodes));
  readCells(parent.heightsM, parent.grid, around, formers, 0);
  readCells(parent.links, parent.grid, around, links, 0);
  readCells(parent.flow, parent.grid, around, flow, 0);
  // No link leaves the outermost cells, so every link stays within the arrays.
  flow.fill(0, 0, width).fill(0, -width);
  for (let start = width; start < nodes; start += width) flow[start - 1] = flow[start] = 0;
  const [steps, east, south] = [0, 1, 2].map(() => memory.array(Int32Array, EAST.length));
  east.set(EAST);
  south.set(SOUTH);
  for (let link = 0; link < steps.length; link++) steps[link] = EAST[link] + SOUTH[link] * width;
  const list = memory.array(Int32Array, nodes);
  const leastCode = flowCode(LEAST_DRAWN_CELLS);
  const count = memory.kernels.listStreams({ flow, links, steps, nodes, leastCode, largest, backs, list });

  const endsOf = (isEdged: boolean, first: number, cells: number) =>
    isEdged ? { least: 0.5 - first, most: cells - 0.5 - first } : { least: -Infinity, most: Infinity };
  const across = endsOf(grid.shape === 'flat', box.column, grid.width);
  const down = endsOf(grid.shape !== 'cylinder', box.row, grid.height);
  for (let x = 0; x < width; x++) xs[x] = clamp((column + x + 0.5) * scaleX - box.column, across.least, across.most);
  for (let y = 0; y < height; y++) {
    xs.copyWithin(y * width, 0, width);
    ys.fill(clamp((row + y + 0.5) * scaleY - box.row, down.least, down.most), y * width, (y + 1) * width);
  }
  const [eastward, southward] = BENDS.map((bend) => patternOver(bend, setting.seed, parent.grid, around, memory));
  const streams = { list, count, links, backs };
  memory.kernels.bendStreams({ ...streams, places: xs, way: east, noise: eastward, scale: scaleX, ...across });
  memory.kernels.bendStreams({ ...streams, places: ys, way: south, noise: southward, scale: scaleY, ...down });

  // A river that leaves a flat world does so from the very edge.
  const outlets: number[] = [];
  for (let node = links.indexOf(PIT); grid.shape === 'flat' && node >= 0; node = links.indexOf(PIT, node + 1)) {
    const [x, y] = [column + (node % width), row + Math.floor(node / width)];
    if (x === 0 || x === parent.grid.width - 1) xs[node] = x === 0 ? across.least : across.most;
    if (y === 0 || y === parent.grid.height - 1) ys[node] = y === 0 ? down.least : down.most;
    if (flow[node] > 0) outlets.push(node);
  }
  return {
    list: list.subarray(0, count),
    count,
    formers,
    links,
    flow,
    steps,
    xs,
    ys,
    outlets,
    reach: Math.ceil(scaleX),
  };
}

type Nodes = ReturnType<typeof nodesOf>;

/** The nearest cell that passes a test, within so many cells of a place, or −1. */
function nearest({ stride, box }: Slopes, x: number, y: number, reach: number, test: (at: number) => boolean): number {
  let [found, least] = [-1, Infinity];
  for (let row = Math.max(0, (y | 0) - reach); row <= Math.min(box.height - 1, y + reach); row++) {
    for (let column = Math.max(0, (x | 0) - reach); column <= Math.min(stride - 1, x + reach); column++) {
      const squared = (column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2;
      if (squared >= least || !test(row * stride + column)) continue;
      least = squared;
      found = row * stride + column;
    }
  }
  return found;
}

function moveTo({ xs, ys }: Nodes, node: number, { stride }: Slopes, at: number): void {
  if (at < 0) return;
  xs[node] = (at % stride) + 0.5;
  ys[node] = Math.floor(at / stride) + 0.5;
}

/** The nodes of sea that streams run into. */
function mouthsOf({ list, links, steps, formers }: Nodes): number[] {
  const mouths: number[] = [];
  for (let i = 0; i < list.length; i++) {
    const next = list[i] + steps[links[list[i]]];
    if (formers[next] <= 0) mouths.push(next);
  }
  return mouths;
}

/**
 * Lays each of the parent's streams along a bent line at its old heights, spreads slopes up from them, and holds the large ones.
 */
export function inheritRivers(parent: Parent, slopes: Slopes, { heldCells, keepsPonds, room }: Inheritance): void {
  const { heightsM, risesM, links, stride, box, courseCells, memory } = slopes;
  const { top } = memory;
  const nodes = nodesOf(parent, slopes);
  const { xs, ys, flow, reach } = nodes;
  const cellUnder = (node: number) => nearest(slopes, xs[node], ys[node], 0, () => true);
  const isSea = (at: number) => heightsM[at] === 0;
  const isCourse = (at: number) => courseCells.has(at);
  for (const node of courseCells.size > 0 ? nodes.list : []) {
    if (flow[node] >= flowCode(16)) moveTo(nodes, node, slopes, nearest(slopes, xs[node], ys[node], reach, isCourse));
  }
  for (const mouth of mouthsOf(nodes)) {
    const sea = nearest(slopes, xs[mouth], ys[mouth], 2 * reach, isSea);
    // Water that is too small for this level's cells is kept until the last, so that its rivers have an end.
    const pond = sea < 0 && keepsPonds ? cellUnder(mouth) : -1;
    if (pond >= 0) slopes.hold(pond, 0);
    moveTo(nodes, mouth, slopes, sea);
  }
  // A link is drawn out to a mouth that moved, and each of its ends may have bent away.
  const listed = memory.array(Int32Array, nodes.count * (8 * reach + 2));
  const heldCode = Math.min(flowCode(heldCells), 256);
  const trunks = room ? { room, trunkCode: flowCode(TRUNK_TIMES * heldCells) } : { room: 0, trunkCode: 256 };
  const cells = { heights: heightsM, cellLinks: links, stride, rows: box.height };
  const held = listed.subarray(
    0,
    memory.kernels.drawStreams({ ...nodes, ...cells, heldCode, held: listed, ...trunks }),
  );
  const outlets = (heldCells < Infinity ? nodes.outlets : []).flatMap((node) => {
    const at = cellUnder(node);
    if (at < 0 || links[at] === HELD) return [];
    heightsM[at] = Math.min(heightsM[at], Math.max(nodes.formers[node], LEAST_FALL));
    return at;
  });
  slopes.findHillsideRises();
  for (let i = 0; i < held.length; i++) risesM[held[i]] *= HELD_STEEPNESS;
  slopes.spread();
  for (let i = 0; i < held.length; i++) links[held[i]] = HELD;
  for (const at of outlets) links[at] = HELD;
  memory.top = top;
}
