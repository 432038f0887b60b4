/** Draws the rivers of a coarser level onto a box of a finer one. */
import { clamp } from '../../core/math/curves.ts';
import { mix } from '../../core/math/hash.ts';
import { unitNoise } from '../cylinder-noise.ts';
import { HELD, LEAST_FALL, PIT } from '../drainage/directions.ts';
import { EAST, SOUTH } from '../drainage/neighbours.ts';
import { flowCode } from '../land.ts';
import type { Fields } from '../process.ts';
import { readCells, readNoise } from '../sampling.ts';
import type { Slopes } from './slopes.ts';

export type Parent = Fields<'heightsM' | 'links' | 'flow'>;

/** In the parent's cells. Unbent, its rivers would stay as ruled lines. */
const BEND_WAVELENGTH = 3;
const BEND = 0.3;
/** How far a node moves toward the middle of its neighbours up and down the river. */
const EASING = 0.5;
/** Smaller streams are left to be found again. */
const LEAST_DRAWN_CELLS = 2;
const MARGIN = 3;
/** A held river is lowered only where it would stand this many times steeper than a hillside, as over a new inlet. */
const HELD_STEEPNESS = 2;

interface Inheritance {
  /** The least area of a river that is held, in the parent's cells. */
  readonly heldCells: number;
  readonly keepsPonds: boolean;
}

/** The parent's cells around a box, with the place of each river's node in the box's own cells. */
function nodesOf(parent: Parent, slopes: Slopes, seed: number, leastCode: number) {
  const { grid, box } = slopes;
  const [scaleX, scaleY] = [grid.width / parent.grid.width, grid.height / parent.grid.height];
  const column = Math.floor(box.column / scaleX) - MARGIN;
  const row = Math.floor(box.row / scaleY) - MARGIN;
  const [width, height] = [box.width / scaleX, box.height / scaleY].map((side) => Math.ceil(side) + 2 * MARGIN + 1);
  const around = { column, row, width, height };
  const heightsM = readCells(parent.heightsM, parent.grid, around, new Float32Array(width * height), 0);
  const [links, flow] = [parent.links, parent.flow].map((field) =>
    readCells(field, parent.grid, around, new Uint8Array(width * height), 0),
  );
  // No link leaves the outermost cells, so every link stays within the arrays.
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += y === 0 || y === height - 1 ? 1 : width - 1) flow[y * width + x] = 0;
  }
  const [east, south] = ['bend east', 'bend south'].map((name) =>
    readNoise(unitNoise(mix(seed, grid.width), name, BEND_WAVELENGTH * parent.grid.cellM, 1), parent.grid, around, 1),
  );
  const steps = Int32Array.from(EAST, (step, link) => step + SOUTH[link] * width);
  const mainDonors = new Int32Array(links.length).fill(-1);
  for (let node = width + 1; node < links.length - width - 1; node++) {
    const next = node + steps[links[node]];
    if (flow[node] >= leastCode && (mainDonors[next] < 0 || flow[node] > flow[mainDonors[next]]))
      mainDonors[next] = node;
  }
  const [xs, ys] = [new Float32Array(links.length), new Float32Array(links.length)];
  const isFlat = grid.shape === 'flat';
  const placed = (place: number, first: number, scale: number, cells: number, isEdged: boolean) => {
    const cell = (first + place + 0.5) * scale;
    return isEdged ? clamp(cell, 0.5, cells - 0.5) : cell;
  };
  for (let y = 0, node = 0; y < height; y++) {
    for (let x = 0; x < width; x++, node++) {
      let [shiftX, shiftY] = [0, 0];
      if (flow[node] >= leastCode) {
        const [link, back] = [links[node], mainDonors[node] < 0 ? links[node] : links[mainDonors[node]]];
        shiftX = (EASING * (EAST[link] - EAST[back])) / 2 + BEND * east[node];
        shiftY = (EASING * (SOUTH[link] - SOUTH[back])) / 2 + BEND * south[node];
      }
      if (isFlat && links[node] === PIT) {
        // A river that leaves the world does so from the very edge.
        shiftX = column + x === 0 ? -1 : column + x === parent.grid.width - 1 ? 1 : 0;
        shiftY = row + y === 0 ? -1 : row + y === parent.grid.height - 1 ? 1 : 0;
      }
      xs[node] = placed(x + shiftX, column, scaleX, grid.width, isFlat) - box.column;
      ys[node] = placed(y + shiftY, row, scaleY, grid.height, grid.shape !== 'cylinder') - box.row;
    }
  }
  return { width, heightsM, links, flow, steps, xs, ys, reach: Math.ceil(scaleX) };
}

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

/**
 * Lays each of the parent's streams along a bent line at its old heights, spreads slopes up from them, and holds the large ones.
 */
export function inheritRivers(parent: Parent, slopes: Slopes, { heldCells, keepsPonds }: Inheritance): void {
  const { heightsM, links, stride, box, courseCells } = slopes;
  const heldCode = heldCells < Infinity ? flowCode(heldCells) : Infinity;
  const leastCode = flowCode(LEAST_DRAWN_CELLS);
  const nodes = nodesOf(parent, slopes, slopes.setting.seed, leastCode);
  const { xs, ys, flow, reach } = nodes;
  const moveTo = (node: number, at: number) => {
    if (at < 0) return;
    xs[node] = (at % stride) + 0.5;
    ys[node] = Math.floor(at / stride) + 0.5;
  };
  const isSea = (at: number) => heightsM[at] === 0;
  const isCourse = (at: number) => courseCells.has(at);
  for (let node = 0; courseCells.size > 0 && node < flow.length; node++) {
    if (flow[node] >= flowCode(16)) moveTo(node, nearest(slopes, xs[node], ys[node], reach, isCourse));
  }
  const holdsOutlets = slopes.grid.shape === 'flat' && heldCells < Infinity;
  const [held, outlets]: number[][] = [[], []];
  for (let node = nodes.width + 1; node < flow.length - nodes.width - 1; node++) {
    const next = node + nodes.steps[nodes.links[node]];
    const isOutlet = next === node && flow[node] > 0;
    if (isOutlet ? !holdsOutlets : flow[node] < leastCode) continue;
    const [fromM, toM] = [nodes.heightsM[node], Math.max(nodes.heightsM[next], 0)];
    if (toM === 0) {
      const sea = nearest(slopes, xs[next], ys[next], 2 * reach, isSea);
      // Water that is too small for this level's cells is kept until the last, so that its rivers have an end.
      const pond = sea < 0 && keepsPonds ? nearest(slopes, xs[next], ys[next], 0, () => true) : -1;
      if (pond >= 0) slopes.hold(pond, 0);
      moveTo(next, sea);
    }
    const [x, y] = [Math.floor(xs[node]), Math.floor(ys[node])];
    const [east, south] = [Math.floor(xs[next]) - x, Math.floor(ys[next]) - y];
    const count = Math.max(Math.abs(east), Math.abs(south), 1);
    for (let step = 0; step <= count; step++) {
      const column = x + Math.round((east * step) / count);
      const row = y + Math.round((south * step) / count);
      if (column < 0 || column >= stride || row < 0 || row >= box.height) continue;
      const at = row * stride + column;
      if (links[at] === HELD) continue;
      heightsM[at] = Math.min(heightsM[at], Math.max(fromM + ((toM - fromM) * step) / count, LEAST_FALL));
      if (isOutlet) outlets.push(at);
      else if (flow[node] >= heldCode) held.push(at);
    }
  }
  slopes.findHillsideRises();
  for (const at of held) slopes.risesM[at] *= HELD_STEEPNESS;
  slopes.spread();
  for (const at of held) links[at] = HELD;
  for (const at of outlets) links[at] = HELD;
}
