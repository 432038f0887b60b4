import { clamp, lerp, RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import type { Frame } from '../drainage/flow-grid.ts';
import { type ErosionProblem, MAX_COARSENING } from './problem.ts';

/** Where n is not 1, a hillside's length depends a little on its uplift. This stands for all of it. */
const TYPICAL_UPLIFT_M_PER_YR = 1e-4;

/** The erosion law in one level's cells: rate = incision · drained cellsᵐ · dropⁿ + creep · Σ drops to four sides. */
export interface LevelLaw {
  straightIncision: number;
  diagonalIncision: number;
  creep: number;
  /** Damps each sweep, as a time step would. */
  inertia: number;
  criticalCells: number;
  /** The drop over one cell at the angle of repose. */
  steepestM: number;
  jitter: number;
}

/** How many cells from a crest streams first cut as fast as creep lowers the ground. */
function hillsideCells({ m, n }: ErosionProblem, incision: number, creep: number): number {
  return ((creep ** n * TYPICAL_UPLIFT_M_PER_YR ** (1 - n)) / incision) ** (1 / (m + n));
}

/**
 * Coarse cells cut too fast. On a hillside each gathers `coarsening` times the water of a true cell, which cuts
 * coarseningᵐ times as fast; a channel is `coarsening` times too wide for what its banks shed. Ground is mostly
 * hillside, so the power is a little over m, and less where there is too little creep to make hillsides. The constants
 * are fitted to full solves. Past the coarsest draft a cell holds whole valleys, and little more changes.
 */
function coarseExcess(coarsening: number, m: number, trueHillsideCells: number): number {
  const power = (m + 0.15) * (1 - 0.66 * Math.exp(-trueHillsideCells / 0.9));
  const resolved = Math.min(coarsening, MAX_COARSENING);
  return resolved ** power * (coarsening / resolved) ** 0.15;
}

/** About how many times higher land stands for a critical area of this many cells, which coarse cells partly miss. */
const thresholdRelief = (criticalCells: number) => clamp(criticalCells, 1, 100) ** 0.32;

export function levelLaw(problem: ErosionProblem, { cellM, coarsening }: Frame): LevelLaw {
  const { k, m, n, diffusivityM2PerYr } = problem;
  const incisionAt = (sideM: number) => k * sideM ** (2 * m - n);
  const trueCellM = cellM / coarsening;
  const trueHillside = hillsideCells(problem, incisionAt(trueCellM), diffusivityM2PerYr / trueCellM ** 2);
  const criticalCells = problem.criticalAreaM2 / cellM ** 2;
  const trueCriticalCells = criticalCells * coarsening ** 2;
  // Jitter gathers a hillside's sheet of water into rills, which cut less in all. This gives the loss back.
  // There are no rills to lose by where a critical area keeps water from cutting hillsides.
  const rillLoss = 1 + Math.min(0.036 * trueHillside, 0.5) / (1 + (trueCriticalCells / 16) ** 2);
  const missedRelief = thresholdRelief(trueCriticalCells) / thresholdRelief(criticalCells);
  const incision = (incisionAt(cellM) * rillLoss) / (coarseExcess(coarsening, m, trueHillside) * missedRelief ** n);
  const creep = diffusivityM2PerYr / cellM ** 2;
  // A diagonal channel has √2 fewer cells to carry off what creep brings it, so gullies would favour the axes.
  const creepShare = smoothstep(hillsideCells(problem, incision, creep) / 3);
  const diagonalFavour = 2 ** (0.25 * creepShare);
  return {
    straightIncision: incision / diagonalFavour,
    diagonalIncision: (incision * diagonalFavour) / Math.SQRT2 ** n,
    creep,
    // Incision over a drop that would balance the typical uplift.
    inertia: TYPICAL_UPLIFT_M_PER_YR * (incision / TYPICAL_UPLIFT_M_PER_YR) ** (1 / n),
    criticalCells,
    steepestM: cellM * Math.tan(problem.reposeDeg * RADIANS_PER_DEGREE),
    jitter: lerp(0.42, 0.18, creepShare),
  };
}
