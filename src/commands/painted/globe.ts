/** The whole world in seconds: a bake on a coarse grid, held in memory, with its climate. */
import { refuse } from '../../core/input/errors.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { emptyPlanet } from '../../painting/bake/planet.ts';
import type { SolvedRegion } from '../../painting/bake/solve-region.ts';
import type { WorldMap } from '../../painting/maps/image.ts';
import { type Survey, shrunkBy } from '../../painting/maps/survey.ts';
import { regionCost } from '../../painting/plan/estimate.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import { type BakeGrid, coarsened, type PlanetGrid } from '../../painting/shape/grid.ts';
import type { Climate } from '../../processes/climate/climate.ts';
import type { RunOptions } from '../../runtime/progress.ts';
import { Pool } from '../tasks.ts';
import { batched } from './bake.ts';
import { inBands, surveyPlanet } from './bake-files.ts';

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

function globeGrid(full: PlanetGrid, mostCells: number): BakeGrid {
  let grid = coarsened(full, 1);
  while (grid.width * grid.height > mostCells && Math.min(grid.width, grid.height) >= 2 * LEAST_SIDE) {
    grid = coarsened(full, 2 * grid.coarsening);
  }
  return grid;
}

export function solveGlobe(plan: Plan, options: GlobeOptions = {}): Promise<Globe> {
  const { shape, manifest } = plan;
  const grid = globeGrid(plan.grid, options.mostCells ?? MOST_CELLS);
  const method = { grid, solver: 'multigrid', steps: manifest.pipeline.fluvial.steps } as const;
  const [planet, map] = [emptyPlanet(grid), shrunkBy(grid, 1)];
  const receivers = sharedArray(Int32Array, grid.width * grid.height);
  for (let cell = 0; cell < receivers.length; cell++) receivers[cell] = cell;
  const stage = (label: string, done: number) => options.onProgress?.({ label, done, total: 10 });

  return Pool.with({ ...options, longTasks: true }, async (pool) => {
    stage('eroding', 1);
    await inBands(pool, grid.height, (fromRow, toRow) =>
      pool.run('projectRows', { shape, grid, fromRow, toRow, out: planet.classes }),
    );
    if (!planet.classes.some((index) => shape.land[index])) {
      refuse(['planet', 'template'], `has no land as wide as the globe's cells, of ${Math.round(grid.cellM)} m`);
    }
    const progress = sharedArray(Float32Array, shape.regions.length);
    const solving = batched(shape.regions.map((region) => regionCost(plan, region, method))).map(
      (ids): Promise<SolvedRegion[]> => pool.run('solveRegions', { plan, planet, method, ids, progress, receivers }),
    );
    const finishing = Promise.all(solving).then(async (solved) => {
      stage('shaping the coast', 5);
      await pool.run('coastPass', { plan, planet, map, mouths: solved.flat().flatMap(({ mouths }) => mouths) });
      return surveyPlanet(pool, plan, planet, map);
    });
    const [survey, unlit] = await Promise.all([finishing, pool.run('unlitMaps', { plan, map })]);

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
