/** Reading a raster of any resolution at the cells of a box of a grid. Both cover the whole world. */

import type { Tile } from '../core/geometry/grid.ts';
import { type KernelMemory, threadScratch } from '../core/kernels/memory.ts';
import type { Fractal } from '../core/kernels/noise.ts';
import { clamp, wrap } from '../core/math/curves.ts';
import { sharedArray } from '../core/shared-array.ts';
import { type LandGrid, rowWidth, wrapsX } from './land.ts';

export interface Raster<Values> {
  readonly width: number;
  readonly height: number;
  readonly values: Values;
}

type Numbers = Float32Array | Float64Array | Uint8Array;

/** How the cells along one side of a box lie among a raster's nodes. */
interface Side {
  readonly first: number;
  readonly count: number;
  readonly nodesACell: number;
  readonly nodes: number;
  readonly wraps: boolean;
}

/** The nodes that a side reads, and for each of its cells the first of those and their weights. */
function tapsOf(scratch: KernelMemory, { first, count, nodesACell, nodes, wraps }: Side, isSpline: boolean) {
  const [starts, weights] = [scratch.array(Int32Array, count), scratch.array(Float32Array, 4 * count)];
  const lowest = Math.floor((first + 0.5) * nodesACell - 0.5);
  for (let i = 0; i < count; i++) {
    const place = (first + i + 0.5) * nodesACell - 0.5;
    const t = place - Math.floor(place);
    starts[i] = Math.floor(place) - lowest;
    // A cubic B-spline has no creases for a hillshade to show.
    weights[4 * i] = isSpline ? ((1 - t) * (1 - t) * (1 - t)) / 6 : t;
    weights[4 * i + 1] = (t * t * (3 * t - 6) + 4) / 6;
    weights[4 * i + 2] = (t * (t * (3 - 3 * t) + 3) + 1) / 6;
    weights[4 * i + 3] = (t * t * t) / 6;
  }
  const read = scratch.array(Int32Array, starts[count - 1] + (isSpline ? 4 : 2));
  for (let i = 0, node = isSpline ? lowest - 1 : lowest; i < read.length; i++, node++)
    read[i] = wraps ? wrap(node, nodes) : clamp(node, 0, nodes - 1);
  return { starts, weights, read };
}

function gather(values: Numbers, stride: number, columns: Int32Array, rows: Int32Array, out: Float32Array): void {
  for (let y = 0, at = 0; y < rows.length; y++) {
    for (let x = 0, start = rows[y] * stride; x < columns.length; x++) out[at++] = values[start + columns[x]];
  }
}

/** About the most values that are resampled in kernel memory at a time. */
const VALUES_A_BAND = 2 ** 18;

function resample(values: Numbers, across: Side, down: Side, isSpline: boolean, out: Float32Array): Float32Array {
  const scratch = threadScratch();
  const { kernels, top } = scratch;
  const { count } = across;
  const columns = tapsOf(scratch, across, isSpline);
  const stride = columns.read.length;
  const rowsABand = Math.ceil(VALUES_A_BAND / Math.max(count, stride) / Math.max(1, down.nodesACell));
  for (let y = 0, bandTop = scratch.top; y < down.count; y += rowsABand, scratch.top = bandTop) {
    const rows = Math.min(rowsABand, down.count - y);
    const { starts, weights, read } = tapsOf(scratch, { ...down, first: down.first + y, count: rows }, isSpline);
    const source = scratch.array(Float32Array, stride * read.length);
    const [lines, band] = [read.length, rows].map((height) => scratch.array(Float32Array, count * height));
    gather(values, across.nodes, columns.read, read, source);
    kernels.resampleRows({ ...columns, source, stride, rows: read.length, isSpline, count, out: lines });
    kernels.resampleColumns({ lines, count, starts, weights, isSpline, rows, out: band });
    out.set(band, y * count);
  }
  scratch.top = top;
  return out;
}

const sidesOf = ({ width, height }: Raster<Numbers>, grid: LandGrid, box: Tile): [Side, Side] => [
  { first: box.column, count: box.width, nodesACell: width / grid.width, nodes: width, wraps: wrapsX(grid) },
  { first: box.row, count: box.height, nodesACell: height / grid.height, nodes: height, wraps: false },
];

const boxArray = ({ width, height }: Tile): Float32Array => new Float32Array(width * height);

/** Bilinear. Beyond the world's edge the last value holds. */
export const readSmooth = (raster: Raster<Numbers>, grid: LandGrid, box: Tile, out = boxArray(box)): Float32Array =>
  resample(raster.values, ...sidesOf(raster, grid, box), false, out);

/** The same, by a cubic spline. */
export const readSpline = (raster: Raster<Numbers>, grid: LandGrid, box: Tile, out = boxArray(box)): Float32Array =>
  resample(raster.values, ...sidesOf(raster, grid, box), true, out);

/** The value under each cell's middle. Beyond the world's edge the last value holds. */
export function readNearest(
  { values, width, height }: Raster<Uint8Array>,
  grid: LandGrid,
  box: Tile,
  out: Uint8Array = new Uint8Array(box.width * box.height),
): Uint8Array {
  const isInside = box.row >= 0 && box.row + box.height <= height && box.column >= 0 && box.column + box.width <= width;
  if (isInside && width === grid.width && height === grid.height) return readCells(values, grid, box, out, 0);
  const columns = new Int32Array(box.width);
  for (let x = 0; x < box.width; x++) {
    const column = Math.floor(((box.column + x + 0.5) * width) / grid.width);
    columns[x] = wrapsX(grid) ? wrap(column, width) : clamp(column, 0, width - 1);
  }
  for (let y = 0; y < box.height; y++) {
    const row = clamp(Math.floor(((box.row + y + 0.5) * height) / grid.height), 0, height - 1);
    pickBytes(values, width * row, columns, out, y * box.width);
  }
  return out;
}

function pickBytes(values: Uint8Array, start: number, columns: Int32Array, out: Uint8Array, to: number): void {
  for (let x = 0; x < columns.length; x++) out[to + x] = values[start + columns[x]];
}

/** Bilinear, at one place given as shares of the world's width and height. */
export function valueAt({ width, height, values }: Raster<Numbers>, grid: LandGrid, u: number, v: number): number {
  const x = wrapsX(grid) ? wrap(u * width - 0.5, width) : clamp(u * width - 0.5, 0, width - 1);
  const y = clamp(v * height - 0.5, 0, height - 1);
  const [column, row] = [Math.floor(x) | 0, Math.floor(y) | 0];
  const left = column < width ? column : 0;
  const right = left + 1 < width ? left + 1 : 0;
  const top = row * width;
  const bottom = y > row ? top + width : top;
  const upper = values[top + left] + (x - column) * (values[top + right] - values[top + left]);
  const lower = values[bottom + left] + (x - column) * (values[bottom + right] - values[bottom + left]);
  return upper + (y - row) * (lower - upper);
}

function fillRing(x: Float64Array, y: Float64Array, first: number, turns: Float64Array, radiusM: number): void {
  for (let i = 0; 2 * i < turns.length; i++) {
    x[first + i] = radiusM * turns[2 * i];
    y[first + i] = radiusM * turns[2 * i + 1];
  }
}

/** A noise over true metres, read at every `step` cells of the world and interpolated. */
export function readNoise(noise: Fractal, grid: LandGrid, box: Tile, step: number, out = boxArray(box)): Float32Array {
  const nodesRound = Math.ceil(grid.width / step);
  const nodesACell = nodesRound / grid.width;
  const [left, top] = [box.column, box.row].map((first) => Math.floor((first + 0.5) * nodesACell - 0.5));
  const [width, height] = [box.width, box.height].map((cells) => Math.ceil(cells * nodesACell) + 2);
  const radiusM = (grid.width * grid.cellM) / (2 * Math.PI);
  const scratch = threadScratch();
  return scratch.scoped(() => {
    const turns = scratch.array(Float64Array, 2 * width);
    for (let i = 0; i < width; i++) {
      const angle = (2 * Math.PI * (wrap(left + i, nodesRound) + 0.5)) / nodesRound;
      turns[2 * i] = Math.cos(angle);
      turns[2 * i + 1] = Math.sin(angle);
    }
    const [x, y, z, sums] = [0, 1, 2, 3].map(() => scratch.array(Float64Array, width * height));
    for (let j = 0; j < height; j++) {
      const row = (top + j + 0.5) / nodesACell;
      const downM = grid.shape === 'sphere' ? radiusM * Math.cos((Math.PI * row) / grid.height) : row * grid.cellM;
      fillRing(x, y, j * width, turns, radiusM * rowWidth(grid, row - 0.5));
      z.fill(downM, j * width, (j + 1) * width);
    }
    noise.addAtPoints(scratch, { x, y, z }, sums.fill(0));
    const across = { first: box.column - left / nodesACell, count: box.width, nodesACell, nodes: width, wraps: false };
    const down = { first: box.row - top / nodesACell, count: box.height, nodesACell, nodes: height, wraps: false };
    return resample(sums, across, down, false, out);
  });
}

/** `set` copies shared memory a byte at a time, unless both ends lie alike among its eight-byte words. */
function copyFloats(source: Float32Array, from: number, target: Float32Array, to: number, count: number): void {
  for (let i = 0; i < count; i++) target[to + i] = source[from + i];
}

function copyRun<Values extends Float32Array | Uint8Array>(
  source: Values,
  from: number,
  target: Values,
  to: number,
  count: number,
) {
  const isAskew = source instanceof Float32Array && (source.byteOffset + target.byteOffset + 4 * (from + to)) % 8 !== 0;
  if (isAskew) copyFloats(source, from, target as Float32Array, to, count);
  else target.set(source.subarray(from, from + count), to);
}

/** Copies a box of a field, which may run round the seam. Cells beyond the world get `outside`. */
export function readCells<Values extends Float32Array | Uint8Array>(
  field: Values,
  grid: LandGrid,
  box: Tile,
  out: Values,
  outside: number,
): Values {
  for (let y = 0; y < box.height; y++) {
    const row = box.row + y;
    for (let x = 0, count = 0; x < box.width; x += count) {
      const column = wrapsX(grid) ? wrap(box.column + x, grid.width) : box.column + x;
      const isOutside = row < 0 || row >= grid.height || column < 0 || column >= grid.width;
      count = Math.min(box.width - x, column < 0 ? -column : column < grid.width ? grid.width - column : Infinity);
      const [from, to] = [row * grid.width + column, y * box.width + x];
      if (isOutside) out.fill(outside, to, to + count);
      else copyRun(field, from, out, to, count);
    }
  }
  return out;
}

/** Copies a tile into a field, from an array that covers a box around it. */
export function writeCells<Values extends Float32Array | Uint8Array>(
  values: Values,
  box: Tile,
  tile: Tile,
  grid: LandGrid,
  field: Values,
): void {
  for (let row = tile.row; row < tile.row + tile.height; row++) {
    const from = (row - box.row) * box.width + tile.column - box.column;
    copyRun(values, from, field, row * grid.width + tile.column, tile.width);
  }
}

/** The mean of the land, which is what lies above 0, within each cell of a grid. */
export function meansOfLand(heightsM: Raster<Float32Array>, grid: LandGrid): Raster<Float32Array> {
  const { width, height } = grid;
  const fine = Math.ceil(heightsM.width / width);
  const samples = { ...grid, width: fine * width, height: fine * height };
  const sampledM = readSmooth(heightsM, samples, { column: 0, row: 0, ...samples });
  const [values, counts] = [sharedArray(Float32Array, width * height), new Uint32Array(width * height)];
  for (let at = 0; at < sampledM.length; at++) {
    if (sampledM[at] <= 0) continue;
    const cell = Math.floor(at / (fine * fine * width)) * width + Math.floor((at % samples.width) / fine);
    values[cell] += (sampledM[at] - values[cell]) / ++counts[cell];
  }
  return { width, height, values };
}
