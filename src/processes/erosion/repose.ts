import type { FlowGrid } from '../drainage/flow-grid.ts';

/**
 * Lowers each cell that stands more than `steepestM` a cell's length above any neighbour, and says whether one did.
 * A lowered cell stays above the neighbour that limits it, so no pit forms.
 */
export function holdToRepose(grid: FlowGrid, steepestM: number): boolean {
  const { heightsM, order, landCells, stride } = grid;
  const diagonalM = Math.SQRT2 * steepestM;
  for (let pass = 0; ; pass++) {
    grid.copyAcrossSeam(heightsM);
    let isHeld = true;
    for (let i = landCells - 1; i >= 0; i--) {
      const cell = order[i];
      const north = cell - stride;
      const south = cell + stride;
      const sideM = Math.min(heightsM[cell - 1], heightsM[cell + 1], heightsM[north], heightsM[south]);
      const cornerM = Math.min(heightsM[north - 1], heightsM[north + 1], heightsM[south - 1], heightsM[south + 1]);
      const mostM = Math.min(sideM + steepestM, cornerM + diagonalM);
      if (heightsM[cell] <= mostM + 1e-3 * steepestM || heightsM[cell] <= Math.fround(mostM)) continue;
      heightsM[cell] = mostM;
      isHeld = false;
    }
    if (isHeld) return pass > 0;
  }
}
