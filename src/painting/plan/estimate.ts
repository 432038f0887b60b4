import { type BakeGrid, type Box, boxOf } from '../shape/grid.ts';
import type { Region } from '../shape/regions.ts';
import type { Plan } from './planner.ts';

/** How a bake is solved. */
export interface Method {
  readonly grid: BakeGrid;
  readonly solver: 'multigrid' | 'stepwise';
  readonly steps: number;
}

export interface RegionCost {
  readonly region: Region;
  readonly box: Box;
  readonly landCells: number;
  /** On one core of the reference machine. */
  readonly seconds: number;
  readonly bytes: number;
}

/** For each cell of land: a sweep over all levels, a step of the march, and all the other processes. */
const [NS_A_SWEEP, NS_A_STEP, NS_A_LAND_CELL] = [50, 120, 600];
const [BYTES_A_LAND_CELL, BYTES_A_MARCHED_CELL] = [12, 48];
/** For each cell of the planet: the sea floor and the files; heights and classes. */
const NS_A_PLANET_CELL = 150;
const BYTES_A_PLANET_CELL = 5;
const BYTES_A_PIXEL = 3;
const BYTES_TO_START = 250e6;
const BYTES_A_THREAD = 50e6;

/** The sweeps on each level of the fast solve. 1000 steps converge. */
export const sweepsFor = (steps: number): number => Math.min(40, Math.max(2, Math.round(steps / 250)));

export function regionCost({ shape }: Plan, region: Region, { grid, solver, steps }: Method): RegionCost {
  const box = boxOf(region, grid, shape);
  const landCells = Math.round(region.landPx * (shape.pixelM / grid.cellM) ** 2);
  const erosionNs = solver === 'stepwise' ? NS_A_STEP * steps : NS_A_SWEEP * sweepsFor(steps);
  return {
    region,
    box,
    landCells,
    seconds: 1e-9 * (erosionNs + NS_A_LAND_CELL) * landCells,
    bytes: BYTES_A_LAND_CELL * landCells,
  };
}

/** Wall time on the reference machine, and peak memory, on so many threads. */
export function bakeCost({ shape }: Plan, costs: readonly RegionCost[], { grid, solver }: Method, threads: number) {
  const cells = grid.width * grid.height;
  const isMarched = solver === 'stepwise';
  const landSeconds = costs.reduce((sum, { seconds }) => sum + seconds, 0);
  const heldBytes = BYTES_TO_START + BYTES_A_PIXEL * shape.width * shape.height + BYTES_A_THREAD * threads;
  return {
    seconds: landSeconds / (isMarched ? 1 : threads) + (1e-9 * NS_A_PLANET_CELL * cells) / threads,
    bytes: costs.reduce(
      (sum, { bytes }) => sum + bytes,
      heldBytes + (BYTES_A_PLANET_CELL + (isMarched ? BYTES_A_MARCHED_CELL : 0)) * cells,
    ),
  };
}
