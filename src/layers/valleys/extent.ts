import { type Grid, type Window, windowOf } from '../../core/geometry/grid.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import { NodeLattice } from '../../processes/drainage/node-lattice.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { spacingOf } from '../../terrain/region.ts';
import { BLOCK } from './level.ts';

/** Solving this many takes about 600 MB. */
export const MAX_NODES = 2 ** 22;
/** Left to itself, a lattice is no finer than 6 × 256² on a sphere. */
const USUAL_NODES = (4 * Math.PI * 256 ** 2) / (Math.PI / 2) ** 2;
const LEAST_CELLS_ACROSS = 4;

/** The lattice that drainage is solved on: over a grid or, with none, the whole body. */
export function latticeOver(body: Body, grid: Grid | undefined, cellSizeM: number | null): NodeLattice {
  const window: Window | undefined = grid ? windowOf(grid) : body.whole;
  if (!window) {
    refuse(
      'region',
      'missing; a plane with no base has no extent to drain, so give { "width", "height", "pixel_size" }',
    );
  }
  const areaM2 = body.areaM2(window);
  const wantedM = cellSizeM ?? Math.max(Math.sqrt(areaM2 / USUAL_NODES), grid ? spacingOf(grid, body) : 0);
  // A cube's edge holds a whole number of blocks.
  const edgeM = (Math.PI / 2) * body.meanRadiusM;
  const cellM = body.whole ? edgeM / (BLOCK * Math.max(1, Math.round(edgeM / wantedM / BLOCK))) : wantedM;
  const narrowestM = Math.min(
    (window.maxX - window.minX) * body.metresPerX,
    (window.maxY - window.minY) * body.metresPerUnit,
  );
  if (cellSizeM !== null && narrowestM < LEAST_CELLS_ACROSS * cellSizeM) {
    refuse(
      'cell_size',
      `must be at most ${formatNumber(narrowestM / LEAST_CELLS_ACROSS)}, a quarter of the extent's shorter side`,
    );
  }
  const lattice = new NodeLattice(body, window, cellM);
  if (lattice.nodeCount > MAX_NODES) {
    const leastM = Number((1.06 * cellM * Math.sqrt(lattice.nodeCount / MAX_NODES)).toPrecision(2));
    refuse(
      'cell_size',
      `gives ${formatNumber(lattice.nodeCount)} nodes, over the limit of ${formatNumber(MAX_NODES)}; raise it to about ${formatNumber(leastM)}, or give a smaller region`,
    );
  }
  return lattice;
}
