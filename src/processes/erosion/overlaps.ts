/** Two tiles agree along their edge, except where a long bare hillside runs out of one's margin. There they are blended. */
import type { Tile } from '../../core/geometry/grid.ts';
import { WALL_M } from '../drainage/directions.ts';
import type { FlowBox } from '../drainage/flow-box.ts';
import { columnOn } from '../land.ts';
import type { Fields } from '../process.ts';

const DEPTH_CELLS = 6;

/** What a tile made of the first cells of its neighbours, and its share in each. */
export interface Overlap {
  readonly cells: Int32Array;
  readonly heightsM: Float32Array;
  readonly shares: Float32Array;
}

export function overlapOf(solved: FlowBox, { column, row, width, height }: Tile): Overlap {
  const { grid } = solved;
  const most = 2 * (width + height) * DEPTH_CELLS;
  const [cells, heightsM, shares] = [new Int32Array(most), new Float32Array(most), new Float32Array(most)];
  let count = 0;
  const add = (x: number, y: number, share: number) => {
    const heightM = solved.heightsM[solved.at(x, y)];
    if (heightM <= 0 || heightM > WALL_M / 2) return;
    cells[count] = y * grid.width + columnOn(grid, x);
    heightsM[count] = heightM;
    shares[count++] = share;
  };
  for (let out = 0; out < DEPTH_CELLS; out++) {
    const share = 0.5 * (1 - (out + 0.5) / DEPTH_CELLS);
    for (let x = column; x < column + width; x++) for (const y of [row - 1 - out, row + height + out]) add(x, y, share);
    for (let y = row; y < row + height; y++) for (const x of [column - 1 - out, column + width + out]) add(x, y, share);
  }
  return { cells: cells.slice(0, count), heightsM: heightsM.slice(0, count), shares: shares.slice(0, count) };
}

export function blendOverlaps(land: Fields<'heightsM'>, overlaps: readonly Overlap[]): void {
  const own = land.heightsM;
  for (const { cells, heightsM, shares } of overlaps) {
    for (let i = 0; i < cells.length; i++)
      if (own[cells[i]] > 0) own[cells[i]] += shares[i] * (heightsM[i] - own[cells[i]]);
  }
}
