/** The whole world in seconds: a bake on a coarse grid, held in memory, with its climate. */

import { emptyPlanet } from '../../painting/bake/planet.ts';
import { sinkSea } from '../../painting/bake/preview.ts';
import { solvePlanet } from '../../painting/bake/solve.ts';
import { bandsOf, keyOf } from '../../painting/maps/bake-maps.ts';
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
  /** Threads that are already running, in place of new ones. */
  pool?: Pool;
  /** False gives the sea one depth. */
  coast?: boolean;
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

  const solveOn = async (pool: Pool): Promise<Globe> => {
    stage('eroding', 1);
    await solvePlanet(plan, planet, { method, coast: options.coast, mapFactor: 1 }, crewOn(pool));
    if (options.coast === false) sinkSea(planet, plan.shape.land);
    const survey = await surveyPlanet(pool, plan, planet, map);

    stage('finding the climate', 7);
    const drawBands = async () => {
      const scales = await pool.run('mapScales', { plan, survey });
      return Promise.all(bandsOf(map).map((band) => pool.run('drawBand', { plan, survey, scales, coast: null, band })));
    };
    const [bands, basins] = await Promise.all([
      drawBands(),
      pool.run('basinMap', { survey, receivers: receiversOf(planet) }),
    ]);
    const mapOf = (name: Exclude<keyof (typeof bands)[number]['maps'], 'overlay' | 'coast' | 'exposure'>): WorldMap => {
      const parts = bands.map(({ maps }) => maps[name]);
      return {
        width: map.width,
        height: map.height,
        rgb: joined(
          Uint8Array,
          parts.map(({ rgb }) => rgb),
        ),
        key: keyOf(name, parts),
      };
    };
    const [meanC, warmestC, rainMm] = (['meanC', 'warmestC', 'rainMm'] as const).map((field) =>
      joined(
        Float32Array,
        bands.map(({ climate }) => climate[field]),
      ),
    );
    const climate = {
      meanC,
      warmestC,
      rainMm,
      koppen: joined(
        Uint8Array,
        bands.map(({ climate }) => climate.koppen),
      ),
    };
    const layerOf = (name: (typeof GLOBE_LAYERS)[number]) =>
      name === 'basins' ? basins : mapOf(name === 'relief' ? 'preview' : name === 'drainage' ? 'flow' : name);
    return {
      survey,
      climate,
      maps: Object.fromEntries(GLOBE_LAYERS.map((name) => [name, layerOf(name)])) as Globe['maps'],
    };
  };
  return options.pool ? solveOn(options.pool) : Pool.with({ ...options, longTasks: true }, solveOn);
}

function joined<Values extends Uint8Array | Float32Array>(
  type: new (length: number) => Values,
  parts: Values[],
): Values {
  const whole = new type(parts.reduce((sum, { length }) => sum + length, 0));
  for (let part = 0, at = 0; part < parts.length; at += parts[part++].length) whole.set(parts[part], at);
  return whole;
}
