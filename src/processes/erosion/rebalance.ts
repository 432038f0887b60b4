// Where creep rules, a sweep lifts the ground by only U · cell² / 2D, so hundreds would be needed to lift a range.
// But what one sweep did lift shows how far erosion E falls short of uplift, and drops go as a power of U / E.
import { clamp } from '../../core/math/curves.ts';
import type { FlowGrid } from '../drainage/flow-grid.ts';
import { SEA } from '../drainage/links.ts';

/** A basin this large is judged by its own balance; a smaller one takes that of the river it joins. */
const BASIN_CELLS = 1500;
/** The balance of a basin this small counts for half: it is mostly its neighbours' doing. */
const NOISY_CELLS = 60;
const MAX_FACTOR = 2;
/** Divides on the move unbalance a basin by this much, and to chase that would only notch them. */
const TOLERANCE = 0.025;

export interface Response {
  /** The imbalance, a year, that moves a cell by a metre in a sweep. */
  stiffness: number;
  /** The power of U / E that drops go as. */
  exponent: number;
}

const factorFor = (lacking: number, exponent: number) => clamp(1 - lacking, 1 / MAX_FACTOR, MAX_FACTOR) ** -exponent;

/** Runs a sweep, then scales all heights alike to where the land as a whole would carry off its uplift. */
export function rebalanceWhole(grid: FlowGrid, sweep: () => void, { stiffness, exponent }: Response): void {
  const { heightsM, ratesMPerYr, links } = grid;
  const overLand = (values: Float32Array) => {
    let sum = 0;
    for (let cell = 0; cell < values.length; cell++) if (links[cell] !== SEA) sum += values[cell];
    return sum;
  };
  const beforeM = overLand(heightsM);
  sweep();
  const uplift = overLand(ratesMPerYr);
  if (uplift === 0) return;
  const factor = factorFor((stiffness * (overLand(heightsM) - beforeM)) / uplift, exponent);
  for (let cell = 0; cell < heightsM.length; cell++) if (links[cell] !== SEA) heightsM[cell] *= factor;
}

/** The same for each basin by itself. That leaves steps at divides, which take many more sweeps to wear away. */
export function rebalanceBasins(grid: FlowGrid, sweep: () => void, { stiffness, exponent }: Response): void {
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
      factors[cell] = factorFor(lacking - clamp(lacking, -TOLERANCE, TOLERANCE), exponent);
    } else factors[cell] = factors[receiver];
    formerM[cell] = heightsM[cell];
    heightsM[cell] = heightsM[receiver] + factors[cell] * (heightsM[cell] - (isMouth ? 0 : formerM[receiver]));
  }
}
