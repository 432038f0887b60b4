/** A bake's listed rivers, back on its cells. */
import type { Tile } from '../../../core/geometry/grid.ts';
import { wrap } from '../../../core/math/curves.ts';
import type { RiverFeature } from '../../../terrain/water.ts';
import type { Sheet } from '../sheet.ts';

/** A river from a source or a confluence to the next confluence or its mouth. */
export interface Reach {
  readonly index: number;
  readonly areaM2: number;
  readonly widthM: number;
  readonly order: number;
  /** The column and row of each cell where it turns, downstream. Columns run on past the seam. */
  readonly turns: Int32Array;
  readonly box: Tile;
  /** The reaches that end where it starts, and the one that starts where it ends. */
  readonly above: Reach[];
  below?: Reach;
}

function reachOf({ properties, geometry: { coordinates } }: RiverFeature, index: number, cellM: number): Reach {
  const turns = new Int32Array(2 * coordinates.length);
  let [west, north, east, south] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < coordinates.length; i++) {
    const column = Math.floor(coordinates[i][0] / cellM);
    const row = Math.floor(-coordinates[i][1] / cellM);
    turns[2 * i] = column;
    turns[2 * i + 1] = row;
    west = Math.min(west, column);
    east = Math.max(east, column);
    north = Math.min(north, row);
    south = Math.max(south, row);
  }
  const box = { column: west, row: north, width: east - west + 1, height: south - north + 1 };
  const { area_km2, width_m: widthM, order } = properties;
  return { index, areaM2: area_km2 * 1e6, widthM, order, turns, box, above: [] };
}

/** Column and row in turn, of every cell. A reach runs along rows, columns and diagonals. */
export function cellsOf({ turns }: Reach): number[] {
  let [column, row] = turns;
  const cells = [column, row];
  for (let at = 2; at < turns.length; at += 2) {
    while (column !== turns[at] || row !== turns[at + 1]) {
      column += Math.sign(turns[at] - column);
      row += Math.sign(turns[at + 1] - row);
      cells.push(column, row);
    }
  }
  return cells;
}

export class RiverNetwork {
  readonly reaches: readonly Reach[];
  /** About what a stream must drain to be listed. */
  readonly leastAreaM2: number;

  constructor(
    features: readonly RiverFeature[],
    private readonly sheet: Sheet,
  ) {
    const { width, cellM } = sheet.grid;
    const all = features.map((feature, index) => reachOf(feature, index, cellM));
    this.reaches = all.filter(({ box }) => box.width + box.height > 2);
    this.leastAreaM2 = all.reduce((least, { areaM2 }) => Math.min(least, areaM2), Infinity);
    const cellAt = ({ turns }: Reach, at: number) => turns[at + 1] * width + wrap(turns[at], width);
    const byStart = new Map(this.reaches.map((reach) => [cellAt(reach, 0), reach]));
    for (const reach of this.reaches) {
      reach.below = byStart.get(cellAt(reach, reach.turns.length - 2));
      reach.below?.above.push(reach);
    }
  }

  /** Visits each cell of a river within a tile, but the last of a reach, with the share of the reach that lies above. */
  forEachCell(tile: Tile, visit: (x: number, y: number, reach: Reach, share: number) => void): void {
    this.forEachNear(
      tile,
      () => 0,
      (reach, shift) => {
        const cells = cellsOf(reach);
        for (let at = 0; at + 2 < cells.length; at += 2) {
          const [x, y] = [cells[at] + shift - tile.column, cells[at + 1] - tile.row];
          if (x >= 0 && y >= 0 && x < tile.width && y < tile.height) visit(x, y, reach, (at + 2) / (cells.length - 2));
        }
      },
    );
  }

  /**
   * Visits the reaches that come within so many cells of a tile, once for each turn round the world on which they do,
   * with the columns to add to theirs.
   */
  forEachNear(
    tile: Tile,
    cellsOut: (reach: Reach) => number,
    visit: (reach: Reach, shift: number) => void,
    among = this.reaches,
  ): void {
    const { sheet } = this;
    const { width } = sheet.grid;
    const squeeze = Math.min(sheet.squeezeAt(tile.row), sheet.squeezeAt(tile.row + tile.height));
    for (const reach of among) {
      const { box } = reach;
      const out = cellsOut(reach);
      if (box.row - out > tile.row + tile.height || box.row + box.height + out < tile.row) continue;
      const least = tile.column - box.column - box.width - out / squeeze;
      const most = tile.column + tile.width - box.column + out / squeeze;
      if (!sheet.wraps && least <= 0 && most >= 0) visit(reach, 0);
      for (let turn = Math.ceil(least / width); sheet.wraps && turn * width <= most; turn++) visit(reach, turn * width);
    }
  }
}
