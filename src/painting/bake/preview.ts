/** Eroded land in a moment, for painting against. */
import { alone } from '../../processes/process.ts';
import type { Plan } from '../plan/planner.ts';
import { coarsened } from '../shape/grid.ts';
import { sketched } from '../sketch/sketch.ts';
import { emptyPlanet, type Planet } from './planet.ts';
import { solvePlanet } from './solve.ts';

/**
 * A bake on cells no finer than the world's outline, on this thread, with its landforms, rivers and lakes but with the
 * sea at 0. A full bake starts from the same outline, so it has the same ranges and main rivers.
 */
export async function previewPlanet(given: Plan): Promise<Planet> {
  const plan = sketched(given);
  const grid = coarsened(plan.grid, Math.ceil(plan.grid.width / plan.sketch.outline.grid.width));
  const planet = emptyPlanet(grid);
  await solvePlanet(
    plan,
    planet,
    { method: { grid, solver: 'multigrid', steps: 1 }, coast: false, mapFactor: 1 },
    alone,
  );
  return planet;
}
