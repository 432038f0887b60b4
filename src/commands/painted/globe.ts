/** The whole world in seconds: a bake on a coarse grid, held in memory, with its climate. */

import { emptyPlanet } from '../../painting/bake/planet.ts';
import { solvePlanet } from '../../painting/bake/solve.ts';
import type { WorldMap } from '../../painting/maps/image.ts';
import { type Survey, shrunkBy } from '../../painting/maps/survey.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import { type BakeGrid, coarsened } from '../../painting/shape/grid.ts';
import { sketched } from '../../painting/sketch/sketch.ts';
import type { Climate } from '../../processes/climate/climate.ts';
import { receiversOf } from '../../processes/drainage/neighbours.ts';
import type { LandGrid } from '../../processes/land.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import { Pool } from '../tasks.ts';
import { surveyPlanet } from './bake-files.ts';
import { crewOn } from './crew.ts';

export const GLOBE_LAYERS = [
  'satellite',
  'relief',
  'class',
  'uplift',
  'erodibility',
  'drainage',
  'slope',
  'basins',
  'temperature',
  'rain',
  'koppen',
] as const;

export interface Globe {
  readonly survey: Survey;
  readonly climate: Climate;
  readonly maps: Record<(typeof GLOBE_LAYERS)[number], WorldMap>;
}

export interface GlobeOptions extends RunOptions {
  /** The most cells to solve on, land and sea together. */
  mostCells?: number;
}

const MOST_CELLS = 2_000_000;
/** The least that the solver can wrap round. */
const LEAST_SIDE = 8;

function globeGrid(full: LandGrid, mostCells: number): BakeGrid {
  let grid = coarsened(full, 1);
  while (grid.width * grid.height > mostCells && Math.min(grid.width, grid.height) >= 2 * LEAST_SIDE) {
    grid = coarsened(full, 2 * grid.coarsening);
  }
  return grid;
}

export function solveGlobe(given: Plan, options: GlobeOptions = {}): Promise<Globe> {
  const plan = sketched(given);
  const grid = globeGrid(plan.grid, options.mostCells ?? MOST_CELLS);
  const method = { grid, solver: 'multigrid', steps: plan.manifest.pipeline.fluvial.steps } as const;
  const [planet, map] = [emptyPlanet(grid), shrunkBy(grid, 1)];
  const stage = (label: string, done: number) => options.onProgress?.({ label, done, total: 10 });

  return Pool.with({ ...options, longTasks: true }, async (pool) => {
    stage('eroding', 1);
    const solving = solvePlanet(plan, planet, { method, mapFactor: 1 }, crewOn(pool));
    const [survey, unlit] = await Promise.all([
      solving.then(() => surveyPlanet(pool, plan, planet, map)),
      pool.run('unlitMaps', { plan, map }),
    ]);
    const receivers = receiversOf(planet);

    stage('finding the climate', 7);
    const [{ climate, maps }, { preview }, { flow, slope }, basins] = await Promise.all([
      pool.run('climateMaps', { plan, survey, snow: unlit.snow }),
      pool.run('litMaps', { plan, survey, unlit }),
      pool.run('groundMaps', { survey, coast: null }),
      pool.run('basinMap', { survey, receivers }),
    ]);
    return { survey, climate, maps: { ...unlit.maps, ...maps, relief: preview, drainage: flow, slope, basins } };
  });
}
