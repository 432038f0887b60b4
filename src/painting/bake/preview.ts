/** Eroded land in a moment, for painting against. */
import { alone } from '../../processes/process.ts';
import { coarsened } from '../shape/grid.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';
import { emptyPlanet, type Planet } from './planet.ts';
import { solvePlanet } from './solve.ts';

/**
 * A bake on cells no finer than the world's outline, on this thread. A full bake starts from the same outline, so it has
 * the same ranges and main rivers. Without `coast`, the sea is at 0.
 */
export async function previewPlanet(plan: SketchedPlan, coast = false) {
  const grid = coarsened(plan.grid, Math.ceil(plan.grid.width / plan.sketch.outline.grid.width));
  const [planet, method] = [emptyPlanet(grid), { grid, solver: 'multigrid', steps: 1 } as const];
  return { planet, method, ...(await solvePlanet(plan, planet, { method, coast, mapFactor: 1 }, alone)) };
}

/** Enough for a sea with no coast to look like one. */
const PLAIN_DEPTH_M = 200;

export function sinkSea({ heightsM, classes }: Planet, land: Uint8Array): void {
  for (let cell = 0; cell < heightsM.length; cell++)
    if (heightsM[cell] === 0 && !land[classes[cell]]) heightsM[cell] = -PLAIN_DEPTH_M;
}
