import { FlowGrid } from '../drainage/flow-grid.ts';
import { finestLevel } from './levels.ts';
import { solveSteady, sweepsAt } from './multigrid.ts';
import type { ErosionProblem, Landscape, Progress } from './problem.ts';
import { march } from './stepwise.ts';

export { draftSample, type ErosionProblem, type Landscape } from './problem.ts';

/** The most cells in one box: a level's arrays must fit one WebAssembly memory, at addresses under 2 GB. */
export const MAX_EROSION_CELLS = 90_000_000;

/** Erodes the land. The same problem always gives the same bytes. `onProgress` may throw to cancel. */
export function erode(problem: ErosionProblem, onProgress: Progress = () => {}): Landscape {
  if (problem.wrapsX && problem.width < 3)
    throw new RangeError('Land that rings a planet needs at least three columns');
  const grid = finestLevel(problem);
  (problem.solver === 'stepwise' ? march : solveSteady)(grid, problem, onProgress);
  return grid.landscape();
}

export type ErosionSize = Pick<ErosionProblem, 'width' | 'height' | 'steps' | 'solver' | 'coarsening'> & {
  landCells: number;
};

/** One core's seconds at the reference pace, and the peak bytes, with the result but without the problem's arrays. */
export function estimateErosion(size: ErosionSize): { seconds: number; bytes: number } {
  const cells = size.width * size.height;
  // Each level above has a quarter of the cells.
  const sweeps = [1, 2, 4, 8].reduce((sum, up) => sum + sweepsAt(size.coarsening * up, size.steps) / up ** 2, 0);
  const nsALandCell = size.solver === 'stepwise' ? 60 * size.steps : 160 + 16 * sweeps;
  return {
    seconds: 1e-9 * (nsALandCell * size.landCells + 20 * cells),
    bytes: 1.34 * FlowGrid.bytesFor(size) + 20 * cells,
  };
}
