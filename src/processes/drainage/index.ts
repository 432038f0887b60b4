/**
 * Drainage: opens every pit, then finds where each cell drains and how much drains through it. Tiles are routed apart,
 * and joined through the cells on their rims (Barnes 2017).
 */
import type { Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { LAKE_BED, type LandGrid } from '../land.ts';
import { defineProcess, type Fields, TILE_CELLS } from '../process.ts';
import { writeCells } from '../sampling.ts';
import { HELD, PIT } from './directions.ts';
import { FlowBox } from './flow-box.ts';
import { neighbour } from './neighbours.ts';
import { accumulate, upstreamOrder } from './network.ts';
import { type Lake, Pits } from './pits.ts';
import { joinRivers, type RiverCells, type RiverGraph } from './river-graph.ts';

export interface DrainageSettings {
  readonly seed: number;
  /** Whether hollows in lake beds fill with water. If not, they drain like any other. */
  readonly keepsLakes?: boolean;
  /** The least area, in cells, of the rivers that are returned. Left out, there are none. */
  readonly riverCells?: number;
}

interface Job extends DrainageSettings {
  readonly land: Fields<'heightsM' | 'links' | 'flow' | 'hollows' | 'sedimentCm'>;
}

/** Enough that no river on even ground is a ruled line. */
const JITTER = 0.3;

function routed({ land, seed }: Job, tile: Tile): FlowBox {
  const box = new FlowBox(land.grid, tile, seed, threadScratch()).load(land.heightsM);
  box.findReceivers(JITTER);
  return box;
}

/** Drains the pits whose way out lies within the tile, and returns the others. */
export function openPits(job: Job, tile: Tile): number[] {
  const { grid, hollows } = job.land;
  const [pits, beds]: number[][] = [[], []];
  threadScratch().scoped(() => {
    const { links, stride, box } = routed(job, tile);
    for (let at = links.indexOf(PIT); at >= 0; at = links.indexOf(PIT, at + 1)) {
      const cell = (box.row + Math.floor(at / stride)) * grid.width + box.column + (at % stride);
      (job.keepsLakes && hollows[cell] === LAKE_BED ? beds : pits).push(cell);
    }
  });
  return beds.length > 0 ? [...beds, ...pits] : new Pits(job.land, tile).drain(pits);
}

/** A tile's rim has a slot for each cell along its top, bottom, left and right. */
const RIM_SLOTS = 4 * TILE_CELLS;

function forEachOnRim({ width, height }: Tile, visit: (x: number, y: number) => void): void {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += y === 0 || y === height - 1 ? 1 : Math.max(1, width - 1)) visit(x, y);
  }
}

const slotOnRim = (x: number, y: number, height: number): number =>
  y === 0 ? x : y === height - 1 ? TILE_CELLS + x : (x === 0 ? 2 : 3) * TILE_CELLS + y;

function slotOfCell({ width, height }: LandGrid, cell: number): number {
  const [column, row] = [cell % width, Math.floor(cell / width)];
  const tile = Math.floor(row / TILE_CELLS) * Math.ceil(width / TILE_CELLS) + Math.floor(column / TILE_CELLS);
  const y = row % TILE_CELLS;
  return tile * RIM_SLOTS + slotOnRim(column % TILE_CELLS, y, Math.min(TILE_CELLS, height - row + y));
}

/** For each slot of the rim: the slot of the next tile that water entering there reaches, and the tile's own outflow. */
export function crossTile(job: Job, tile: Tile) {
  const { grid } = job.land;
  const [nexts, outflows] = [new Int32Array(RIM_SLOTS).fill(-1), new Float32Array(RIM_SLOTS)];
  threadScratch().scoped(() => {
    const box = routed(job, tile);
    box.gather();
    const { links, receivers, order, drained, heightsM } = box;
    const exits = box.memory.array(Int32Array, links.length).fill(-1);
    forEachOnRim(tile, (x, y) => {
      const at = box.at(tile.column + x, tile.row + y);
      if (links[at] === HELD || links[receivers[at]] !== HELD || heightsM[receivers[at]] <= 0) return;
      exits[at] = slotOfCell(grid, neighbour(grid, (tile.row + y) * grid.width + tile.column + x, links[at]));
      outflows[slotOnRim(x, y, tile.height)] = drained[at];
    });
    box.memory.kernels.passLabelsUp({ labels: exits, receivers, order, count: box.freeCount });
    forEachOnRim(tile, (x, y) => {
      nexts[slotOnRim(x, y, tile.height)] = exits[box.at(tile.column + x, tile.row + y)];
    });
  });
  return { nexts, outflows };
}

/** What enters each tile at each slot of its rim. */
function inflowsOf(grid: LandGrid, tiles: readonly Tile[], crossings: ReturnType<typeof crossTile>[]): Float32Array[] {
  const firsts = tiles.map(({ column, row }) => slotOfCell(grid, row * grid.width + column));
  const places = new Map(firsts.map((first, index) => [first / RIM_SLOTS, index * RIM_SLOTS]));
  const receivers = new Int32Array(tiles.length * RIM_SLOTS);
  const inflows = new Float32Array(receivers.length);
  for (const [index, { nexts, outflows }] of crossings.entries()) {
    for (let slot = 0, own = index * RIM_SLOTS; slot < RIM_SLOTS; slot++, own++) {
      const place = nexts[slot] < 0 ? undefined : places.get(Math.floor(nexts[slot] / RIM_SLOTS));
      receivers[own] = place === undefined ? own : place + (nexts[slot] % RIM_SLOTS);
      if (place !== undefined) inflows[receivers[own]] += outflows[slot];
    }
  }
  accumulate(inflows, receivers, upstreamOrder(receivers));
  return tiles.map((_, index) => inflows.slice(index * RIM_SLOTS, (index + 1) * RIM_SLOTS));
}

function listRivers(
  { grid, box, stride, links, drained }: FlowBox,
  leastCells: number,
  cells: number[],
  areasM2: number[],
): void {
  for (let at = 0; at < links.length; at++) {
    if (drained[at] < leastCells || links[at] === HELD) continue;
    cells.push((box.row + Math.floor(at / stride)) * grid.width + box.column + (at % stride));
    areasM2.push(drained[at] * grid.cellM * grid.cellM);
  }
}

/** Writes a tile's links and flow, and returns its river cells. */
export function gatherTile(job: Job, { tile, inflows }: { tile: Tile; inflows: Float32Array }): RiverCells {
  const { land, riverCells = Infinity } = job;
  const { grid, flow } = land;
  const [cells, areas]: number[][] = [[], []];
  threadScratch().scoped(() => {
    const box = routed(job, tile);
    const given = box.floats();
    given.set(box.widths);
    forEachOnRim(tile, (x, y) => {
      given[box.at(tile.column + x, tile.row + y)] += inflows[slotOnRim(x, y, tile.height)];
    });
    box.gather(given);
    const { links, drained } = box;
    const codes = box.memory.array(Uint8Array, links.length);
    box.memory.kernels.codeFlow({ drained, links, codes, cells: links.length });
    if (riverCells < Infinity) listRivers(box, riverCells, cells, areas);
    writeCells(codes, box.box, tile, grid, flow);
    writeCells(links, box.box, tile, grid, land.links);
  });
  return { cells: Int32Array.from(cells), areasM2: Float32Array.from(areas) };
}

export interface Drainage {
  readonly lakes: Lake[];
  readonly rivers: RiverGraph;
}

export const drainage = defineProcess(
  { reads: ['heightsM', 'hollows'], writes: ['heightsM', 'links', 'flow', 'sedimentCm'] },
  async (land, settings: DrainageSettings, { tiles, crew }): Promise<Drainage> => {
    const job = { land, ...settings };
    const lakes: Lake[] = [];
    new Pits(land).drain((await crew.each(openPits, job, tiles)).flat(), settings.keepsLakes ? lakes : undefined);
    const inflows = inflowsOf(land.grid, tiles, await crew.each(crossTile, job, tiles));
    const items = tiles.map((tile, index) => ({ tile, inflows: inflows[index] }));
    return { lakes, rivers: joinRivers(land, tiles, await crew.each(gatherTile, job, items)) };
  },
);
