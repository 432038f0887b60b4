import type { FlowGrid, Frame } from './flow-grid.ts';
import { type LevelLaw, levelLaw } from './level-law.ts';
import { coarserLevel, refine, roughen } from './levels.ts';
import { type ErosionProblem, MAX_COARSENING, type Progress } from './problem.ts';
import { rebalance } from './rebalance.ts';
import { holdToRepose } from './repose.ts';

/** The same for every box, so that a draft starts where the full solve does. Smaller islands appear further down. */
const COARSEST = 128;
const COARSE_SWEEPS = 40;
const FULL_EFFORT = 1000;
const MIN_SWEEPS = 4;
/** Sweeps that settle a level before it can be rebalanced, and that smooth its divides afterwards. */
const SETTLING_SWEEPS = 4;

const canHalve = ({ coarsening, worldColumns }: Frame) => coarsening < COARSEST && worldColumns >= 8;

/** Effort leaves the coarsest levels alone, and with them the main rivers. */
export function sweepsAt(coarsening: number, steps: number): number {
  if (coarsening > MAX_COARSENING) return COARSE_SWEEPS;
  const sweeps = Math.min(COARSE_SWEEPS, 10 + 10 * coarsening);
  return Math.max(MIN_SWEEPS, Math.round((sweeps * steps) / FULL_EFFORT));
}

/** Every eighth sweep of a level's first half. */
const rebalances = (sweep: number, sweeps: number) =>
  sweep % (2 * SETTLING_SWEEPS) === SETTLING_SWEEPS && 2 * sweep <= sweeps;

function relax(grid: FlowGrid, { m, n }: ErosionProblem, law: LevelLaw): void {
  grid.memory.kernels.relaxGrid(
    grid.heightsM.byteOffset,
    grid.ratesMPerYr.byteOffset,
    grid.links.byteOffset,
    grid.receivers.byteOffset,
    grid.drained.byteOffset,
    grid.order.byteOffset,
    grid.landCells,
    grid.stride,
    law.straightIncision,
    law.diagonalIncision,
    m,
    n,
    law.criticalCells,
    law.creep,
    law.inertia,
    law.steepestM,
  );
}

/** The steady state, coarse to fine. */
export function solveSteady(finest: FlowGrid, problem: ErosionProblem, onProgress: Progress): void {
  const { seed, steps, n } = problem;
  const levels = [finest];
  while (canHalve(levels[0].frame)) levels.unshift(coarserLevel(levels[0], seed));
  const work = levels.reduce((sum, { frame, links }) => sum + sweepsAt(frame.coarsening, steps) * links.length, 0);
  let done = 0;
  let above: FlowGrid | undefined;
  for (let grid = levels.shift(); grid; above = grid, grid = levels.shift()) {
    onProgress(done / work);
    if (above) refine(above, grid, seed);
    roughen(grid, seed);
    const law = levelLaw(problem, grid.frame);
    const sweeps = sweepsAt(grid.frame.coarsening, steps);
    const level = grid;
    const sweepOnce = () => relax(level, problem, law);
    for (let sweep = 0; sweep < sweeps; sweep++) {
      grid.route(law.jitter);
      if (grid.landCells === 0) break;
      if (rebalances(sweep, sweeps)) rebalance(grid, sweepOnce, 2 * law.creep + law.inertia, 1 / Math.max(n, 1));
      else sweepOnce();
      done += grid.links.length;
      onProgress(done / work);
    }
    if (grid === finest && holdToRepose(grid, law.steepestM)) grid.route(law.jitter);
  }
  onProgress(1);
}
