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
const [NS_A_SWEEP, NS_A_STEP, NS_A_LAND_CELL] = [45, 120, 520];
const [BYTES_A_LAND_CELL, BYTES_A_MARCHED_CELL] = [13, 48];
/** For each cell of the planet: the sea floor and the files; heights and classes. */
const NS_A_PLANET_CELL = 120;
/** Starting, the outline and compiling, which threads do not share; reading each pixel of the painting; the maps, up to their size. */
const [SECONDS_TO_START, NS_A_PIXEL, NS_A_MAP_PIXEL, MOST_MAP_PIXELS] = [3, 70, 900, 5e6];
const BYTES_A_PLANET_CELL = 5;
const BYTES_A_PIXEL = 3;
const BYTES_TO_START = 250e6;
const BYTES_A_THREAD = 80e6;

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
  const startSeconds = SECONDS_TO_START + 1e-9 * NS_A_PIXEL * shape.width * shape.height;
  const planetSeconds = 1e-9 * (NS_A_PLANET_CELL * cells + NS_A_MAP_PIXEL * Math.min(cells, MOST_MAP_PIXELS));
  const heldBytes = BYTES_TO_START + BYTES_A_PIXEL * shape.width * shape.height + BYTES_A_THREAD * threads;
  return {
    seconds: startSeconds + landSeconds / (isMarched ? 1 : threads) + planetSeconds / threads,
    bytes: costs.reduce(
      (sum, { bytes }) => sum + bytes,
      heldBytes + (BYTES_A_PLANET_CELL + (isMarched ? BYTES_A_MARCHED_CELL : 0)) * cells,
    ),
  };
}
