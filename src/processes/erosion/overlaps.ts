/** Two tiles agree along their edge, except where a long bare hillside runs out of one's margin. There they are blended. */
import type { Tile } from '../../core/geometry/grid.ts';
import { WALL_M } from '../drainage/directions.ts';
import type { FlowBox } from '../drainage/flow-box.ts';
import { columnOn } from '../land.ts';
import type { Fields } from '../process.ts';

const DEPTH_CELLS = 6;

/** The lines of cells around a tile, from the nearest out: the first cell of each, its length, and the tile's share in it. */
function forEachLine(
  { column, row, width, height }: Tile,
  visit: (x: number, y: number, isRow: boolean, count: number, share: number) => void,
): void {
  for (let out = 0; out < DEPTH_CELLS; out++) {
    const share = 0.5 * (1 - (out + 0.5) / DEPTH_CELLS);
    for (const y of [row - 1 - out, row + height + out]) visit(column, y, true, width, share);
    for (const x of [column - 1 - out, column + width + out]) visit(x, row, false, height, share);
  }
}

/** The heights that a tile gave to the first cells of its neighbours, line after line. */
export function overlapOf(solved: FlowBox, tile: Tile): Float32Array {
  const { heightsM, stride } = solved;
  const overlapM = new Float32Array(2 * (tile.width + tile.height) * DEPTH_CELLS);
  let next = 0;
  forEachLine(tile, (x, y, isRow, count) => {
    for (let i = 0, at = solved.at(x, y); i < count; i++, at += isRow ? 1 : stride) overlapM[next++] = heightsM[at];
  });
  return overlapM;
}

function blendLine(ownM: Float32Array, first: number, step: number, otherM: Float32Array, share: number): void {
  for (let i = 0, cell = first; i < otherM.length; i++, cell += step) {
    if (otherM[i] > 0 && otherM[i] < WALL_M / 2 && ownM[cell] > 0) ownM[cell] += share * (otherM[i] - ownM[cell]);
  }
}

export function blendOverlaps(
  { grid, heightsM }: Fields<'heightsM'>,
  tiles: readonly Tile[],
  overlapsM: readonly Float32Array[],
): void {
  for (const [index, tile] of tiles.entries()) {
    let next = 0;
    forEachLine(tile, (x, y, isRow, count, share) => {
      blendLine(
        heightsM,
        y * grid.width + columnOn(grid, x),
        isRow ? 1 : grid.width,
        overlapsM[index].subarray(next, next + count),
        share,
      );
      next += count;
    });
  }
}
