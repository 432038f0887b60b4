import { estimateErosion } from '../../processes/erosion/erosion.ts';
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

/** Beside erosion itself: a region's fields, rivers and statistics. */
const NS_A_LAND_CELL = 400;
const BYTES_A_BOX_CELL = 10;
/** For each cell of the planet: the coast pass and the files; heights, classes and flow; and what the coast pass adds. */
const NS_A_PLANET_CELL = 220;
const BYTES_A_PLANET_CELL = 6;
const COAST_BYTES_A_PLANET_CELL = 9;
const BYTES_A_PIXEL = 3;
const BYTES_TO_START = 250e6;

export function regionCost({ shape }: Plan, region: Region, { grid, solver, steps }: Method): RegionCost {
  const box = boxOf(region, grid, shape);
  const landCells = Math.round(region.landPx * (shape.pixelM / grid.cellM) ** 2);
  const erosion = estimateErosion({ ...box, landCells, solver, steps, coarsening: grid.coarsening });
  return {
    region,
    box,
    landCells,
    seconds: erosion.seconds + 1e-9 * NS_A_LAND_CELL * landCells,
    bytes: erosion.bytes + BYTES_A_BOX_CELL * box.width * box.height,
  };
}

/** Wall time on the reference machine, and peak memory, with so many regions solved at once. */
export function bakeCost({ shape }: Plan, costs: readonly RegionCost[], grid: BakeGrid, jobs: number) {
  const busy = costs.slice(0, jobs).map(() => 0);
  for (const { seconds } of costs) busy[busy.indexOf(Math.min(...busy))] += seconds;
  const largest = costs.map(({ bytes }) => bytes).sort((a, b) => b - a);
  const solvingBytes = largest.slice(0, jobs).reduce((sum, bytes) => sum + bytes, 0);
  const cells = grid.width * grid.height;
  const heldBytes = BYTES_TO_START + BYTES_A_PIXEL * shape.width * shape.height + BYTES_A_PLANET_CELL * cells;
  return {
    seconds: Math.max(...busy) + 1e-9 * NS_A_PLANET_CELL * cells,
    bytes: heldBytes + Math.max(solvingBytes, COAST_BYTES_A_PLANET_CELL * cells),
  };
}
