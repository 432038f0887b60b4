import type { Landscape } from '../erosion/problem.ts';
import type { CellGrid } from './lattice.ts';
import { strahlerOrders, upstreamOrder } from './network.ts';

/** A river from a source or a confluence to the next confluence or the sea. */
export interface Reach {
  /** Cells in downstream order. The last is the first of the next reach, or the sea cell at the mouth. */
  cells: Int32Array;
  /** Drained at the reach's lower end. */
  areaM2: number;
  /** Strahler order. */
  order: number;
  widthM: number;
}

/** Bankfull width = 2.70 A^0.352, with A in km² (Bieger et al. 2015). */
export const channelWidthM = (areaM2: number): number => 2.7 * (areaM2 / 1e6) ** 0.352;

/** The reaches of all channels that drain at least `minAreaM2`. */
export function riverReaches({ receivers, areaM2 }: Omit<Landscape, 'heightsM'>, minAreaM2: number): Reach[] {
  const channels = receivers.map((receiver, cell) => (areaM2[cell] >= minAreaM2 ? receiver : cell));
  const order = upstreamOrder(channels);
  const orders = strahlerOrders(channels, order);
  const donors = new Uint8Array(channels.length);
  for (const cell of order) donors[channels[cell]]++;
  const reaches: Reach[] = [];
  for (const start of order) {
    if (donors[start] === 1) continue;
    const cells = [start];
    let cell = start;
    do {
      cell = channels[cell];
      cells.push(cell);
    } while (donors[cell] === 1 && channels[cell] !== cell);
    const drainedM2 = areaM2[cells[cells.length - 2]];
    reaches.push({
      cells: Int32Array.from(cells),
      areaM2: drainedM2,
      order: orders[start],
      widthM: channelWidthM(drainedM2),
    });
  }
  return reaches;
}

/** A reach's cell centres as [x, y], in cells from the box's corner. Across a wrapped seam x runs on past the edge. */
export function reachPolyline({ cells }: Reach, { width }: Pick<CellGrid, 'width'>): [number, number][] {
  let x = cells[0] % width;
  return Array.from(cells, (cell) => {
    const step = (cell % width) - x;
    x += step - width * Math.round(step / width);
    return [x + 0.5, Math.floor(cell / width) + 0.5];
  });
}

export interface Mouth {
  /** The sea cell that the river enters. */
  cell: number;
  areaM2: number;
  sedimentM3PerYr: number;
}

/** Where at least `minAreaM2` drains into the sea. At a steady state a river carries off all its basin's uplift. */
export function riverMouths(
  { receivers, areaM2 }: Omit<Landscape, 'heightsM'>,
  { upliftMPerYr, cellM }: { upliftMPerYr: Float32Array; cellM: number },
  minAreaM2: number,
): Mouth[] {
  const order = upstreamOrder(receivers);
  const carried = new Float64Array(receivers.length);
  for (let i = order.length - 1; i >= 0; i--) {
    carried[receivers[order[i]]] += carried[order[i]] + Math.max(upliftMPerYr[order[i]], 0);
  }
  const mouths: Mouth[] = [];
  for (let cell = 0; cell < receivers.length; cell++) {
    if (receivers[cell] !== cell || areaM2[cell] === 0 || areaM2[cell] < minAreaM2) continue;
    mouths.push({ cell, areaM2: areaM2[cell], sedimentM3PerYr: carried[cell] * cellM ** 2 });
  }
  return mouths;
}
