/**
 * Drainage: opens every pit, then finds where each cell drains and how much drains through it. Tiles are routed apart,
 * and joined through the cells on their rims (Barnes 2017).
 */
import { type Tile, tileCount } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { LAKE_BED, type LandGrid } from '../land.ts';
import { defineProcess, type Fields, TILE_CELLS } from '../process.ts';
import { writeCells } from '../sampling.ts';
import { HELD } from './directions.ts';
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

const boxOver = ({ land, seed }: Job, tile: Tile) => new FlowBox(land.grid, tile, seed, threadScratch());

/** Drains the pits whose way out lies within a tile, and returns the others. Lake beds are left for the end. */
export function drainPits({ land, keepsLakes }: Job, { tile, pits }: { tile: Tile; pits: number[] }): number[] {
  return keepsLakes && pits.some((cell) => land.hollows[cell] === LAKE_BED) ? pits : new Pits(land, tile).drain(pits);
}

/** The same for all the pits of a tile. */
export function openPits(job: Job, tile: Tile): number[] {
  const pits = threadScratch().scoped(() => {
    const box = boxOver(job, tile).load(job.land.heightsM);
    const { heightsM: heights, links, stride, order: list } = box;
    const count = box.memory.kernels.listPits({ heights, links, stride, cells: links.length, list });
    return Array.from(list.subarray(0, count), (at) => box.cellAt(at));
  });
  return drainPits(job, { tile, pits });
}

/** The sides of the tiles that the pits still left are tried in, in turn. */
const LATER_SIDES = [TILE_CELLS, 3.25 * TILE_CELLS];

/** Pits in tiles that are set off by half a side, so that those on the rims of earlier tiles lie inside. */
function inOffsetTiles({ width, height }: LandGrid, pits: readonly number[], side: number) {
  const items = new Map<number, { tile: Tile; pits: number[] }>();
  const spanAround = (place: number, end: number) => {
    const middle = side * Math.round(place / side);
    return [Math.max(0, middle - side / 2), Math.min(end, middle + side / 2)];
  };
  for (const pit of pits) {
    const [[column, right], [row, bottom]] = [
      spanAround(pit % width, width),
      spanAround(Math.floor(pit / width), height),
    ];
    const corner = row * width + column;
    if (!items.has(corner))
      items.set(corner, { tile: { column, row, width: right - column, height: bottom - row }, pits: [] });
    items.get(corner)?.pits.push(pit);
  }
  return [...items.values()];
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

/** Writes a tile's links. For each slot of its rim: the slot of the next tile that water entering there reaches, and the tile's own outflow. */
export function crossTile(job: Job, tile: Tile) {
  const { grid } = job.land;
  const [nexts, outflows] = [new Int32Array(RIM_SLOTS).fill(-1), new Float32Array(RIM_SLOTS)];
  threadScratch().scoped(() => {
    const box = boxOver(job, tile).load(job.land.heightsM);
    box.findReceivers(JITTER);
    box.gather();
    const { links, receivers, order, drained, heightsM } = box;
    writeCells(links, box.box, tile, grid, job.land.links);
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

/** What enters each tile at each slot of its rim, tile after tile. */
function inflowsOf(grid: LandGrid, tiles: readonly Tile[], crossings: ReturnType<typeof crossTile>[]): Float32Array {
  const firsts = tiles.map(({ column, row }) => slotOfCell(grid, row * grid.width + column));
  const places = new Int32Array(tileCount(grid, TILE_CELLS)).fill(-1);
  for (const [index, first] of firsts.entries()) places[first / RIM_SLOTS] = index * RIM_SLOTS;
  const receivers = new Int32Array(tiles.length * RIM_SLOTS);
  const inflows = sharedArray(Float32Array, receivers.length);
  for (const [index, { nexts, outflows }] of crossings.entries()) {
    for (let slot = 0, own = index * RIM_SLOTS; slot < RIM_SLOTS; slot++, own++) {
      const place = nexts[slot] < 0 ? -1 : places[(nexts[slot] / RIM_SLOTS) | 0];
      receivers[own] = place < 0 ? own : place + (nexts[slot] % RIM_SLOTS);
      if (place >= 0) inflows[receivers[own]] += outflows[slot];
    }
  }
  accumulate(inflows, receivers, upstreamOrder(receivers));
  return inflows;
}

/** Writes a tile's flow, and returns its river cells. */
export function gatherTile(
  job: Job & { inflows: Float32Array },
  { tile, index }: { tile: Tile; index: number },
): RiverCells {
  const { land, inflows, riverCells = Infinity } = job;
  const { grid } = land;
  return threadScratch().scoped(() => {
    const box = boxOver(job, tile).loadLinks(land.links);
    const { links, drained, memory, order: list } = box;
    drained.set(box.widths);
    forEachOnRim(tile, (x, y) => {
      drained[box.at(tile.column + x, tile.row + y)] += inflows[index * RIM_SLOTS + slotOnRim(x, y, tile.height)];
    });
    box.gather(drained);
    const codes = memory.array(Uint8Array, links.length);
    memory.kernels.codeFlow({ drained, links, codes, cells: links.length });
    writeCells(codes, box.box, tile, grid, land.flow);
    const count = memory.kernels.listRivers({ drained, links, cells: links.length, least: riverCells, list });
    const rivers = { cells: new Int32Array(count), areasM2: new Float32Array(count) };
    for (let i = 0; i < count; i++) {
      rivers.cells[i] = box.cellAt(list[i]);
      rivers.areasM2[i] = drained[list[i]] * grid.cellM * grid.cellM;
    }
    return rivers;
  });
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
    let pits = (await crew.each(openPits, job, tiles)).flat();
    for (const side of LATER_SIDES)
      pits = (await crew.each(drainPits, job, inOffsetTiles(land.grid, pits, side))).flat();
    new Pits(land).drain(pits, settings.keepsLakes ? lakes : undefined);
    const inflows = inflowsOf(land.grid, tiles, await crew.each(crossTile, job, tiles));
    const items = tiles.map((tile, index) => ({ tile, index }));
    const parts = await crew.each(gatherTile, { ...job, inflows }, items);
    return { lakes, rivers: await joinRivers(land, { tiles, crew }, parts) };
  },
);
