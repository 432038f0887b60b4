/** Reading a raster of any resolution at the cells of a box of a grid. Both cover the whole world. */

import type { Tile } from '../core/geometry/grid.ts';
import { threadScratch } from '../core/kernels/memory.ts';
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

/** For each cell along an axis: the two nodes that it lies between, and how far it is towards the second. */
function axis(first: number, count: number, nodesACell: number, nodes: number, wraps: boolean) {
  const [lows, highs, shares] = [new Int32Array(count), new Int32Array(count), new Float32Array(count)];
  for (let i = 0; i < count; i++) {
    const place = (first + i + 0.5) * nodesACell - 0.5;
    const low = Math.floor(place);
    lows[i] = wraps ? wrap(low, nodes) : clamp(low, 0, nodes - 1);
    highs[i] = wraps ? wrap(low + 1, nodes) : clamp(low + 1, 0, nodes - 1);
    shares[i] = place - low;
  }
  return { lows, highs, shares };
}

type Axis = ReturnType<typeof axis>;

function lineOf(values: Numbers, start: number, { lows, highs, shares }: Axis, line: Float32Array): void {
  for (let x = 0; x < lows.length; x++) {
    const low = values[start + lows[x]];
    line[x] = low + shares[x] * (values[start + highs[x]] - low);
  }
}

/** Rows are blended in kernel memory, this many at a time. */
const ROWS_A_COPY = 64;

function interpolate(values: Numbers, stride: number, across: Axis, down: Axis, out: Float32Array): Float32Array {
  const [count, rows] = [across.lows.length, down.lows.length];
  const scratch = threadScratch();
  scratch.scoped(() => {
    let [above, below] = [scratch.array(Float32Array, count), scratch.array(Float32Array, count)];
    const blended = scratch.array(Float32Array, count * ROWS_A_COPY);
    for (let y = 0, top = -1, bottom = -1; y < rows; y++) {
      if (down.lows[y] !== top || down.highs[y] !== bottom) {
        if (down.lows[y] === bottom) [above, below] = [below, above];
        else lineOf(values, down.lows[y] * stride, across, above);
        top = down.lows[y];
        bottom = down.highs[y];
        lineOf(values, bottom * stride, across, below);
      }
      const held = (y % ROWS_A_COPY) + 1;
      scratch.kernels.blendLines({
        above,
        below,
        share: down.shares[y],
        out: blended.byteOffset + 4 * count * (held - 1),
        count,
      });
      if (held === ROWS_A_COPY || y === rows - 1) out.set(blended.subarray(0, held * count), (y + 1 - held) * count);
    }
  });
  return out;
}

const boxArray = ({ width, height }: Tile): Float32Array => new Float32Array(width * height);

/** Bilinear. Beyond the world's edge the last value holds. */
export function readSmooth(raster: Raster<Numbers>, grid: LandGrid, box: Tile, out = boxArray(box)): Float32Array {
  const across = axis(box.column, box.width, raster.width / grid.width, raster.width, wrapsX(grid));
  const down = axis(box.row, box.height, raster.height / grid.height, raster.height, false);
  return interpolate(raster.values, raster.width, across, down, out);
}

/** The value under each cell's middle. Beyond the world's edge the last value holds. */
export function readNearest(raster: Raster<Uint8Array>, grid: LandGrid, box: Tile): Uint8Array {
  const { values, width, height } = raster;
  const out = new Uint8Array(box.width * box.height);
  const columns = new Int32Array(box.width).map((_, x) => {
    const column = Math.floor(((box.column + x + 0.5) * width) / grid.width);
    return wrapsX(grid) ? wrap(column, width) : clamp(column, 0, width - 1);
  });
  for (let y = 0, at = 0; y < box.height; y++) {
    const start = width * clamp(Math.floor(((box.row + y + 0.5) * height) / grid.height), 0, height - 1);
    for (let x = 0; x < box.width; x++) out[at++] = values[start + columns[x]];
  }
  return out;
}

/** Bilinear, at one place given as shares of the world's width and height. */
export function valueAt({ width, height, values }: Raster<Numbers>, grid: LandGrid, u: number, v: number): number {
  const x = wrapsX(grid) ? wrap(u * width - 0.5, width) : clamp(u * width - 0.5, 0, width - 1);
  const y = clamp(v * height - 0.5, 0, height - 1);
  const left = Math.floor(x) % width;
  const right = (left + 1) % width;
  const top = Math.floor(y) * width;
  const bottom = Math.ceil(y) * width;
  const upper = values[top + left] + (x % 1) * (values[top + right] - values[top + left]);
  const lower = values[bottom + left] + (x % 1) * (values[bottom + right] - values[bottom + left]);
  return upper + (y % 1) * (lower - upper);
}

/** A noise over true metres, read at every `step` cells of the world and interpolated. `bend` maps each reading. */
export function readNoise(noise: Fractal, grid: LandGrid, box: Tile, step: number, bend = (value: number) => value) {
  const nodesRound = Math.ceil(grid.width / step);
  const nodesACell = nodesRound / grid.width;
  const [left, top] = [box.column, box.row].map((first) => Math.floor((first + 0.5) * nodesACell - 0.5));
  const [width, height] = [box.width, box.height].map((cells) => Math.ceil(cells * nodesACell) + 2);
  const radiusM = (grid.width * grid.cellM) / (2 * Math.PI);
  const angles = Array.from(
    { length: width },
    (_, i) => (2 * Math.PI * (wrap(left + i, nodesRound) + 0.5)) / nodesRound,
  );
  const [cosines, sines] = [Math.cos, Math.sin].map((turn) => Float64Array.from(angles, turn));
  const values = new Float32Array(width * height);
  const scratch = threadScratch();
  scratch.scoped(() => {
    const [x, y, z, sums] = [0, 1, 2, 3].map(() => scratch.array(Float64Array, values.length));
    for (let j = 0, node = 0; j < height; j++) {
      const row = (top + j + 0.5) / nodesACell;
      const ringM = radiusM * rowWidth(grid, row - 0.5);
      const downM = grid.shape === 'sphere' ? radiusM * Math.cos((Math.PI * row) / grid.height) : row * grid.cellM;
      for (let i = 0; i < width; i++, node++) {
        x[node] = ringM * cosines[i];
        y[node] = ringM * sines[i];
        z[node] = downM;
      }
    }
    noise.addAtPoints(scratch, { x, y, z }, sums.fill(0));
    for (let node = 0; node < values.length; node++) values[node] = bend(sums[node]);
  });
  const across = axis(box.column - left / nodesACell, box.width, nodesACell, width, false);
  const down = axis(box.row - top / nodesACell, box.height, nodesACell, height, false);
  return interpolate(values, width, across, down, boxArray(box));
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
      else out.set(field.subarray(from, from + count), to);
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
    field.set(values.subarray(from, from + tile.width), row * grid.width + tile.column);
  }
}

/** The four weights of a cubic B-spline, which has no creases for a hillshade to show. */
const splineWeights = (t: number) => [
  (1 - t) ** 3 / 6,
  (3 * t ** 3 - 6 * t * t + 4) / 6,
  (-3 * t ** 3 + 3 * t * t + 3 * t + 1) / 6,
  t ** 3 / 6,
];

/** The same as `readSmooth`, by a cubic spline. */
export function readSpline({ width, height, values }: Raster<Numbers>, grid: LandGrid, box: Tile): Float32Array {
  const placeOf = (cell: number, scale: number) => (cell + 0.5) * scale - 0.5;
  const along = Array.from({ length: box.width }, (_, x) => placeOf(box.column + x, width / grid.width));
  const first = Math.floor(along[0]) - 1;
  const starts = Int32Array.from(along, (u) => Math.floor(u) - 1 - first);
  const weights = Float32Array.from(along.flatMap((u) => splineWeights(u - Math.floor(u))));
  const line = new Float32Array(starts[box.width - 1] + 4);
  const columns = Int32Array.from(line, (_, i) =>
    wrapsX(grid) ? wrap(first + i, width) : clamp(first + i, 0, width - 1),
  );
  const out = boxArray(box);
  for (let y = 0, at = 0; y < box.height; y++) {
    const v = placeOf(box.row + y, height / grid.height);
    const [w0, w1, w2, w3] = splineWeights(v - Math.floor(v));
    const [r0, r1, r2, r3] = [-1, 0, 1, 2].map((tap) => clamp(Math.floor(v) + tap, 0, height - 1) * width);
    for (let i = 0; i < line.length; i++) {
      const x = columns[i];
      line[i] = w0 * values[r0 + x] + w1 * values[r1 + x] + w2 * values[r2 + x] + w3 * values[r3 + x];
    }
    for (let x = 0, w = 0; x < box.width; x++, w += 4) {
      const i = starts[x];
      out[at++] =
        weights[w] * line[i] +
        weights[w + 1] * line[i + 1] +
        weights[w + 2] * line[i + 2] +
        weights[w + 3] * line[i + 3];
    }
  }
  return out;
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
