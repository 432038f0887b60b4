/** The cells that drain more than some area, as a network that is small enough for one thread to walk. */

import type { Tile } from '../../core/geometry/grid.ts';
import { sharedArray, sharedCopy } from '../../core/shared-array.ts';
import type { LandGrid } from '../land.ts';
import { type Fields, type Site, TILE_CELLS } from '../process.ts';
import { type Raster, valueAt } from '../sampling.ts';
import { linkLengthM, neighbour } from './neighbours.ts';
import { upstreamOrder } from './network.ts';

/** Those of one tile, in rising order. */
export interface RiverCells {
  readonly cells: Int32Array;
  readonly areasM2: Float32Array;
}

/** Each array has a value for each node. The last cell of land on a river is an outlet, and its own receiver. */
export interface RiverGraph extends RiverCells {
  readonly receivers: Int32Array;
  /** The length of the link that leaves each node. */
  readonly lengthsM: Float32Array;
  /** The donor that drains the most, or −1 at a source. */
  readonly mainDonors: Int32Array;
  /** Every node but the outlets, each after its receiver. */
  readonly order: Int32Array;
  /** Where each tile's nodes start and end, for the tiles of the whole grid in rows. */
  readonly spans: Int32Array;
}

const tileOf = (width: number, column: number, row: number): number =>
  Math.floor(row / TILE_CELLS) * Math.ceil(width / TILE_CELLS) + Math.floor(column / TILE_CELLS);

/** The node at a cell of a grid so many cells wide, or −1. */
export function nodeAt({ cells, spans }: Pick<RiverGraph, 'cells' | 'spans'>, width: number, cell: number): number {
  const tile = tileOf(width, cell % width, Math.floor(cell / width));
  for (let low = spans[2 * tile], high = spans[2 * tile + 1]; low < high; ) {
    const middle = (low + high) >> 1;
    if (cells[middle] === cell) return middle;
    if (cells[middle] < cell) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** The first of a tile's nodes, and the one after its last. */
export function nodesOfTile(
  { spans }: Pick<RiverGraph, 'spans'>,
  { width }: LandGrid,
  { column, row }: Tile,
): number[] {
  const index = tileOf(width, column, row);
  return [spans[2 * index], spans[2 * index + 1]];
}

type Unordered = Pick<RiverGraph, 'cells' | 'spans' | 'receivers' | 'lengthsM'>;

export function linkRivers(
  { land: { grid, links }, rivers }: { land: Fields<'links'>; rivers: Unordered },
  tile: Tile,
): void {
  const { cells, receivers, lengthsM } = rivers;
  for (let [node, end] = nodesOfTile(rivers, grid, tile); node < end; node++) {
    const next = neighbour(grid, cells[node], links[cells[node]]);
    const receiver = next < 0 ? -1 : nodeAt(rivers, grid.width, next);
    receivers[node] = receiver < 0 ? node : receiver;
    lengthsM[node] = linkLengthM(grid, (cells[node] / grid.width) | 0, links[cells[node]]);
  }
}

function findMainDonors(receivers: Int32Array, areasM2: Float32Array, mainDonors: Int32Array): void {
  mainDonors.fill(-1);
  for (let node = 0; node < receivers.length; node++) {
    const receiver = receivers[node];
    if (receiver !== node && (mainDonors[receiver] < 0 || areasM2[node] > areasM2[mainDonors[receiver]]))
      mainDonors[receiver] = node;
  }
}

export async function joinRivers(
  land: Fields<'links'>,
  { tiles, crew }: Site,
  parts: RiverCells[],
): Promise<RiverGraph> {
  const { grid } = land;
  const count = parts.reduce((sum, { cells }) => sum + cells.length, 0);
  const [cells, receivers, mainDonors] = [0, 1, 2].map(() => sharedArray(Int32Array, count));
  const [areasM2, lengthsM] = [0, 1].map(() => sharedArray(Float32Array, count));
  const spans = sharedArray(Int32Array, 2 * (tileOf(grid.width, grid.width - 1, grid.height - 1) + 1));
  let filled = 0;
  for (const [index, part] of parts.entries()) {
    cells.set(part.cells, filled);
    areasM2.set(part.areasM2, filled);
    spans.set([filled, filled + part.cells.length], 2 * tileOf(grid.width, tiles[index].column, tiles[index].row));
    filled += part.cells.length;
  }
  if (count > 0) await crew.each(linkRivers, { land, rivers: { cells, spans, receivers, lengthsM } }, tiles);
  findMainDonors(receivers, areasM2, mainDonors);
  const order = sharedCopy(Int32Array, upstreamOrder(receivers));
  return { cells, areasM2, receivers, lengthsM, mainDonors, order, spans };
}

/** What drains to each node from the hillsides, and not through another node. */
export function ownAreasM2({ areasM2, receivers, order }: RiverGraph): Float64Array {
  const ownM2 = new Float64Array(areasM2);
  for (let i = 0; i < order.length; i++)
    ownM2[receivers[order[i]]] = Math.max(0, ownM2[receivers[order[i]]] - areasM2[order[i]]);
  return ownM2;
}

export function readAtCell(raster: Raster<Float32Array>, grid: LandGrid, cell: number): number {
  const row = Math.floor(cell / grid.width);
  return valueAt(raster, grid, (cell - row * grid.width + 0.5) / grid.width, (row + 0.5) / grid.height);
}

export const readAtNodes = ({ cells }: RiverGraph, grid: LandGrid, raster: Raster<Float32Array>): Float32Array =>
  new Float32Array(cells.length).map((_, node) => readAtCell(raster, grid, cells[node]));

/** Visits the nodes in a box, which may run round the seam, with each one's place in the box. */
export function forEachNodeIn(
  { cells, spans }: RiverGraph,
  grid: LandGrid,
  box: Tile,
  visit: (node: number, at: number) => void,
) {
  const { width } = grid;
  const bottom = Math.min(grid.height, box.row + box.height);
  const laps = grid.shape === 'flat' ? [0] : [-width, 0, width];
  for (let top = TILE_CELLS * Math.floor(Math.max(0, box.row) / TILE_CELLS); top < bottom; top += TILE_CELLS) {
    for (let left = 0; left < width; left += TILE_CELLS) {
      const tile = tileOf(width, left, top);
      for (const lap of laps) {
        if (left + lap >= box.column + box.width || left + lap + TILE_CELLS <= box.column) continue;
        for (let node = spans[2 * tile]; node < spans[2 * tile + 1]; node++) {
          const row = (cells[node] / width) | 0;
          const x = cells[node] - row * width + lap - box.column;
          if (row >= box.row && row < bottom && x >= 0 && x < box.width) visit(node, (row - box.row) * box.width + x);
        }
      }
    }
  }
}
