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
  const addLine = (x: number, y: number, isRow: boolean, share: number) => {
    const [step, wrapped] = [isRow ? 1 : solved.stride, columnOn(grid, x)];
    for (let i = 0, at = solved.at(x, y); i < (isRow ? width : height); i++, at += step) {
      const heightM = solved.heightsM[at];
      if (heightM <= 0 || heightM > WALL_M / 2) continue;
      cells[count] = isRow ? y * grid.width + x + i : (y + i) * grid.width + wrapped;
      heightsM[count] = heightM;
      shares[count++] = share;
    }
  };
  for (let out = 0; out < DEPTH_CELLS; out++) {
    const share = 0.5 * (1 - (out + 0.5) / DEPTH_CELLS);
    for (const y of [row - 1 - out, row + height + out]) addLine(column, y, true, share);
    for (const x of [column - 1 - out, column + width + out]) addLine(x, row, false, share);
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
