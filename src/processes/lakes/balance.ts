/** Whether a lake's basin brings it as much water as it loses to the air. */
import { sharedArray } from '../../core/shared-array.ts';
import { type ClimateSettings, climateOf } from '../climate/climate.ts';
import { receiversOf } from '../drainage/neighbours.ts';
import { accumulate, upstreamOrder } from '../drainage/network.ts';
import { type LandGrid, rowWidth } from '../land.ts';
import type { Fields } from '../process.ts';

/** For each cell of a world's outline, in a year. */
export interface WaterBalance {
  readonly grid: LandGrid;
  readonly inflowsM3: Float32Array;
  /** What open water there loses beyond its rain. */
  readonly lossesM: Float32Array;
}

/** A lake whose inflow would keep less than this share of it wet is a salt flat. */
const LEAST_WET_SHARE = 0.5;

/** What the air could take up in a year: 300 + 25 T + 0.05 T³ (Turc 1954). */
export const thirstMm = (meanC: number): number => Math.max(0, 300 + 25 * meanC + 0.05 * meanC * meanC * meanC);

/** R = P (1 − √(φ tanh(1/φ) (1 − e^−φ))), where φ is thirst over rain (Budyko 1974). */
export function runoffMm(rainMm: number, thirstMm: number): number {
  const dryness = thirstMm / rainMm;
  return rainMm > 0 ? rainMm * (1 - Math.sqrt(dryness * Math.tanh(1 / dryness) * (1 - Math.exp(-dryness)))) : 0;
}

export function waterBalance(outline: Fields<'heightsM' | 'links'>, settings: ClimateSettings): WaterBalance {
  const { grid, heightsM } = outline;
  // Rain is found only where there is some land, and a lake may lie on the shore.
  const water = Uint8Array.from(heightsM, (heightM) => (heightM > 0 ? 0 : 254));
  const { meanC, rainMm } = climateOf({ ...grid, heightsM, water }, settings);
  const [inflowsM3, lossesM] = [0, 1].map(() => sharedArray(Float32Array, heightsM.length));
  for (let cell = 0; cell < heightsM.length; cell++) {
    const areaM2 = heightsM[cell] > 0 ? grid.cellM ** 2 * rowWidth(grid, Math.floor(cell / grid.width)) : 0;
    inflowsM3[cell] = (areaM2 * runoffMm(rainMm[cell], thirstMm(meanC[cell]))) / 1000;
    lossesM[cell] = (thirstMm(meanC[cell]) - rainMm[cell]) / 1000;
  }
  const receivers = receiversOf(outline);
  return { grid, inflowsM3: accumulate(inflowsM3, receivers, upstreamOrder(receivers)), lossesM };
}

/** For a lake over some cells of a grid. */
export function driesOut(
  { grid: outline, inflowsM3, lossesM }: WaterBalance,
  grid: LandGrid,
  cells: readonly number[],
): boolean {
  let [inflowM3, lostM3] = [0, 0];
  for (const cell of cells) {
    const row = Math.floor(cell / grid.width);
    const node =
      Math.floor((row * outline.height) / grid.height) * outline.width +
      Math.floor(((cell % grid.width) * outline.width) / grid.width);
    inflowM3 = Math.max(inflowM3, inflowsM3[node]);
    lostM3 += lossesM[node] * grid.cellM ** 2 * rowWidth(grid, row);
  }
  return inflowM3 < LEAST_WET_SHARE * lostM3;
}
