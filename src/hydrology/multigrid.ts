import { RADIANS_PER_DEGREE } from '../math/curves.ts';
import type { FlowGrid } from './flow-grid.ts';
import { coarserLevel, refine, roughen } from './levels.ts';
import type { ErosionProblem, Progress } from './problem.ts';

const COARSEST = 32;
const JITTER = 0.3;

function relax(grid: FlowGrid, problem: ErosionProblem): void {
  const { cellM, coarsening } = grid.frame;
  const { k, m, n } = problem;
  const incision = (k * cellM ** (2 * m - n)) / Math.min(3, coarsening ** 0.7);
  grid.memory.kernels.relaxGrid(
    grid.heightsM.byteOffset,
    grid.ratesMPerYr.byteOffset,
    grid.links.byteOffset,
    grid.receivers.byteOffset,
    grid.drained.byteOffset,
    grid.order.byteOffset,
    grid.landCells,
    grid.stride,
    incision,
    incision / Math.SQRT2 ** n,
    m,
    n,
    problem.criticalAreaM2 / cellM ** 2,
    problem.diffusivityM2PerYr / cellM ** 2,
    incision,
    cellM * Math.tan(problem.reposeDeg * RADIANS_PER_DEGREE),
  );
}

/** The steady state, coarse to fine. */
export function solveSteady(finest: FlowGrid, problem: ErosionProblem, onProgress: Progress): void {
  const levels = [finest];
  while (levels[0].frame.coarsening < COARSEST) levels.unshift(coarserLevel(levels[0], problem.seed));
  const sweepsOn = ({ frame }: FlowGrid) => Math.ceil(Math.min(200, (20 * frame.coarsening * problem.steps) / 1000));
  const work = levels.reduce((sum, grid) => sum + sweepsOn(grid) * grid.links.length, 0);
  let done = 0;
  for (const [index, grid] of levels.entries()) {
    if (index === 0) roughen(grid, problem.seed);
    else refine(levels[index - 1], grid, problem.seed);
    for (let sweep = 0; sweep < sweepsOn(grid); sweep++) {
      grid.route(JITTER);
      relax(grid, problem);
      done += grid.links.length;
      onProgress(done / work);
    }
  }
}
