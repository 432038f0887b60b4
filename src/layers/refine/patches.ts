/** The cells of one level, worked out as they are asked for and cached in small squares. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { PlaneView } from '../../core/kernels/stencil/stencil.ts';
import { wrap } from '../../core/math/curves.ts';
import { CellStore } from '../../terrain/cell-cache.ts';

/** Small, so that a lone point or a track costs little. */
export const PATCH_SIDE = 32;
/**
 * Patches are made together within a block, which has one datum. So float32 holds heights finely at any level, and a
 * cell has the same bits whichever of its neighbours were made with it.
 */
export const BLOCK_SIDE = 256;
const PATCH_CELLS = PATCH_SIDE ** 2;

/** The first plane holds heights, in cells above the datum. */
export interface Made {
  readonly datumM: number;
  readonly planes: readonly PlaneView[];
}

export type Make = (face: number, tile: Tile) => Made;

export interface LevelGrid {
  readonly scratch: KernelMemory;
  readonly cellM: number;
  /** The columns after which the level repeats, if it does. */
  readonly columnsRound?: number;
}

interface Patch {
  readonly datumM: number;
  readonly values: Float32Array;
}

/** `from` indexes the patch's first plane, and `part` counts from the corner of the rectangle asked for. */
type PatchUse = (patch: Patch, from: number, part: Tile) => void;

/** The cells under a tile on a grid twice as coarse. */
export const halved = ({ column, row, width, height }: Tile): Tile => ({
  column: column / 2,
  row: row / 2,
  width: width / 2,
  height: height / 2,
});

const nextMultiple = (index: number, side: number): number => side * (Math.floor(index / side) + 1);

export class Patches {
  readonly scratch: KernelMemory;
  readonly cellM: number;
  private readonly store = new CellStore<Patch>(({ values }) => values.byteLength);

  /** `make` is given whole patches within one block, and may leave its planes in kernel memory. */
  constructor(
    private readonly grid: LevelGrid,
    private readonly make: Make,
    /** False if the first plane is like the others. */
    private readonly holdsHeights = true,
  ) {
    this.scratch = grid.scratch;
    this.cellM = grid.cellM;
  }

  /** One plane over any rectangle, row by row. Heights are in metres. */
  read(face: number, tile: Tile, plane: number, out: Float64Array): Float64Array {
    const isHeights = plane === 0 && this.holdsHeights;
    const scale = isHeights ? this.cellM : 1;
    this.visit(face, tile, ({ datumM, values }, from, { column, row, width, height }) => {
      const offset = isHeights ? datumM : 0;
      for (let j = 0; j < height; j++) {
        const [source, target] = [plane * PATCH_CELLS + from + j * PATCH_SIDE, (row + j) * tile.width + column];
        for (let i = 0; i < width; i++) out[target + i] = offset + scale * values[source + i];
      }
    });
    return out;
  }

  /** Fills a stencil's inputs over a tile and their margins, with heights in `unitM` above `datumM`. */
  fill(face: number, tile: Tile, inputs: readonly (PlaneView | undefined)[], datumM: number, unitM: number): void {
    const margin = Math.max(...inputs.map((input) => input?.margin ?? 0));
    this.visit(face, grownBy(tile, margin), (patch, from, { column, row, width, height }) => {
      for (const [plane, input] of inputs.entries()) {
        if (!input) continue;
        const [scale, offset] = plane === 0 ? [this.cellM / unitM, (patch.datumM - datumM) / unitM] : [1, 0];
        const { values, stride } = input;
        const first = input.first + (row - margin) * stride + column - margin;
        for (let j = 0; j < height; j++) {
          const [source, target] = [plane * PATCH_CELLS + from + j * PATCH_SIDE, first + j * stride];
          for (let i = 0; i < width; i++) values[target + i] = offset + scale * patch.values[source + i];
        }
      }
    });
  }

  private visit(face: number, tile: Tile, use: PatchUse): void {
    const [right, bottom] = [tile.column + tile.width, tile.row + tile.height];
    const { columnsRound = Infinity } = this.grid;
    for (let row = tile.row; row < bottom; row = nextMultiple(row, BLOCK_SIDE)) {
      const height = Math.min(bottom, nextMultiple(row, BLOCK_SIDE)) - row;
      for (let at = tile.column; at < right; ) {
        const column = columnsRound < Infinity ? wrap(at, columnsRound) : at;
        const width = Math.min(right - at, nextMultiple(column, BLOCK_SIDE) - column, columnsRound - column);
        this.visitInBlock(face, { column, row, width, height }, at - tile.column, row - tile.row, use);
        at += width;
      }
    }
  }

  private visitInBlock(face: number, tile: Tile, shiftRight: number, shiftDown: number, use: PatchUse): void {
    const [right, bottom] = [tile.column + tile.width, tile.row + tile.height];
    const meet = (patch: Patch, i: number, j: number) => {
      const [column, row] = [Math.max(tile.column, i * PATCH_SIDE), Math.max(tile.row, j * PATCH_SIDE)];
      use(patch, (row - j * PATCH_SIDE) * PATCH_SIDE + column - i * PATCH_SIDE, {
        column: column - tile.column + shiftRight,
        row: row - tile.row + shiftDown,
        width: Math.min(right, (i + 1) * PATCH_SIDE) - column,
        height: Math.min(bottom, (j + 1) * PATCH_SIDE) - row,
      });
    };
    const missing: [i: number, j: number][] = [];
    for (let j = Math.floor(tile.row / PATCH_SIDE); j * PATCH_SIDE < bottom; j++) {
      for (let i = Math.floor(tile.column / PATCH_SIDE); i * PATCH_SIDE < right; i++) {
        const patch = this.store.find(face, i, j);
        if (patch) meet(patch, i, j);
        else missing.push([i, j]);
      }
    }
    if (missing.length === 0) return;
    const [[column, width], [row, height]] = [0, 1].map((axis) => {
      const indices = missing.map((index) => index[axis]);
      return [Math.min(...indices) * PATCH_SIDE, (Math.max(...indices) - Math.min(...indices) + 1) * PATCH_SIDE];
    });
    this.scratch.scoped(() => {
      const made = this.make(face, { column, row, width, height });
      for (const [i, j] of missing)
        meet(this.store.put(face, i, j, cutOut(made, i * PATCH_SIDE - column, j * PATCH_SIDE - row)), i, j);
    });
  }
}

function cutOut({ datumM, planes }: Made, column: number, row: number): Patch {
  const values = new Float32Array(planes.length * PATCH_CELLS);
  let target = 0;
  for (const { values: source, first, stride } of planes) {
    for (let j = 0; j < PATCH_SIDE; j++) {
      const from = first + (row + j) * stride + column;
      for (let i = 0; i < PATCH_SIDE; i++) values[target++] = source[from + i];
    }
  }
  return { datumM, values };
}

/** Values row by row, as a plane. */
export const planeOf = (values: Float32Array, width: number): PlaneView => ({
  values,
  first: 0,
  stride: width,
  margin: 0,
});
