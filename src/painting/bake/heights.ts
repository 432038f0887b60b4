/** A planet's heights on their way into files. */

import { type Tile, tileAt } from '../../core/geometry/grid.ts';
import { type KernelMemory, threadScratch } from '../../core/kernels/memory.ts';
import { firstChange } from '../../core/math/runs.ts';
import { type TiffLayout, tileEncoder } from '../../formats/geotiff/write.ts';
import { type PngStrip, pngStrip } from '../../formats/png.ts';
import { readCells } from '../../processes/sampling.ts';
import { forEachRow } from '../../processes/stamps.ts';
import { shrunkBy } from '../maps/survey.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { Planet } from './planet.ts';

const TILE_SIZE = 256;

export type TiffField = 'height' | 'classes' | 'water' | 'sediment';

export const tiffLayout = ({ width, height, cellM }: PlanetGrid, field: TiffField): TiffLayout => ({
  grid: { width, height, transform: [0, cellM, 0, 0, 0, -cellM] },
  bands: 1,
  tileSize: TILE_SIZE,
  compression: 'lzw',
  noData: field === 'water' ? Number.NaN : undefined,
});

interface TilesJob {
  readonly planet: Planet;
  /** 1 for each class that is land. */
  readonly land: Uint8Array;
  readonly field: TiffField;
  readonly row: number;
  /** The first tile of the row that is wanted, and how many. Left out, all. */
  readonly run?: readonly [first: number, count: number];
}

function readWater({ planet, land }: TilesJob, tile: Tile, out: Float32Array): void {
  const { grid, heightsM, classes, hollows, lakeLevelsM } = planet;
  forEachRow(grid, tile, (start, end, first) => {
    for (let cell = start, at = first; cell < end; cell++, at++) {
      const isSea = heightsM[cell] < 0 || (heightsM[cell] === 0 && !land[classes[cell]]);
      out[at] = isSea ? 0 : (hollows[cell] && lakeLevelsM[cell]) || Number.NaN;
    }
  });
}

function readSediment({ planet: { grid, sedimentCm } }: TilesJob, tile: Tile, out: Float32Array): void {
  forEachRow(grid, tile, (start, end, first) => {
    for (let cell = start, at = first; cell < end; cell++, at++) out[at] = sedimentCm[cell] * 0.01;
  });
}

function readClasses({ planet: { grid, classes } }: TilesJob, tile: Tile, out: Float32Array): void {
  forEachRow(grid, tile, (start, end, first) => {
    for (let cell = start, at = first; cell < end; cell++, at++) out[at] = classes[cell];
  });
}

const readHeights = ({ planet: { grid, heightsM } }: TilesJob, tile: Tile, out: Float32Array) =>
  readCells(heightsM, grid, tile, out, 0);

const READERS = { height: readHeights, classes: readClasses, water: readWater, sediment: readSediment };

function isEven({ width }: PlanetGrid, field: Uint8Array | Uint16Array, tile: Tile): boolean {
  const [view, bytes, first] = [new DataView(field.buffer), field.BYTES_PER_ELEMENT, tile.row * width + tile.column];
  for (let y = 0, start = first; y < tile.height; y++, start += width) {
    const end = bytes * (start + tile.width);
    if (field[start] !== field[first] || firstChange(view, bytes * (start + 1), end, -bytes) < end) return false;
  }
  return true;
}

/** Whether a field is known to have one value all over a tile, without its being read. */
function isPlain({ planet: { grid, classes, flow, sedimentCm }, land, field }: TilesJob, tile: Tile): boolean {
  if (field === 'classes' || field === 'sediment')
    return isEven(grid, field === 'classes' ? classes : sedimentCm, tile);
  const first = tile.row * grid.width + tile.column;
  return (
    field === 'water' &&
    !land[classes[first]] &&
    !flow[first] &&
    isEven(grid, classes, tile) &&
    isEven(grid, flow, tile)
  );
}

/** One row of a GeoTIFF's tiles, encoded. Many hold one value, and those are encoded once. */
export async function tiffTiles(job: TilesJob) {
  const { grid } = job.planet;
  const encode = tileEncoder(tiffLayout(grid, job.field));
  const across = Math.ceil(grid.width / TILE_SIZE);
  const values = new Float32Array(TILE_SIZE ** 2);
  const [bytes, bits] = [Buffer.from(values.buffer), new Int32Array(values.buffer)];
  const plain = new Map<number, Uint8Array>();
  const [first, count] = job.run ?? [0, across];
  return Array.from({ length: Math.min(count, across - first) }, (_, index) => {
    const tile = tileAt(grid, TILE_SIZE, job.row * across + first + index);
    const read = isPlain(job, tile) ? { ...tile, width: 1, height: 1 } : tile;
    READERS[job.field](job, read, values);
    const end = 4 * read.width * read.height;
    if (bytes.compare(bytes, 0, end - 4, 4, end) !== 0) return encode(values, tile);
    if (!plain.has(bits[0]))
      plain.set(bits[0], encode(values.fill(values[0]), { ...tile, width: TILE_SIZE, height: TILE_SIZE }));
    return plain.get(bits[0]) as Uint8Array;
  });
}

export interface HeightExtent {
  readonly lowestM: number;
  readonly highestM: number;
  /** Of all cells, those outside the range that was asked for. */
  readonly clippedShare: number;
  /** That range, widened to hold them. */
  readonly rangeM: number[];
}

/** A copy of shared heights in kernel memory. It is quick only if both lie alike among eight-byte words. */
function copied(scratch: KernelMemory, heightsM: Float32Array): Float32Array {
  const copy = scratch.array(Float32Array, heightsM.length + 1).subarray((heightsM.byteOffset / 4) % 2);
  copy.set(heightsM);
  return copy.subarray(0, heightsM.length);
}

const CELLS_A_COPY = 2 ** 16;

export function heightExtent({ heightsM, rangeM }: { heightsM: Float32Array; rangeM: readonly number[] }) {
  const scratch = threadScratch();
  const extent = { lowestM: Infinity, highestM: -Infinity, clipped: 0 };
  for (let first = 0; first < heightsM.length; first += CELLS_A_COPY) {
    scratch.scoped(() => {
      const [heights, out] = [
        copied(scratch, heightsM.subarray(first, first + CELLS_A_COPY)),
        scratch.array(Float32Array, 2),
      ];
      extent.clipped += scratch.kernels.measureHeights({
        heights,
        count: heights.length,
        low: rangeM[0],
        high: rangeM[1],
        out,
      });
      extent.lowestM = Math.min(extent.lowestM, out[0]);
      extent.highestM = Math.max(extent.highestM, out[1]);
    });
  }
  return extent;
}

export interface LevelsJob {
  readonly planet: Planet;
  readonly rangeM: readonly number[];
  /** For each picture, the cells along the side of a pixel. Each must divide `fromRow`. */
  readonly factors: readonly number[];
  readonly fromRow: number;
  readonly toRow: number;
}

/** Some rows of each 16-bit height PNG: the mean height of each pixel, from 0 to 65535 over the elevation range. */
export function heightStrips({ planet: { grid, heightsM }, rangeM, factors, fromRow, toRow }: LevelsJob): PngStrip[] {
  const scratch = threadScratch();
  const { width } = grid;
  const [rows, lowM, levelsAMetre] = [toRow - fromRow, rangeM[0], 65_535 / (rangeM[1] - rangeM[0])];
  return scratch.scoped(() => {
    const heights = copied(scratch, heightsM.subarray(fromRow * width, toRow * width));
    const [sums, levels] = [scratch.array(Float32Array, width), scratch.array(Uint16Array, heights.length)];
    return factors.map((factor) => {
      const size = shrunkBy({ ...grid, height: rows }, factor);
      const count = size.width * size.height;
      const means = factor > 1 ? scratch.array(Float32Array, count) : heights;
      if (factor > 1) scratch.kernels.meanHeights({ heights, width, rows, factor, sums, out: means });
      scratch.kernels.heightLevels({ heights: means, count, lowM, levelsAMetre, out: levels });
      return pngStrip(levels.subarray(0, count), size.height);
    });
  });
}
