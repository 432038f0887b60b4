import { clamp } from '../math/curves.ts';
import type { FlowGrid } from './flow-grid.ts';
import { SEA } from './links.ts';

/** A basin this large is judged by its own balance; a smaller one takes that of the river it joins. */
const BASIN_CELLS = 1500;
/** The balance of a basin this small counts for half: it is mostly its neighbours' doing. */
const NOISY_CELLS = 60;
const MAX_FACTOR = 2;
/** Divides on the move unbalance a basin by this much, and to chase that would only notch them. */
const TOLERANCE = 0.025;

/**
 * Runs a sweep, then steepens or flattens each basin at once to where it would carry off its own uplift. Where creep
 * rules, a sweep lifts the ground by only U · cell² / 2D, so that hundreds would be needed to lift a range. But what
 * the sweep did lift shows the erosion E that is lacking, and drops go as (U / E)^exponent.
 * `stiffness` is the imbalance, a year, that moves a cell by a metre in a sweep.
 */
export function rebalance(grid: FlowGrid, sweep: () => void, stiffness: number, exponent: number): void {
  const { heightsM, links, order, receivers, drained, landCells } = grid;
  const risenM = heightsM.slice();
  sweep();
  const uplift = grid.ratesMPerYr.slice();
  for (let cell = 0; cell < risenM.length; cell++) risenM[cell] = heightsM[cell] - risenM[cell];
  for (let i = 0; i < landCells; i++) {
    const cell = order[i];
    const receiver = receivers[cell];
    if (links[receiver] === SEA) continue;
    risenM[receiver] += risenM[cell];
    uplift[receiver] += uplift[cell];
  }
  // From the outlets up, each cell's two sums are read once and then give their places to these.
  const factors = uplift;
  const formerM = risenM;
  for (let i = landCells - 1; i >= 0; i--) {
    const cell = order[i];
    const receiver = receivers[cell];
    const isMouth = links[receiver] === SEA;
    if (isMouth || drained[cell] >= BASIN_CELLS) {
      const trust = drained[cell] / (drained[cell] + NOISY_CELLS);
      const lacking = uplift[cell] > 0 ? (trust * stiffness * risenM[cell]) / uplift[cell] : 0;
      const eroded = 1 - lacking + clamp(lacking, -TOLERANCE, TOLERANCE);
      factors[cell] = clamp(eroded, 1 / MAX_FACTOR, MAX_FACTOR) ** -exponent;
    } else factors[cell] = factors[receiver];
    formerM[cell] = heightsM[cell];
    heightsM[cell] = heightsM[receiver] + factors[cell] * (heightsM[cell] - (isMouth ? 0 : formerM[receiver]));
  }
}
