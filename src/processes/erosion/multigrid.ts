import type { FlowGrid, Frame } from '../drainage/flow-grid.ts';
import { type LevelLaw, levelLaw } from './level-law.ts';
import { coarserLevel, refine, roughen } from './levels.ts';
import { type ErosionProblem, MAX_COARSENING, type Progress } from './problem.ts';
import { rebalanceBasins, rebalanceWhole } from './rebalance.ts';
import { holdToRepose } from './repose.ts';

/** The same for every box, so that a draft starts where the full solve does. Smaller islands appear further down. */
const COARSEST = 128;
const COARSE_SWEEPS = 40;
const FULL_EFFORT = 1000;
const MIN_SWEEPS = 4;
/** A level is rebalanced this often, first after half as many sweeps have settled it. */
const REBALANCE_EVERY = 8;
/** The sweeps that must remain on a level to wear away the steps between its basins. */
const HEALING_SWEEPS = 24;

const canHalve = ({ coarsening, worldColumns }: Frame) => coarsening < COARSEST && worldColumns >= 8;

/** Effort leaves the coarsest levels alone, and with them the main rivers. */
export function sweepsAt(coarsening: number, steps: number): number {
  if (coarsening > MAX_COARSENING) return COARSE_SWEEPS;
  const sweeps = Math.min(COARSE_SWEEPS, 10 + 10 * coarsening);
  return Math.max(MIN_SWEEPS, Math.round((sweeps * steps) / FULL_EFFORT));
}

function relax(grid: FlowGrid, { m, n }: ErosionProblem, law: LevelLaw): void {
  grid.memory.kernels.relaxGrid({
    heights: grid.heightsM,
    rates: grid.ratesMPerYr,
    links: grid.links,
    receivers: grid.receivers,
    drained: grid.drained,
    order: grid.order,
    count: grid.landCells,
    stride: grid.stride,
    incision: law.straightIncision,
    diagonalIncision: law.diagonalIncision,
    m,
    n,
    criticalCells: law.criticalCells,
    creep: law.creep,
    inertia: law.inertia,
    steepest: law.steepestM,
  });
}

function solveLevel(grid: FlowGrid, problem: ErosionProblem, onSweep: () => void): void {
  const law = levelLaw(problem, grid.frame);
  const response = { stiffness: 2 * law.creep + law.inertia, exponent: 1 / Math.max(problem.n, 1) };
  const sweeps = sweepsAt(grid.frame.coarsening, problem.steps);
  const sweepOnce = () => relax(grid, problem, law);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    grid.route(law.jitter);
    const remaining = sweeps - 1 - sweep;
    if (sweep % REBALANCE_EVERY !== REBALANCE_EVERY / 2 || remaining === 0) sweepOnce();
    else (remaining >= HEALING_SWEEPS ? rebalanceBasins : rebalanceWhole)(grid, sweepOnce, response);
    onSweep();
  }
}

/** The steady state, coarse to fine. */
export function solveSteady(finest: FlowGrid, problem: ErosionProblem, onProgress: Progress): void {
  const { seed, steps } = problem;
  const levels = [finest];
  while (canHalve(levels[0].frame)) levels.unshift(coarserLevel(levels[0], seed));
  const work = levels.reduce((sum, { frame, links }) => sum + sweepsAt(frame.coarsening, steps) * links.length, 0);
  let done = 0;
  for (const [index, grid] of levels.entries()) {
    if (index > 0) refine(levels[index - 1], grid, problem);
    roughen(grid, seed);
    solveLevel(grid, problem, () => {
      done += grid.links.length;
      onProgress(done / work);
    });
  }
  const { steepestM, jitter } = levelLaw(problem, finest.frame);
  if (holdToRepose(finest, steepestM)) finest.route(jitter);
}
