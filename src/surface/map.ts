/** The ground over a grid, seen from above with north up. */
import type { Body } from '../bodies/body.ts';
import { cellSides, type Grid, isRotated, windowOf, xAt, yAt } from '../bodies/grid.ts';
import type { Ground } from '../terrain/ground.ts';
import { spacingOf } from '../terrain/region.ts';
import { cosIncidenceOf } from './hillshade.ts';
import type { Sun } from './lighting.ts';

/** A north-up grid over the same ground: with the same cells if they fit in `size` a side, else coarser. */
export function mapGrid(grid: Grid, size: number): Grid {
  const { minX, minY, maxX, maxY } = windowOf(grid);
  const cell = Math.min(...cellSides(grid));
  const cells = isRotated(grid) ? [(maxX - minX) / cell, (maxY - minY) / cell] : [grid.width, grid.height];
  const scale = Math.min(1, size / Math.max(...cells));
  const [width, height] = cells.map((count) => Math.max(1, Math.round(count * scale)));
  return { width, height, transform: [minX, (maxX - minX) / width, 0, maxY, 0, (minY - maxY) / height] };
}

/** The ground length of a step of so many columns and rows across each cell, counting rows from `firstRow`. */
function stepLengths(body: Body, grid: Grid, firstRow: number, columns: number, rows: number) {
  const [halfX, halfY] = [(columns * grid.transform[1]) / 2, (rows * grid.transform[5]) / 2];
  // A step east at a pole has no length.
  const leastM = 1e-3 * Math.hypot(halfX, halfY) * body.metresPerUnit;
  let [knownRow, lengthM] = [-1, 0];
  return (column: number, row: number): number => {
    // On a plane or a sphere it is the same all along a row.
    if (row === knownRow && body.stretch === 1) return lengthM;
    const x = xAt(grid, column + 0.5, 0);
    const y = yAt(grid, 0, firstRow + row + 0.5);
    knownRow = row;
    lengthM = Math.max(leastM, body.distanceM(x - halfX, y - halfY, x + halfX, y + halfY));
    return lengthM;
  };
}

/** The cosine of the sun's angle to the ground in rows of a `mapGrid`; NaN where there is no data. */
export function lightMapRows(ground: Ground, grid: Grid, firstRow: number, rowCount: number, sun: Sun): Float32Array {
  const { body } = ground;
  const row = Math.max(0, firstRow - 1);
  const tile = { column: 0, row, width: grid.width, height: Math.min(grid.height, firstRow + rowCount + 1) - row };
  const rows = {
    width: grid.width,
    heightsM: ground.heightsOn(grid, tile, spacingOf(grid, body)),
    eastStepM: stepLengths(body, grid, row, 1, 0),
    northStepM: stepLengths(body, grid, row, 0, 1),
  };
  return cosIncidenceOf(rows, firstRow - row, rowCount, sun);
}
