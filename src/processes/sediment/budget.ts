/**
 * What rivers carry. At a steady state a basin sheds all that it rises. Each deposit is taken from the load that comes
 * down to it, and what is left goes on.
 */
import type { Tile } from '../../core/geometry/grid.ts';
import { accumulate } from '../drainage/network.ts';
import { ownAreasM2, type RiverGraph } from '../drainage/river-graph.ts';
import { rowWidth } from '../land.ts';
import type { Fields, Site } from '../process.ts';
import { forEachRow } from '../stamps.ts';

/** The years whose load is laid down: about those since the last cold age. */
export const BUDGET_YR = 10_000;
/** Where a basin's valleys ask for more than this share of its load, all their floors thin alike. */
const MOST_HELD = 0.5;

/** Writes what each node carries in a year if nothing is laid down. */
export function findLoads(rivers: RiverGraph, upliftMPerYr: Float32Array, loads: Float64Array): void {
  const ownM2 = ownAreasM2(rivers);
  for (let node = 0; node < loads.length; node++) loads[node] = ownM2[node] * upliftMPerYr[node];
  accumulate(loads, rivers.receivers, rivers.order);
}

/**
 * From the headwaters down, writes the share that each node gets of the deposit that it asks for. Returns what is laid
 * at each node and above it.
 */
export function ration(
  { receivers, order }: RiverGraph,
  loads: Float64Array,
  askedM3: Float64Array,
  shares: Float32Array,
) {
  const allAskedM3 = accumulate(askedM3.slice(), receivers, order);
  const heldM3 = new Float64Array(loads.length);
  const lay = (node: number) => {
    if (askedM3[node] === 0) return;
    const suppliedM3 = BUDGET_YR * loads[node];
    const leftM3 = Math.max(0, suppliedM3 - heldM3[node]);
    shares[node] = Math.min(1, (MOST_HELD * suppliedM3) / allAskedM3[node], leftM3 / askedM3[node]);
    heldM3[node] += shares[node] * askedM3[node];
  };
  for (let i = order.length - 1; i >= 0; i--) {
    lay(order[i]);
    heldM3[receivers[order[i]]] += heldM3[order[i]];
  }
  for (let node = 0; node < receivers.length; node++) if (receivers[node] === node) lay(node);
  return heldM3;
}

export function weighTile({ grid, sedimentCm }: Fields<'sedimentCm'>, tile: Tile): number {
  let volume = 0;
  forEachRow(grid, tile, (start, end) => {
    let sumCm = 0;
    for (let cell = start; cell < end; cell++) sumCm += sedimentCm[cell];
    volume += sumCm * rowWidth(grid, Math.floor(start / grid.width));
  });
  return (volume * grid.cellM * grid.cellM) / 100;
}

/** The volume of all the loose ground in some tiles. */
export const sedimentM3 = async ({ grid, sedimentCm }: Fields<'sedimentCm'>, { tiles, crew }: Site): Promise<number> =>
  (await crew.each(weighTile, { grid, sedimentCm }, tiles)).reduce((sum, volumeM3) => sum + volumeM3, 0);
