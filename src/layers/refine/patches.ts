/** The cells of one level, worked out as they are asked for and cached in small squares. */
import { grownBy, overlapOf, type Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { PlaneView } from '../../core/kernels/stencil/stencil.ts';
import { wrap } from '../../core/math/curves.ts';
import { CellStore } from '../../terrain/cell-cache.ts';

/** Small, so that a lone point or a track costs little. */
const PATCH_SIDE = 32;
/**
 * Patches are made together within a block, which has one datum. So float32 holds heights finely at any level, and a
 * cell has the same bits whichever of its neighbours were made with it.
 */
export const BLOCK_SIDE = 256;
/**
 * After so many large reads, a job is sweeping the level, and whole blocks waste less on margins than the strips that its
 * batches cut. The levels above do not follow, or each would need a wider ring of blocks than the last.
 */
const READS_BEFORE_SWEEP = 8;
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
  private largeReads = 0;
  private isBuiltOn = false;

  /** `make` is given whole patches within one block, and leaves its planes in kernel memory. */
  constructor(
    private readonly grid: LevelGrid,
    private readonly make: Make,
    /** False if the first plane is like the others. */
    private readonly holdsHeights = true,
  ) {
    this.scratch = grid.scratch;
    this.cellM = grid.cellM;
  }

  /** One plane over any rectangle, row by row, in kernel memory. Heights are in metres. */
  read(face: number, tile: Tile, plane: number, out = this.scratch.array(Float64Array, tile.width * tile.height)) {
    const { scratch } = this;
    const isHeights = plane === 0 && this.holdsHeights;
    const widen = (from: number, fromStride: number, datumM: number, { column, row, width, height }: Tile) => {
      const to = out.byteOffset + 8 * (row * tile.width + column);
      const [scale, offset] = isHeights ? [this.cellM, datumM] : [1, 0];
      scratch.kernels.widenCells({ from, fromStride, to, toStride: tile.width, width, height, scale, offset });
    };
    if (isHeights && this.isReadOnce(tile)) {
      scratch.scoped(() => {
        const { datumM, planes } = this.make(face, tile);
        widen(4 * planes[0].first, planes[0].stride, datumM, { ...tile, column: 0, row: 0 });
      });
    } else {
      const isLarge = isHeights && Math.min(tile.width, tile.height) >= BLOCK_SIDE / 2;
      this.visit(face, tile, isLarge && ++this.largeReads > READS_BEFORE_SWEEP, (patch, first, part) =>
        widen(this.fetch(patch, plane, first, part.height), PATCH_SIDE, patch.datumM, part),
      );
    }
    return out;
  }

  /** A grid that lines up with the finest level in use reads each block once, and caching it would only evict others. */
  private isReadOnce({ column, row, width, height }: Tile): boolean {
    const isBlock =
      width === BLOCK_SIDE && height === BLOCK_SIDE && column % BLOCK_SIDE === 0 && row % BLOCK_SIDE === 0;
    return isBlock && !this.isBuiltOn && !this.grid.columnsRound;
  }

  /** Fills a stencil's inputs over a tile and their margins, with heights in `unitM` above `datumM`. */
  fill(face: number, tile: Tile, inputs: readonly (PlaneView | undefined)[], datumM: number, unitM: number): void {
    this.isBuiltOn = true;
    const margin = Math.max(...inputs.map((input) => input?.margin ?? 0));
    this.visit(face, grownBy(tile, margin), false, (patch, first, { column, row, width, height }) => {
      for (const [plane, input] of inputs.entries()) {
        if (!input) continue;
        this.scratch.kernels.copyCells({
          from: this.fetch(patch, plane, first, height),
          fromStride: PATCH_SIDE,
          to: 4 * (input.first + (row - margin) * input.stride + column - margin),
          toStride: input.stride,
          width,
          height,
          scale: plane === 0 ? this.cellM / unitM : 1,
          offset: plane === 0 ? (patch.datumM - datumM) / unitM : 0,
        });
      }
    });
  }

  /** Copies rows of a patch to the free end of kernel memory, where they last until more is reserved. */
  private fetch({ values }: Patch, plane: number, first: number, rows: number): number {
    const { float32, top } = this.scratch;
    const from = plane * PATCH_CELLS + first;
    float32.set(values.subarray(from, from + rows * PATCH_SIDE), top / 4);
    return top;
  }

  private visit(face: number, tile: Tile, isSweeping: boolean, use: PatchUse): void {
    const [right, bottom] = [tile.column + tile.width, tile.row + tile.height];
    const { columnsRound = Infinity } = this.grid;
    for (let row = tile.row; row < bottom; row = nextMultiple(row, BLOCK_SIDE)) {
      const height = Math.min(bottom, nextMultiple(row, BLOCK_SIDE)) - row;
      for (let at = tile.column; at < right; ) {
        const column = columnsRound < Infinity ? wrap(at, columnsRound) : at;
        const width = Math.min(right - at, nextMultiple(column, BLOCK_SIDE) - column, columnsRound - column);
        this.visitInBlock(face, { column, row, width, height }, isSweeping, (patch, first, part) =>
          use(patch, first, { ...part, column: part.column - column + at - tile.column, row: part.row - tile.row }),
        );
        at += width;
      }
    }
  }

  /** Here `use` is given parts in the level's own cells. */
  private visitInBlock(face: number, tile: Tile, isSweeping: boolean, use: PatchUse): void {
    const { store, scratch } = this;
    const meet = (patch: Patch, i: number, j: number) => {
      const part = overlapOf(tile, {
        column: i * PATCH_SIDE,
        row: j * PATCH_SIDE,
        width: PATCH_SIDE,
        height: PATCH_SIDE,
      });
      if (part.width > 0 && part.height > 0)
        use(patch, (part.row - j * PATCH_SIDE) * PATCH_SIDE + part.column - i * PATCH_SIDE, part);
    };
    const needed = patchesOf(tile).filter(([i, j]) => {
      const patch = store.find(face, i, j);
      if (patch) meet(patch, i, j);
      return !patch;
    });
    if (needed.length === 0) return;
    const [left, top] = [tile.column, tile.row].map((first) => nextMultiple(first, BLOCK_SIDE) - BLOCK_SIDE);
    const missing = isSweeping
      ? patchesOf({ column: left, row: top, width: BLOCK_SIDE, height: BLOCK_SIDE }).filter(
          ([i, j]) => !store.find(face, i, j),
        )
      : needed;
    const [[column, width], [row, height]] = [0, 1].map((axis) => {
      const indices = missing.map((index) => index[axis]);
      return [Math.min(...indices) * PATCH_SIDE, (Math.max(...indices) - Math.min(...indices) + 1) * PATCH_SIDE];
    });
    scratch.scoped(() => {
      const made = this.make(face, { column, row, width, height });
      for (const [i, j] of missing)
        meet(store.put(face, i, j, cutOut(scratch, made, i * PATCH_SIDE - column, j * PATCH_SIDE - row)), i, j);
    });
  }
}

/** The indices of the patches that a tile meets. */
function patchesOf({ column, row, width, height }: Tile): [i: number, j: number][] {
  const indices: [number, number][] = [];
  for (let j = Math.floor(row / PATCH_SIDE); j * PATCH_SIDE < row + height; j++)
    for (let i = Math.floor(column / PATCH_SIDE); i * PATCH_SIDE < column + width; i++) indices.push([i, j]);
  return indices;
}

function cutOut(scratch: KernelMemory, { datumM, planes }: Made, column: number, row: number): Patch {
  return scratch.scoped(() => {
    const values = scratch.array(Float32Array, planes.length * PATCH_CELLS);
    for (const [plane, { first, stride }] of planes.entries()) {
      const [from, to] = [4 * (first + row * stride + column), values.byteOffset + 4 * plane * PATCH_CELLS];
      const side = PATCH_SIDE;
      scratch.kernels.copyCells({
        from,
        fromStride: stride,
        to,
        toStride: side,
        width: side,
        height: side,
        scale: 1,
        offset: 0,
      });
    }
    return { datumM, values: values.slice() };
  });
}

/** Values in kernel memory, row by row, as a plane. */
export const planeOf = (values: Float32Array, width: number): PlaneView => ({
  first: values.byteOffset / 4,
  stride: width,
  margin: 0,
});
