import { MinHeap } from '../../hydrology/heap.ts';
import { leastDropM } from '../../hydrology/links.ts';
import { lerp } from '../../math/curves.ts';
import type { Band } from './band.ts';
import { type Cylinder, lowestNeighbour, neighbour } from './cylinder.ts';

/** The share of the seaward band that sand may turn to land. */
export const MAX_ADVANCE_SHARE = 0.6;
const BEACH_GRADIENT = 0.01;
/** Water is never shallower, so that its sign tells it from land. */
export const LEAST_DEPTH_M = 0.01;
const MOUTH_DEPTH_M = 0.3;
const PROFILE_STEPS = 1024;

/** Depth ∝ distance^(2/3) (Dean 1977), eased to meet the sea floor level at the band's edge. */
const PROFILE = Float32Array.from({ length: PROFILE_STEPS + 2 }, (_, i) => {
  const t = Math.min(i / PROFILE_STEPS, 1);
  return (t * (2 - t)) ** (2 / 3);
});

/** The mean of the profile: a metre of advance takes this share of the floor's depth in sand. */
export const MEAN_PROFILE = PROFILE.reduce((sum, share) => sum + share, 0) / PROFILE.length;

/** The bed at a distance from the old waterline, once the shore has advanced and pressed its profile seaward. */
export function bedM(distanceM: number, advanceM: number, reachM: number, floorM: number): number {
  if (distanceM < advanceM) return BEACH_GRADIENT * (advanceM - distanceM);
  const along = PROFILE_STEPS * Math.min((distanceM - advanceM) / (reachM - advanceM), 1);
  const step = Math.floor(along);
  return Math.min(floorM * lerp(PROFILE[step], PROFILE[step + 1], along - step), -LEAST_DEPTH_M);
}

/** The factor on every advance at which the beaches hold the supply, by false position; or the most that helps. */
export function closeBudget(laidM3At: (factor: number) => number, supplyM3: number): number {
  let low = { factor: 0, laidM3: 0 };
  let high: typeof low | undefined;
  let factor = 1;
  for (let trial = 0; trial < 16 && supplyM3 > 0; trial++) {
    const laidM3 = laidM3At(factor);
    if (laidM3 <= supplyM3) low = { factor, laidM3 };
    else high = { factor, laidM3 };
    if (low.laidM3 > 0.9995 * supplyM3) break;
    // Aimed just short, since more may not be laid than there is.
    const aimM3 = 0.9998 * supplyM3;
    factor = high
      ? lerp(low.factor, high.factor, (aimM3 - low.laidM3) / (high.laidM3 - low.laidM3))
      : factor * Math.min((aimM3 / laidM3) ** 1.5, 4);
  }
  return low.factor;
}

/** Floods the new beach from the sea. Returns, for each of its cells, one more than the step that leads down. */
function slopeToSea(world: Cylinder, beach: Int32Array): Uint8Array {
  const { heightsM, land } = world;
  const ways = new Uint8Array(heightsM.length);
  const front = new MinHeap();
  for (const cell of beach) {
    for (let step = 0; step < 8 && ways[cell] === 0; step++) {
      const next = neighbour(world, cell, step);
      if (land[next] || heightsM[next] > 0) continue;
      ways[cell] = step + 1;
      front.push(cell, heightsM[cell]);
    }
  }
  while (front.size > 0) {
    const cell = front.pop();
    for (let step = 0; step < 8; step++) {
      const next = neighbour(world, cell, step);
      if (land[next] || heightsM[next] <= 0 || ways[next]) continue;
      ways[next] = (step ^ 1) + 1;
      heightsM[next] = Math.max(heightsM[next], heightsM[cell] + leastDropM(heightsM[cell]));
      front.push(next, heightsM[next]);
    }
  }
  return ways;
}

/** Lets all the water that reached the old shore cross the new beach. Rivers keep an open channel. */
export function drainBeaches(world: Cylinder, inland: Band, seaward: Band, riverCells: number[]): void {
  const { heightsM, cellM } = world;
  const beach = seaward.cells.filter((cell) => heightsM[cell] > 0);
  const ways = slopeToSea(world, beach);
  // A pond that sand would have filled has no way out, and stays a pond.
  for (const cell of beach) if (ways[cell] === 0) heightsM[cell] = -LEAST_DEPTH_M;
  const wayDown = (from: number) => {
    const cells: number[] = [];
    for (let cell = from; ways[cell] > 0; cell = neighbour(world, cell, ways[cell] - 1)) cells.push(cell);
    return cells;
  };
  for (const mouth of riverCells) for (const cell of wayDown(mouth)) heightsM[cell] = -MOUTH_DEPTH_M;
  for (let i = 0; i < inland.cells.length; i++) {
    const shore = inland.cells[i];
    if (inland.distancesM[i] > 2 * cellM || heightsM[shore] <= 0) continue;
    if (heightsM[lowestNeighbour(world, shore)] < heightsM[shore]) continue;
    const [way = []] = Array.from({ length: 8 }, (_, step) => wayDown(neighbour(world, shore, step)))
      .filter((cells) => cells.length > 0)
      .sort((a, b) => a.length - b.length);
    for (const [along, cell] of way.entries()) {
      heightsM[cell] = Math.min(heightsM[cell], heightsM[shore] * (1 - (along + 1) / (way.length + 1)));
    }
  }
}
