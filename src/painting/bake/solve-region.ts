import { wrap } from '../../core/math/curves.ts';
import { type Mouth, riverMouths } from '../../processes/drainage/rivers.ts';
import { erode } from '../../processes/erosion/erosion.ts';
import { CHANNEL_CELLS, type LandStatistics, measureLand } from '../../processes/erosion/statistics.ts';
import type { Method } from '../plan/estimate.ts';
import type { Plan } from '../plan/planner.ts';
import { stampCraters } from './crater.ts';
import { flowCode, type Planet } from './planet.ts';
import { forEachLandCell, regionProblem } from './region-problem.ts';
import { riverAreaM2, riverFeatures } from './rivers.ts';

export interface RegionJob {
  readonly plan: Plan;
  readonly planet: Planet;
  readonly method: Method;
  readonly ids: readonly number[];
  /** Shared: the share done of each region. It is 1 from just before the region starts to write to the planet. */
  readonly progress: Float32Array;
  /** Shared: if given, it is told the cell of the planet that each land cell drains to. */
  readonly receivers?: Int32Array;
}

export interface SolvedRegion {
  readonly id: number;
  /** For each class that the region holds. */
  readonly statistics: ReadonlyMap<number, LandStatistics>;
  readonly heldCells: number;
  readonly rivers: string[];
  /** With cells counted on the planet. */
  readonly mouths: Mouth[];
}

/** The share of a region's time that goes to erosion. */
const EROSION_SHARE = 0.9;

/** Erodes regions, and writes their land into the planet. */
export const solveRegions = (job: RegionJob): SolvedRegion[] => job.ids.map((id) => solveRegion(job, id));

function solveRegion({ plan, planet, method, progress, receivers }: RegionJob, id: number): SolvedRegion {
  const { grid } = planet;
  const { box, problem, classes, heldCells } = regionProblem(plan, planet, id, method);
  const landscape = erode(problem, (share) => {
    progress[id] = EROSION_SHARE * share;
  });
  const minAreaM2 = riverAreaM2(plan);
  /** Nothing for the water beyond a pole. */
  const planetCell = (inBox: number) => {
    const row = box.row + Math.floor(inBox / box.width);
    return row >= 0 && row < grid.height ? row * grid.width + wrap(box.column + (inBox % box.width), grid.width) : null;
  };
  const mouths = riverMouths(landscape, problem, minAreaM2).flatMap((mouth) => {
    const cell = planetCell(mouth.cell);
    return cell === null ? [] : { ...mouth, cell };
  });
  stampCraters(landscape, problem, classes, plan.legend);
  const byClass = measureLand(landscape, problem, {
    groups: classes,
    groupCount: plan.legend.classes.length,
    channelAreaM2: CHANNEL_CELLS * grid.full.cellM ** 2,
  });
  const statistics = new Map([...byClass.entries()].filter(([, { cells }]) => cells > 0));
  const rivers = riverFeatures(landscape, box, grid, id, minAreaM2);

  progress[id] = 1;
  const cellsPerM2 = 1 / grid.cellM ** 2;
  forEachLandCell(plan, planet, id, (cell, onPlanet) => {
    planet.heightsM[onPlanet] = landscape.heightsM[cell];
    planet.flow[onPlanet] = flowCode(landscape.areaM2[cell] * cellsPerM2);
    if (receivers) receivers[onPlanet] = planetCell(landscape.receivers[cell]) ?? onPlanet;
  });
  return { id, statistics, heldCells, rivers, mouths };
}

/** Takes out whatever a region that was stopped had written. */
export function eraseRegion(plan: Plan, planet: Planet, id: number): void {
  forEachLandCell(plan, planet, id, (_, onPlanet) => {
    planet.heightsM[onPlanet] = 0;
    planet.flow[onPlanet] = 0;
  });
}
