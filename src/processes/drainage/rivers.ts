import { power } from '../../core/math/power.ts';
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
export const channelWidthM = (areaM2: number): number => 2.7 * power(areaM2 / 1e6, 0.352);

/** The reaches of all channels that drain at least `minAreaM2`. */
export function riverReaches(
  { receivers, areaM2 }: { receivers: Int32Array; areaM2: Float32Array },
  minAreaM2: number,
): Reach[] {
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
