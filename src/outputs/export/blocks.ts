/**
 * A sheet's samples on disk, between the pass that works them out and the one that encodes them. The range of heights
 * is needed before the first can be encoded, and this way the ground is evaluated once and never held whole.
 */
import { type Tile, tileAt, tileCount } from '../../core/geometry/grid.ts';
import type { Spool, Spooled } from '../../core/input/files.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { bytesOf } from '../../formats/mesh/part.ts';
import { copyShared } from '../../scene/bake/maps.ts';
import type { Sheet } from './sheet.ts';
import { PATCH_SIDE, type Patch } from './source.ts';

/** One channel of a map. */
export type Plane = `${keyof Patch['maps']} ${number}`;

export const planesOf = (map: keyof Patch['maps'], count: number, first = 0): Plane[] =>
  Array.from({ length: count }, (_, channel): Plane => `${map} ${first + channel}`);

/** A square of a sheet. Its file has float64 heights, and then each plane that is not all zero. */
export interface Block {
  readonly file: Spooled;
  readonly planes: readonly Plane[];
  readonly lowestM: number;
  readonly highestM: number;
  readonly voids: number;
  /** The total of each layer's weight. */
  readonly weights: readonly number[];
}

/** The heights of a whole export. */
export interface Heights {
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

const HEIGHT_BYTES = 8;
const LEAST_BLOCKS = 8;

/** Large blocks share fewer of the layers' cached cells with their neighbours, which other threads make. */
export const blockSideOf = ({ grid }: Sheet): number =>
  [4 * PATCH_SIDE, 2 * PATCH_SIDE].find((side) => grid.width * grid.height >= LEAST_BLOCKS * side ** 2) ?? PATCH_SIDE;

const isBlank = (levels: Uint8Array) => levels[0] === 0 && runEnd(viewOf(levels), 0, levels.length) === levels.length;

function totalOf(levels: Uint8Array): number {
  let total = 0;
  for (let i = 0; i < levels.length; i++) total += levels[i];
  return total;
}

function rangeOf(heightsM: Float64Array) {
  let [lowestM, highestM, voids] = [Infinity, -Infinity, 0];
  for (let i = 0; i < heightsM.length; i++) {
    if (heightsM[i] < lowestM) lowestM = heightsM[i];
    if (heightsM[i] > highestM) highestM = heightsM[i];
    if (Number.isNaN(heightsM[i])) voids++;
  }
  return { lowestM, highestM, voids };
}

export function makeBlock(block: Tile, patchOf: (tile: Tile) => Patch, spool: Spool): Block {
  const heightsM = new Float64Array(block.width * block.height);
  const planes = new Map<Plane, Uint8Array>();
  const weights: number[] = [];
  for (let index = 0; index < tileCount(block, PATCH_SIDE); index++) {
    const within = tileAt(block, PATCH_SIDE, index);
    const tile = { ...within, column: block.column + within.column, row: block.row + within.row };
    const patch = patchOf(tile);
    copyShared(patch.heightsM, tile, heightsM, block);
    for (const [map, channels] of Object.entries(patch.maps)) {
      for (const [channel, levels] of channels.entries()) {
        const plane = `${map} ${channel}` as Plane;
        const isUsed = !isBlank(levels);
        if (map === 'weights') weights[channel] = (weights[channel] ?? 0) + (isUsed ? totalOf(levels) : 0);
        if (!isUsed) continue;
        if (!planes.has(plane)) planes.set(plane, new Uint8Array(heightsM.length));
        copyShared(levels, tile, planes.get(plane) as Uint8Array, block);
      }
    }
  }
  const file = spool.put([bytesOf(heightsM), ...planes.values()]);
  return { file, planes: [...planes.keys()], weights, ...rangeOf(heightsM) };
}

function blocksUnder(sheet: Sheet, { column, row, width, height }: Tile): number[] {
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

  private read<Values extends Uint8Array | Float64Array>(out: Values, tile: Tile, plane?: Plane): Values {
    for (const index of blocksUnder(this.sheet, tile)) {
      const { file, planes } = this.stored.blocks[index];
      if (plane && !planes.includes(plane)) continue;
      const block = tileAt(this.sheet.grid, blockSideOf(this.sheet), index);
      const row = Math.max(tile.row, block.row);
      const rows = { ...block, row, height: Math.min(tile.row + tile.height, block.row + block.height) - row };
      const rowBytes = out.BYTES_PER_ELEMENT * block.width;
      const start = plane ? (HEIGHT_BYTES + planes.indexOf(plane)) * block.width * block.height : 0;
      const bytes = this.spool.open(file).read(start + (row - block.row) * rowBytes, rows.height * rowBytes);
      copyShared(plane ? bytes : new Float64Array(bytes.buffer), rows, out, tile);
    }
    return out;
  }

  /** With `voidM` in place of no data. */
  heights(tile: Tile, voidM = this.range.voidM): Float64Array {
    const heightsM = this.read(new Float64Array(tile.width * tile.height), tile);
    for (let i = 0; i < heightsM.length; i++) if (Number.isNaN(heightsM[i])) heightsM[i] = voidM;
    return heightsM;
  }

  /** Pixels with a channel for each plane. A number stands for itself, and a plane that no map has is zero. */
  pixels(tile: Tile, channels: readonly (Plane | number)[]): Uint8Array {
    const count = tile.width * tile.height;
    const planes = channels.map((plane) =>
      typeof plane === 'number' ? new Uint8Array(count).fill(plane) : this.read(new Uint8Array(count), tile, plane),
    );
    if (planes.length === 1) return planes[0];
    const bytes = new Uint8Array(planes.length * count);
    for (const [channel, plane] of planes.entries())
      for (let i = 0, at = channel; i < count; i++, at += planes.length) bytes[at] = plane[i];
    return bytes;
  }
}
