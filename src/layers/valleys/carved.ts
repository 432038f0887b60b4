/** A batch on its way through the carve: put in order, and afterwards read back as heights, sand and water. */

import { clamp } from '../../core/math/curves.ts';
import type { Points } from '../../core/math/points.ts';
import { type Cover, SAND as SAND_MATERIAL } from '../../terrain/cover.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Water } from '../../terrain/water.ts';
import { CHANNEL, GROUND, LAKE_LEVEL, LAKE_SHARE, NOTCH, SAMPLE_ARRAYS, SAND, WET_SHARE, X, Y, Z } from './layout.ts';

/** It lies in kernel memory. */
export interface Carved {
  /** Those of the kernels' layout, `strideBytes` apart. */
  readonly arrays: Float64Array[];
  readonly strideBytes: number;
  /** Each sample's place in the batch. */
  readonly order: Int32Array;
}

/** The side of the kernels' chunk of samples. */
const CHUNK_SIDE = 4;
const MOST_TILE_SIDE = 32;
/** Fewer points than this are taken as they come. */
const WORTH_SORTING = 128;
const BIN_BITS = 12;

/** A batch with nothing carved yet, in groups about `groupM` across, so that each can look up its streams at once. */
export function uncarved(samples: Samples, heights: Float64Array, groupM: number): Carved {
  const { axes, count, body, positions, scratch } = samples;
  const order = scratch.array(Int32Array, count);
  if (axes) orderInTiles(axes.xs.length, axes.ys.length, groupM / samples.spacingM, order);
  else orderInBins(positions, groupM, order);
  // Not a multiple of a page, or the arrays would evict each other from the cache.
  const stride = 2 * Math.ceil(count / 2) + 24;
  const all = scratch.array(Float64Array, SAMPLE_ARRAYS * stride).fill(0);
  const arrays = Array.from({ length: SAMPLE_ARRAYS }, (_, index) =>
    all.subarray(index * stride, index * stride + count),
  );
  const { x, y, z } = positions;
  const [xs, ys, zs, ground] = [arrays[X], arrays[Y], arrays[Z], arrays[GROUND]];
  for (let i = 0; i < count; i++) {
    const from = order[i];
    const scale = z ? body.mapScale(x[from], y[from], z[from]) : 1;
    xs[i] = x[from] * scale;
    ys[i] = y[from] * scale;
    if (z) zs[i] = z[from] * scale;
    ground[i] = heights[from];
  }
  return { arrays, strideBytes: 8 * stride, order };
}

/** Small squares within tiles of about the given side. */
function orderInTiles(width: number, height: number, wanted: number, order: Int32Array): void {
  const side = clamp(CHUNK_SIDE * Math.floor(wanted / CHUNK_SIDE), CHUNK_SIDE, MOST_TILE_SIDE);
  let next = 0;
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      for (let j = top; j < Math.min(height, top + side); j += CHUNK_SIDE) {
        for (let i = left; i < Math.min(width, left + side); i += CHUNK_SIDE) {
          const [bottom, right] = [Math.min(height, j + CHUNK_SIDE), Math.min(width, i + CHUNK_SIDE)];
          for (let row = j; row < bottom; row++)
            for (let column = i; column < right; column++) order[next++] = row * width + column;
        }
      }
    }
  }
}

/** A counting sort by the cube that each point lies in. Cubes 16 apart share a bin, which costs only time. */
function orderInBins({ x, y, z }: Points, sideM: number, order: Int32Array): void {
  for (let i = 0; i < order.length; i++) order[i] = i;
  if (order.length < WORTH_SORTING) return;
  const step = (metres: number) => Math.floor(metres / sideM) & (z ? 15 : 63);
  const bins = order.map((i) =>
    z ? step(x[i]) | (step(y[i]) << 4) | (step(z[i]) << 8) : step(x[i]) | (step(y[i]) << 6),
  );
  const starts = new Int32Array(2 ** BIN_BITS + 1);
  for (let i = 0; i < bins.length; i++) starts[bins[i] + 1]++;
  for (let bin = 1; bin < starts.length; bin++) starts[bin] += starts[bin - 1];
  for (let i = 0; i < bins.length; i++) order[starts[bins[i]]++] = i;
}

/** Closes the lakes' rims, notches the channels, and lays sand on the floodplains. */
export function settle(
  { scratch }: Samples,
  { arrays, strideBytes, order }: Carved,
  heights: Float64Array,
  cover: Cover | undefined,
): void {
  scratch.kernels.closeRims(arrays[X], strideBytes, order.length);
  const [ground, notches, sand] = [arrays[GROUND], arrays[NOTCH], arrays[SAND]];
  for (let i = 0; i < order.length; i++) heights[order[i]] = ground[i] - notches[i];
  for (let i = 0; cover && i < order.length; i++)
    if (!Number.isNaN(ground[i])) cover.lay(SAND_MATERIAL, order[i], sand[i]);
}

/** A channel is full to its floor, unless a lake or the sea stands higher. */
export function flood({ arrays, order }: Carved, heights: Float64Array, seaLevelM: number, water: Water): void {
  const [ground, shares, lakesM, channels] = [arrays[GROUND], arrays[LAKE_SHARE], arrays[LAKE_LEVEL], arrays[CHANNEL]];
  for (let i = 0; i < order.length; i++) {
    const sample = order[i];
    const levelM = Math.max(ground[i], shares[i] > WET_SHARE ? lakesM[i] : seaLevelM);
    if (levelM > heights[sample] && !(water.levelsM[sample] > levelM)) water.levelsM[sample] = levelM;
    if (channels[i] > water.channels[sample]) water.channels[sample] = channels[i];
  }
}
