/** A bake's listed rivers, back on its cells. */

import type { Tile } from '../../core/geometry/grid.ts';
import { wrap } from '../../core/math/curves.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import type { RiverFeature } from '../../terrain/water.ts';

export interface River {
  /** Column and row in turn, downstream. Columns run on past the seam. */
  readonly cells: Int32Array;
  readonly widthM: number;
  readonly areaM2: number;
}

/** A line of rivers.geojson turns only at cell centres, and runs along rows, columns and diagonals. */
export function riverOf({ properties, geometry }: RiverFeature, { cellM }: PlanetGrid): River {
  const turns = geometry.coordinates.map(([x, y]) => [Math.floor(x / cellM), Math.floor(-y / cellM)]);
  const cells = [...turns[0]];
  let [column, row] = turns[0];
  for (const [toColumn, toRow] of turns) {
    while (column !== toColumn || row !== toRow) {
      column += Math.sign(toColumn - column);
      row += Math.sign(toRow - row);
      cells.push(column, row);
    }
  }
  return { cells: Int32Array.from(cells), widthM: properties.width_m, areaM2: properties.area_km2 * 1e6 };
}

/** Visits each step of a river that starts in a tile: the cell within the tile, and the step east and south. */
export function forEachRiverStep(
  { rivers, grid }: { rivers: readonly River[]; grid: PlanetGrid },
  tile: Tile,
  visit: (x: number, y: number, east: number, south: number, widthM: number, areaM2: number) => void,
): void {
  for (const { cells, widthM, areaM2 } of rivers) {
    const steps = cells.length / 2;
    if (cells[1] + steps < tile.row || cells[1] - steps > tile.row + tile.height) continue;
    for (let at = 0; at + 2 < cells.length; at += 2) {
      const y = cells[at + 1] - tile.row;
      if (y < 0 || y >= tile.height) continue;
      for (let x = wrap(cells[at] - tile.column, grid.width); x < tile.width; x += grid.width) {
        visit(x, y, cells[at + 2] - cells[at], cells[at + 3] - cells[at + 1], widthM, areaM2);
      }
    }
  }
}
