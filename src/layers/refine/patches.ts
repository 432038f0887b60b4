/** The cells of one level, worked out as they are asked for and cached in small squares. */
import { grownBy, overlapOf, type Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { PlaneView } from '../../core/kernels/stencil/stencil.ts';
import { wrap } from '../../core/math/curves.ts';
import { CellStore } from '../../terrain/cell-cache.ts';

/** Small, so that a lone point or a track costs little. */
const PATCH_SIDE = 32;
/**
 * Deep levels have a datum for each block of this side, so that float32 holds their heights finely. Patches are made
 * together only within a block, so a cell has the same bits whichever of its neighbours were made with it.
 */
export const BLOCK_SIDE = 256;
/** The side of the most patches that are made together. Two such squares hold the parent of a part of a raster. */
export const MOST_SIDE = 320;
const MOST_SPARE = 2048;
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
  /** Of the squares that share a datum. */
  readonly blockSide: number;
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

/** The least tile of whole patches around one. */
export function inWholePatches({ column, row, width, height }: Tile): Tile {
  const [left, top] = [column, row].map((first) => nextMultiple(first, PATCH_SIDE) - PATCH_SIDE);
  const [right, bottom] = [column + width, row + height].map((end) => nextMultiple(end - 1, PATCH_SIDE));
  return { column: left, row: top, width: right - left, height: bottom - top };
}

export class Patches {
  readonly scratch: KernelMemory;
  readonly cellM: number;
  private readonly store = new CellStore<Patch>(({ values }) => values.byteLength);
  /** Whole patches that are about to be read. Made in large squares, they waste less on margins than batch by batch. */
  private expected: Tile = { column: 0, row: 0, width: 0, height: 0 };
  /** While a long sweep lasts, its patches are held here, by row and column. The cache would drop some too soon. */
  private readonly passing = new Map<number, Map<number, Patch>>();
  /** The row from which that sweep still wants them, or Infinity. */
  private fromRow = Infinity;
  /** The arrays of those that it is done with. Left to the collector, they would pile up by the hundred megabytes. */
  private readonly spare: Float32Array[] = [];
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
      this.visit(face, tile, (patch, first, part) =>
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

  /** `tile` is of whole patches on the first face. A long sweep also says from which row down it is still wanted. */
  expect(tile: Tile, fromRow = Infinity): void {
    this.expected = tile;
    this.fromRow = fromRow;
    for (const [j, patches] of this.passing) {
      for (const [i, { values }] of patches) {
        if (this.isAhead(i, j)) continue;
        patches.delete(i);
        if (this.spare.length < MOST_SPARE) this.spare.push(values);
      }
      if (patches.size === 0) this.passing.delete(j);
    }
  }

  private find(face: number, i: number, j: number): Patch | undefined {
    return (face === 0 ? this.passing.get(j)?.get(i) : undefined) ?? this.store.find(face, i, j);
  }

  private keep(face: number, i: number, j: number, patch: Patch): void {
    if (face === 0 && this.isAhead(i, j)) this.passing.set(j, (this.passing.get(j) ?? new Map()).set(i, patch));
    else this.store.put(face, i, j, patch);
  }

  private isAhead(i: number, j: number): boolean {
    return (j + 1) * PATCH_SIDE > this.fromRow && this.isExpected(i, j);
  }

  private isExpected(i: number, j: number): boolean {
    const { width, height } = overlapOf(patchAt(i, j), this.expected);
    return width > 0 && height > 0;
  }

  /** Fills a stencil's inputs over a tile and their margins, with heights in `unitM` above `datumM`. */
  fill(face: number, tile: Tile, inputs: readonly (PlaneView | undefined)[], datumM: number, unitM: number): void {
    this.isBuiltOn = true;
    const margin = Math.max(...inputs.map((input) => input?.margin ?? 0));
    this.visit(face, grownBy(tile, margin), (patch, first, { column, row, width, height }) => {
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

  private visit(face: number, tile: Tile, use: PatchUse): void {
    const [right, bottom] = [tile.column + tile.width, tile.row + tile.height];
    const { columnsRound = Infinity, blockSide } = this.grid;
    for (let row = tile.row; row < bottom; row = nextMultiple(row, blockSide)) {
      const height = Math.min(bottom, nextMultiple(row, blockSide)) - row;
      for (let at = tile.column; at < right; ) {
        const column = columnsRound < Infinity ? wrap(at, columnsRound) : at;
        const width = Math.min(right - at, nextMultiple(column, blockSide) - column, columnsRound - column);
        this.visitInBlock(face, { column, row, width, height }, column - at + tile.column, tile.row, use);
        at += width;
      }
    }
  }

  /** The parts count from the cell (left, top). */
  private visitInBlock(face: number, tile: Tile, left: number, top: number, use: PatchUse): void {
    const [right, bottom] = [tile.column + tile.width, tile.row + tile.height];
    for (let row = tile.row; row < bottom; row = nextMultiple(row, PATCH_SIDE)) {
      for (let column = tile.column; column < right; column = nextMultiple(column, PATCH_SIDE)) {
        const i = Math.floor(column / PATCH_SIDE);
        const j = Math.floor(row / PATCH_SIDE);
        const patch = this.find(face, i, j) ?? this.makeAround(face, i, j, tile);
        use(patch, (row - j * PATCH_SIDE) * PATCH_SIDE + column - i * PATCH_SIDE, {
          column: column - left,
          row: row - top,
          width: Math.min(right, (i + 1) * PATCH_SIDE) - column,
          height: Math.min(bottom, (j + 1) * PATCH_SIDE) - row,
        });
      }
    }
  }

  /** Makes a patch together with those near it that are missing, and expected or wanted. */
  private makeAround(face: number, i: number, j: number, wanted: Tile): Patch {
    const { scratch, expected } = this;
    const { blockSide } = this.grid;
    const own = patchAt(i, j);
    const [left, top] = [own.column, own.row].map((first) => nextMultiple(first, blockSide) - blockSide);
    const isExpected = this.isExpected(i, j);
    const area = overlapOf(isExpected ? expected : inWholePatches(wanted), {
      column: left,
      row: top,
      width: blockSide,
      height: blockSide,
    });
    const [column, width] = evenPiece(area.column, area.width, own.column);
    const [row, height] = evenPiece(area.row, area.height, own.row);
    const missing = patchesOf({ column, row, width, height }).filter((index) => !this.find(face, ...index));
    const [[firstI, across], [firstJ, down]] = [0, 1].map((axis) => {
      const indices = missing.map((index) => index[axis]);
      return [Math.min(...indices), Math.max(...indices) - Math.min(...indices) + 1];
    });
    const { top: free } = scratch;
    const made = this.make(face, { ...patchAt(firstI, firstJ), width: across * PATCH_SIDE, height: down * PATCH_SIDE });
    let found: Patch | undefined;
    for (const [eachI, eachJ] of missing) {
      const patch = cutOut(
        scratch,
        made,
        (eachI - firstI) * PATCH_SIDE,
        (eachJ - firstJ) * PATCH_SIDE,
        this.spare.pop(),
      );
      this.keep(face, eachI, eachJ, patch);
      if (eachI === i && eachJ === j) found = patch;
    }
    scratch.top = free;
    return found as Patch;
  }
}

const patchAt = (i: number, j: number): Tile => ({
  column: i * PATCH_SIDE,
  row: j * PATCH_SIDE,
  width: PATCH_SIDE,
  height: PATCH_SIDE,
});

/** Cuts a span of whole patches evenly into pieces that can be made at once, and gives the one that holds a cell. */
function evenPiece(first: number, length: number, cell: number): [first: number, length: number] {
  const side = PATCH_SIDE * Math.ceil(length / PATCH_SIDE / Math.ceil(length / MOST_SIDE));
  const start = first + side * Math.floor((cell - first) / side);
  return [start, Math.min(side, first + length - start)];
}

/** The indices of the patches that a tile meets. */
function patchesOf({ column, row, width, height }: Tile): [i: number, j: number][] {
  const indices: [number, number][] = [];
  for (let j = Math.floor(row / PATCH_SIDE); j * PATCH_SIDE < row + height; j++)
    for (let i = Math.floor(column / PATCH_SIDE); i * PATCH_SIDE < column + width; i++) indices.push([i, j]);
  return indices;
}

function cutOut(
  scratch: KernelMemory,
  { datumM, planes }: Made,
  column: number,
  row: number,
  spare?: Float32Array,
): Patch {
  const { top } = scratch;
  const values = scratch.array(Float32Array, planes.length * PATCH_CELLS);
  for (let plane = 0; plane < planes.length; plane++) {
    const { first, stride } = planes[plane];
    scratch.kernels.copyBytes({
      from: 4 * (first + row * stride + column),
      fromStride: 4 * stride,
      to: values.byteOffset + 4 * plane * PATCH_CELLS,
      toStride: 4 * PATCH_SIDE,
      width: 4 * PATCH_SIDE,
      height: PATCH_SIDE,
    });
  }
  scratch.top = top;
  spare?.set(values);
  return { datumM, values: spare ?? values.slice() };
}

/** Values in kernel memory, row by row, as a plane. */
export const planeOf = (values: Float32Array, width: number): PlaneView => ({
  first: values.byteOffset / 4,
  stride: width,
  margin: 0,
});
