/**
 * A sheet's samples on disk, between the pass that works them out and the one that encodes them. The range of heights
 * is needed before the first can be encoded, and this way the ground is evaluated once and never held whole.
 */

import { copyShared, overlapOf, type Tile, tileAt, tileCount } from '../../core/geometry/grid.ts';
import type { Spool, Spooled } from '../../core/input/files.ts';
import type { MapName } from '../../surface/maps.ts';
import type { Sheet } from './sheet.ts';
import { PATCH_SIDE } from './source.ts';

/** One channel of a map. */
export type Plane = `${MapName} ${number}`;

export const planesOf = (map: MapName, count: number, first = 0): Plane[] =>
  Array.from({ length: count }, (_, channel): Plane => `${map} ${first + channel}`);

/** What a block's file may hold: float64 heights, float32 levels of water, each plane that is not all zero, and last its plants. */
export type Content = 'heights' | 'levels' | 'plants' | Plane;

/** A square of a sheet. */
export interface Block {
  readonly file: Spooled;
  readonly offsets: Partial<Record<Content, number>>;
  /** The levels at which water stands, and does not run. */
  readonly stillLevelsM: readonly number[];
  readonly lowestM: number;
  readonly highestM: number;
  readonly voids: number;
  /** The total of each layer's weight. */
  readonly weights: readonly number[];
}

/** The heights of a whole export, as its files have them. */
export interface Heights {
  /** The true height of their 0. */
  readonly zeroM: number;
  /** What 0 and 65535 stand for. They differ even on level ground. */
  readonly lowestM: number;
  readonly highestM: number;
  /** What no data becomes. */
  readonly voidM: number;
}

/** Some of a sheet's blocks, by their index. It is plain data, so that it passes between threads. */
export interface StoredSheet {
  readonly sheet: Sheet;
  readonly heights: Heights;
  readonly blocks: Readonly<Record<number, Block>>;
}

const LEAST_BLOCKS = 8;
/** Small arrays reuse freed memory, where large ones are new pages. */
const ROWS_A_READ = 64;

/** Large blocks share fewer of the layers' cached cells with their neighbours, which other threads make. */
export const blockSideOf = ({ grid }: Sheet): number =>
  [4 * PATCH_SIDE, 2 * PATCH_SIDE].find((side) => grid.width * grid.height >= LEAST_BLOCKS * side ** 2) ?? PATCH_SIDE;

export function blockTilesOf(sheet: Sheet): Tile[] {
  const side = blockSideOf(sheet);
  return Array.from({ length: tileCount(sheet.grid, side) }, (_, index) => tileAt(sheet.grid, side, index));
}

export function blocksUnder(sheet: Sheet, { column, row, width, height }: Tile): number[] {
  const side = blockSideOf(sheet);
  const along = (first: number, count: number, size: number) => {
    const [from, to] = [Math.max(0, first), Math.min(size, first + count) - 1].map((at) => Math.floor(at / side));
    return Array.from({ length: to - from + 1 }, (_, step) => from + step);
  };
  const across = Math.ceil(sheet.grid.width / side);
  return along(row, height, sheet.grid.height).flatMap((j) =>
    along(column, width, sheet.grid.width).map((i) => j * across + i),
  );
}

/** Only the blocks that hold a tile and the samples just outside it. */
export function storedAround(stored: StoredSheet, { column, row, width, height }: Tile): StoredSheet {
  const indices = blocksUnder(stored.sheet, { column: column - 1, row: row - 1, width: width + 2, height: height + 2 });
  return { ...stored, blocks: Object.fromEntries(indices.map((index) => [index, stored.blocks[index]])) };
}

/** Reads any part of a sheet. */
export class SheetReader {
  readonly sheet: Sheet;
  readonly range: Heights;

  constructor(
    private readonly stored: StoredSheet,
    private readonly spool: Spool,
  ) {
    this.sheet = stored.sheet;
    this.range = stored.heights;
  }

  private read<Values extends Uint8Array | Float32Array | Float64Array>(
    out: Values,
    tile: Tile,
    content: Content,
  ): Values {
    for (const index of blocksUnder(this.sheet, tile)) {
      const { file, offsets } = this.stored.blocks[index];
      const start = offsets[content];
      if (start === undefined) continue;
      const block = tileAt(this.sheet.grid, blockSideOf(this.sheet), index);
      const [spooled, { row: top, height }] = [this.spool.open(file), overlapOf(block, tile)];
      const rowBytes = out.BYTES_PER_ELEMENT * block.width;
      for (let row = top; row < top + height; row += ROWS_A_READ) {
        const rows = { ...block, row, height: Math.min(ROWS_A_READ, top + height - row) };
        const { buffer } = spooled.read(start + (row - block.row) * rowBytes, rows.height * rowBytes);
        copyShared(new (out.constructor as new (buffer: ArrayBufferLike) => Values)(buffer), rows, out, tile);
      }
    }
    return out;
  }

  /** With `voidM` in place of no data. */
  heights(tile: Tile, voidM = this.range.voidM): Float64Array {
    const heightsM = this.read(new Float64Array(tile.width * tile.height), tile, 'heights');
    const { zeroM } = this.range;
    if (zeroM !== 0 || blocksUnder(this.sheet, tile).some((index) => this.stored.blocks[index].voids > 0))
      countFrom(zeroM, voidM, heightsM);
    return heightsM;
  }

  /** The true height of the water's surface; NaN where it is dry. */
  levels(tile: Tile): Float32Array {
    return this.read(new Float32Array(tile.width * tile.height).fill(Number.NaN), tile, 'levels');
  }

  /** As they were stored, for one whole block that has some. */
  plants(block: Tile): Float32Array {
    const { file, offsets } = this.stored.blocks[blocksUnder(this.sheet, block)[0]];
    return new Float32Array(this.spool.open(file).read(offsets.plants ?? file.length, file.length).buffer);
  }

  /** False only if a map's plane, or the water, has nothing in a tile. */
  mayHold(tile: Tile, content: Content): boolean {
    return blocksUnder(this.sheet, tile).some((index) => content in this.stored.blocks[index].offsets);
  }

  /** Pixels with a channel for each plane. A number stands for itself, and a plane that no map has is zero. */
  pixels(tile: Tile, channels: readonly (Plane | number)[]): Uint8Array {
    const plane = new Uint8Array(tile.width * tile.height);
    const bytes = channels.length > 1 ? new Uint8Array(channels.length * plane.length) : plane;
    for (const [channel, content] of channels.entries()) {
      if (typeof content === 'number') plane.fill(content);
      else this.read(channel > 0 ? plane.fill(0) : plane, tile, content);
      if (bytes !== plane) interleave(plane, bytes, channel, channels.length);
    }
    return bytes;
  }
}

function countFrom(zeroM: number, voidM: number, heightsM: Float64Array): void {
  for (let i = 0; i < heightsM.length; i++) heightsM[i] = Number.isNaN(heightsM[i]) ? voidM : heightsM[i] - zeroM;
}

function interleave(plane: Uint8Array, bytes: Uint8Array, first: number, step: number): void {
  for (let i = 0, at = first; i < plane.length; i++, at += step) bytes[at] = plane[i];
}
