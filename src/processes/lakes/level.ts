/** A lake whose level is given: the outline around it is raised or lowered, before any detail is solved. */
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { siteDistances } from '../../core/math/distance.ts';
import { LEAST_FALL } from '../drainage/directions.ts';
import { receiversOf } from '../drainage/neighbours.ts';
import { upstreamOrder } from '../drainage/network.ts';
import { wrapsX } from '../land.ts';
import type { Fields } from '../process.ts';

/** The usual gradient of the land that is tilted to meet the lake. */
const TILT = 0.08;

export function bringToLevel(outline: Fields<'heightsM' | 'links'>, cells: readonly number[], levelM: number): void {
  const { grid, heightsM } = outline;
  const solvedM = cells.reduce((lowest, cell) => Math.min(lowest, heightsM[cell]), Infinity);
  const isLake = new Uint8Array(heightsM.length);
  for (const cell of cells) isLake[cell] = 1;
  const distances = siteDistances(isLake, { ...grid, wrapsX: wrapsX(grid) });
  const reach = Math.max(8, Math.abs(levelM - solvedM) / TILT / grid.cellM);
  for (let cell = 0; cell < heightsM.length; cell++) {
    const heightM = heightsM[cell];
    const movedM = heightM < solvedM ? (heightM * levelM) / solvedM : heightM + levelM - solvedM;
    heightsM[cell] = lerp(movedM, heightM, smoothstep((distances[cell] - 2) / reach));
  }
  // A lowered lake cuts a gorge to the sea, and a raised one fills the valleys that enter it.
  const receivers = receiversOf(outline);
  const order = upstreamOrder(receivers);
  for (const cell of levelM < solvedM ? order.toReversed() : []) {
    heightsM[receivers[cell]] = Math.min(heightsM[receivers[cell]], heightsM[cell] * (1 - LEAST_FALL));
  }
  for (const cell of order) heightsM[cell] = Math.max(heightsM[cell], heightsM[receivers[cell]] * (1 + LEAST_FALL));
}
