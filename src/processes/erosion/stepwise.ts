import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { FlowGrid } from '../drainage/flow-grid.ts';
import { DIAGONAL, leastDropM, SEA } from '../drainage/links.ts';
import { roughen } from './levels.ts';
import type { ErosionProblem, Progress } from './problem.ts';

/** Explicit diffusion is stable while D Δt / cell² stays under a quarter. */
const MAX_CREEP_A_STEP = 0.24;

/** The drop x at which x + power · xⁿ equals the drop before cutting, by Newton's method on log x. */
function dropAfterCutting(uncutM: number, power: number, n: number): number {
  if (n === 1 || uncutM <= 0) return uncutM / (1 + power);
  let dropM = Math.min(uncutM, (uncutM / power) ** (1 / n));
  for (let excess = 1; excess > 1e-4; dropM *= Math.exp(-excess)) {
    const cutM = power * dropM ** n;
    excess = (dropM + cutM - uncutM) / (dropM + n * cutM);
  }
  return dropM;
}

/**
 * The plain march through time, on plain steepest descent: explicit uplift and creep, then incision, implicit from the
 * outlets up (Braun and Willett 2013). A step is split as far as creep needs to stay stable.
 */
export function march(grid: FlowGrid, problem: ErosionProblem, onProgress: Progress): void {
  const { width, height, cellM, k, m, n, steps } = problem;
  const { heightsM, ratesMPerYr, links, receivers, drained, order, stride } = grid;
  const erodibility = new Float32Array(links.length);
  for (let y = 0; y < height; y++) {
    erodibility.set(problem.erodibility.subarray(y * width, (y + 1) * width), grid.cellAt(0, y));
  }
  const softest = erodibility.reduce((most, value, cell) => (links[cell] === SEA ? most : Math.max(most, value)), 0);
  const creep = problem.diffusivityM2PerYr / cellM ** 2;
  const splits = Math.max(1, Math.ceil((softest * creep * problem.dtYr) / MAX_CREEP_A_STEP));
  const dtYr = problem.dtYr / splits;
  const straightCut = k * cellM ** (2 * m - n) * dtYr;
  const diagonalCut = straightCut / Math.SQRT2 ** n;
  const criticalCells = problem.criticalAreaM2 / cellM ** 2;
  const steepestM = cellM * Math.tan(problem.reposeDeg * RADIANS_PER_DEGREE);
  const raisedM = new Float64Array(links.length);

  const raise = () => {
    grid.copyAcrossSeam(heightsM);
    for (let cell = stride; cell < links.length - stride; cell++) {
      if (links[cell] === SEA) continue;
      const aroundM = heightsM[cell - 1] + heightsM[cell + 1] + heightsM[cell - stride] + heightsM[cell + stride];
      const rate = ratesMPerYr[cell] + creep * (aroundM - 4 * heightsM[cell]);
      raisedM[cell] = heightsM[cell] + erodibility[cell] * rate * dtYr;
    }
  };
  const cut = () => {
    for (let i = grid.landCells - 1; i >= 0; i--) {
      const cell = order[i];
      const isDiagonal = links[cell] === DIAGONAL;
      const belowM = heightsM[receivers[cell]];
      const flow = drained[cell] < criticalCells ? 0 : m === 0.5 ? Math.sqrt(drained[cell]) : drained[cell] ** m;
      const power = erodibility[cell] * flow * (isDiagonal ? diagonalCut : straightCut);
      const dropM = Math.min(
        dropAfterCutting(raisedM[cell] - belowM, power, n),
        steepestM * (isDiagonal ? Math.SQRT2 : 1),
      );
      heightsM[cell] = belowM + Math.max(dropM, leastDropM(belowM));
    }
  };

  roughen(grid, problem.seed);
  for (let step = 0; step < steps; step++) {
    grid.route(0);
    for (let split = 1; split <= splits; split++) {
      raise();
      cut();
      onProgress((step + split / splits) / steps);
    }
  }
}
