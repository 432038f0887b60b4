/**
 * A sheet's samples on disk, between the pass that works them out and the one that encodes them. The range of heights
 * is needed before the first can be encoded, and this way the ground is evaluated once and never held whole.
 */
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { type Tile, tileAt } from '../../core/geometry/grid.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { bytesOf } from '../../formats/mesh/part.ts';
import { diskFile, onFile } from '../../runtime/disk.ts';
import type { Sheet } from './sheet.ts';
import { type Patch, type SourceHandle, sourceOf, type Wants } from './source.ts';

/** Square blocks, each of float64 heights and then planes of bytes: the masks, and any colour. */
export interface Spool {
  readonly path: string;
  readonly sheet: Sheet;
  readonly blockSide: number;
  readonly maskCount: number;
  readonly wants: Wants;
}

/** What some samples hold. */
export interface Survey {
  lowestM: number;
  highestM: number;
  voids: number;
  /** Each mask's total. */
  weights: number[];
}

const HEIGHT_BYTES = 8;

const bytesPerSample = ({ maskCount, wants }: Spool): number => HEIGHT_BYTES + maskCount + (wants.colour ? 3 : 0);

/** Where a block's values start, after so many bytes of each sample. */
const offsetOf = (spool: Spool, block: number, before: number) =>
  (block * bytesPerSample(spool) + before) * spool.blockSide ** 2;

function surveyOf({ heightsM, masks }: Patch): Survey {
  let [lowestM, highestM, voids] = [Infinity, -Infinity, 0];
  for (let i = 0; i < heightsM.length; i++) {
    if (heightsM[i] < lowestM) lowestM = heightsM[i];
    if (heightsM[i] > highestM) highestM = heightsM[i];
    if (Number.isNaN(heightsM[i])) voids++;
  }
  const totalOf = (mask: Uint8Array) => {
    let total = 0;
    if (mask[0] === 0 && runEnd(viewOf(mask), 0, mask.length) === mask.length) return 0;
    for (let i = 0; i < mask.length; i++) total += mask[i];
    return total;
  };
  return { lowestM, highestM, voids, weights: masks.map(totalOf) };
}

/** The task that evaluates one block. An empty mask is not written, so it takes no room on most disks. */
export async function exportBlock({ source, spool, block }: { source: SourceHandle; spool: Spool; block: number }) {
  const { path, sheet, blockSide, wants } = spool;
  const patch = (await sourceOf(source)).patchOf(sheet, tileAt(sheet.grid, blockSide, block), wants);
  const survey = surveyOf(patch);
  onFile(path, () => {
    const descriptor = openSync(path, constants.O_WRONLY | constants.O_CREAT);
    const write = (bytes: Uint8Array, before: number) => {
      for (let done = 0; done < bytes.length; )
        done += writeSync(descriptor, bytes, done, bytes.length - done, offsetOf(spool, block, before) + done);
    };
    try {
      write(bytesOf(patch.heightsM), 0);
      for (const [plane, bytes] of [...patch.masks, ...patch.colour].entries())
        if (survey.weights[plane] !== 0) write(bytes, HEIGHT_BYTES + plane);
    } finally {
      closeSync(descriptor);
    }
  });
  return survey;
}

/** Reads any part of a finished spool. */
export class SpoolReader {
  private readonly file;

  constructor(private readonly spool: Spool) {
    this.file = diskFile(spool.path);
  }

  private read(tile: Tile, before: number, size: number): Uint8Array<ArrayBuffer> {
    const { sheet, blockSide } = this.spool;
    const out = new Uint8Array(size * tile.width * tile.height);
    const across = Math.ceil(sheet.grid.width / blockSide);
    for (let j = Math.floor(tile.row / blockSide); j * blockSide < tile.row + tile.height; j++) {
      for (let i = Math.floor(tile.column / blockSide); i * blockSide < tile.column + tile.width; i++) {
        const block = tileAt(sheet.grid, blockSide, j * across + i);
        const [left, top] = [Math.max(tile.column, block.column), Math.max(tile.row, block.row)];
        const width = Math.min(tile.column + tile.width, block.column + block.width) - left;
        const height = Math.min(tile.row + tile.height, block.row + block.height) - top;
        const start = offsetOf(this.spool, j * across + i, before) + size * (top - block.row) * block.width;
        const bytes = this.file.read(start, size * height * block.width);
        for (let row = 0; row < height; row++) {
          const from = size * (row * block.width + left - block.column);
          const to = size * ((top + row - tile.row) * tile.width + left - tile.column);
          out.set(bytes.subarray(from, from + size * width), to);
        }
      }
    }
    return out;
  }

  /** With `voidM` in place of no data. */
  heights(tile: Tile, voidM: number): Float64Array {
    const heightsM = new Float64Array(this.read(tile, 0, HEIGHT_BYTES).buffer);
    for (let i = 0; i < heightsM.length; i++) if (Number.isNaN(heightsM[i])) heightsM[i] = voidM;
    return heightsM;
  }

  /** Zeros for a layer past the last. */
  mask(tile: Tile, layer: number): Uint8Array {
    if (layer >= this.spool.maskCount) return new Uint8Array(tile.width * tile.height);
    return this.read(tile, HEIGHT_BYTES + layer, 1);
  }

  colour(tile: Tile): Uint8Array[] {
    return [0, 1, 2].map((band) => this.read(tile, HEIGHT_BYTES + this.spool.maskCount + band, 1));
  }
}
