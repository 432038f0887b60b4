import { clamp, lerp } from '../../core/math/curves.ts';
import { leastDropM } from '../drainage/links.ts';
import type { Band } from './band.ts';
import { type Cylinder, lowestNeighbour } from './cylinder.ts';

const PLATFORM_GRADIENT = 0.012;
const CLIFF_GRADIENT = 1.5;
/** So that the cut has ended by the edge of the band. */
export const MAX_FACE_M = 60;

/** The band's indices, nearest the water first. */
function fromTheWater({ distancesM, reachM }: Band, cellM: number): Int32Array {
  const rankOf = (distanceM: number) => Math.floor((4 * distanceM) / cellM);
  const starts = new Int32Array(rankOf(reachM) + 3);
  for (let i = 0; i < distancesM.length; i++) starts[rankOf(distancesM[i]) + 1]++;
  for (let rank = 1; rank < starts.length; rank++) starts[rank] += starts[rank - 1];
  const order = new Int32Array(distancesM.length);
  for (let i = 0; i < order.length; i++) order[starts[rankOf(distancesM[i])]++] = i;
  return order;
}

/**
 * Planes the land down to a platform as far in as the shore has retreated, which leaves a cliff where the ground was
 * high. No cell is cut as low as its lowest neighbour, and none is raised, so all that drained still does.
 */
export function cutCliffs(
  world: Cylinder,
  inland: Band,
  retreatAtM: (cell: number) => number,
  onCut: (cell: number, depthM: number, isPlaned: boolean) => void,
): void {
  const { heightsM, cellM } = world;
  for (const i of fromTheWater(inland, cellM)) {
    const cell = inland.cells[i];
    const distanceM = inland.distancesM[i];
    const beforeM = heightsM[cell];
    const platformM = PLATFORM_GRADIENT * distanceM;
    if (beforeM <= platformM) continue;
    const retreatM = retreatAtM(cell);
    // Never under a cell wide, or the cliff would follow the grid's staircase.
    const faceM = Math.max(
      cellM + Math.min(cellM, retreatM),
      Math.min((beforeM - platformM) / CLIFF_GRADIENT, MAX_FACE_M),
    );
    const kept = clamp((distanceM - retreatM) / faceM + 0.5, 0, 1);
    if (kept === 1) continue;
    const belowM = Math.max(heightsM[lowestNeighbour(world, cell)], 0);
    const afterM = Math.max(lerp(platformM, beforeM, kept), belowM + leastDropM(belowM));
    if (afterM >= beforeM) continue;
    heightsM[cell] = afterM;
    onCut(cell, beforeM - heightsM[cell], kept === 0);
  }
}
