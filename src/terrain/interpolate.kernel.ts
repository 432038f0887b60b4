/** Reads a grid of samples from one block of a cached field. */
import { numberAt } from '../core/kernels/simd/lanes.simd';

/** The weights of the four nodes around a place t between the middle two (Catmull and Rom 1974). */
const WEIGHTS = memory.data(32, 16);

function storeCubicWeights(t: f64): void {
  store<f64>(WEIGHTS, 0.5 * t * (t * (2 - t) - 1));
  store<f64>(WEIGHTS, 1 + 0.5 * t * t * (3 * t - 5), 8);
  store<f64>(WEIGHTS, 0.5 * t * (1 + t * (4 - 3 * t)), 16);
  store<f64>(WEIGHTS, 0.5 * t * t * (t - 1), 24);
}

/** Interpolates the block's rows from `firstRow` to `lastRow` at each column's place, into rows of `work`. */
function alongRows(
  nodes: usize,
  side: i32,
  isCubic: bool,
  us: usize,
  width: i32,
  firstRow: i32,
  lastRow: i32,
  work: usize,
): void {
  for (let column = 0; column < width; column++) {
    const u = numberAt(us, column);
    const t = u - floor(u);
    if (isCubic) inline.always(storeCubicWeights(t));
    let from = nodes + (firstRow * side + <i32>u) * 8;
    let to = work + (firstRow * width + column) * 8;
    for (let row = firstRow; row <= lastRow; row++, from += side * 8, to += width * 8) {
      if (isCubic) {
        const low = f64x2.mul(v128.load(from), v128.load(WEIGHTS));
        const sums = f64x2.add(low, f64x2.mul(v128.load(from, 16), v128.load(WEIGHTS, 16)));
        store<f64>(to, f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1));
      } else {
        store<f64>(to, load<f64>(from) + (load<f64>(from, 8) - load<f64>(from)) * t);
      }
    }
  }
}

/**
 * `us` and `vs` are the places of the columns and rows in the block, in cells, and each runs one way. `work` holds
 * `side` rows of `width`. Rows of `out` lie `outWidth` values apart.
 */
export function interpolateBlock(
  nodes: usize,
  side: i32,
  isCubic: bool,
  us: usize,
  width: i32,
  vs: usize,
  height: i32,
  work: usize,
  out: usize,
  outWidth: i32,
): void {
  const oneEnd = <i32>numberAt(vs, 0);
  const otherEnd = <i32>numberAt(vs, height - 1);
  alongRows(nodes, side, isCubic, us, width, min(oneEnd, otherEnd), max(oneEnd, otherEnd) + (isCubic ? 3 : 1), work);
  const rowBytes = <usize>width * 8;
  for (let row = 0; row < height; row++) {
    const v = numberAt(vs, row);
    const t = f64x2.splat(v - floor(v));
    if (isCubic) inline.always(storeCubicWeights(v - floor(v)));
    const from = work + <usize>v * rowBytes;
    const to = out + row * outWidth * 8;
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const a = v128.load(from + at);
      const b = v128.load(from + rowBytes + at);
      let value: v128;
      if (isCubic) {
        const c = f64x2.mul(v128.load(from + 2 * rowBytes + at), v128.load64_splat(WEIGHTS, 16));
        const d = f64x2.mul(v128.load(from + 3 * rowBytes + at), v128.load64_splat(WEIGHTS, 24));
        const near = f64x2.add(f64x2.mul(a, v128.load64_splat(WEIGHTS)), f64x2.mul(b, v128.load64_splat(WEIGHTS, 8)));
        value = f64x2.add(near, f64x2.add(c, d));
      } else {
        value = f64x2.add(a, f64x2.mul(f64x2.sub(b, a), t));
      }
      if (at + 8 < rowBytes) v128.store(to + at, value);
      else v128.store64_lane(to + at, value, 0);
    }
  }
}
