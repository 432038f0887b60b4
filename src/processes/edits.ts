import type { Fields } from './process.ts';

/** New heights for some cells. A tile that reads its neighbours returns these, to be made once all tiles are done. */
export interface Edits {
  readonly cells: Int32Array;
  readonly heightsM: Float32Array;
}

export class EditList {
  private readonly cells: number[] = [];
  private readonly heightsM: number[] = [];

  add(cell: number, heightM: number): void {
    this.cells.push(cell);
    this.heightsM.push(heightM);
  }

  get edits(): Edits {
    return { cells: Int32Array.from(this.cells), heightsM: Float32Array.from(this.heightsM) };
  }
}

const MOST_CM = 65_535;

export function changeSediment(sedimentCm: Uint16Array, cell: number, byM: number): void {
  const depthCm = Math.min(Math.max(sedimentCm[cell] + 100 * byM, 0), MOST_CM);
  // A page of the field takes memory only once it is written.
  if (depthCm >= 0.5 || sedimentCm[cell] > 0) sedimentCm[cell] = depthCm + 0.5;
}

/** Raises or lowers a cell. What is added is sediment, and sediment is what goes first. */
export function moveGround(
  { heightsM, sedimentCm }: Fields<'heightsM' | 'sedimentCm'>,
  cell: number,
  toM: number,
): void {
  changeSediment(sedimentCm, cell, toM - heightsM[cell]);
  heightsM[cell] = toM;
}

export function makeEdits(land: Fields<'heightsM' | 'sedimentCm'>, parts: readonly Edits[]): void {
  for (const { cells, heightsM } of parts)
    for (let i = 0; i < cells.length; i++) moveGround(land, cells[i], heightsM[i]);
}
