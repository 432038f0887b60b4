// Resampling, along rows and then down columns. Each cell has the place of its first node, and four weights. Two nodes
// are blended by the first weight alone, so that an even field stays exactly even.

import { f32At, i32At } from './drainage/cells.simd';

export function resampleRows(
  source: usize,
  stride: i32,
  rows: i32,
  starts: usize,
  weights: usize,
  isSpline: bool,
  count: i32,
  out: usize,
): void {
  for (let y = 0; y < rows; y++, source += stride * 4) {
    for (let x = 0; x < count; x++, out += 4) {
      const at = source + <usize>inline.always(i32At(starts, x)) * 4;
      if (isSpline) {
        const terms = f32x4.mul(v128.load(at), v128.load(weights + <usize>x * 16));
        const pairs = f32x4.add(terms, v128.shuffle<f32>(terms, terms, 2, 3, 0, 1));
        store<f32>(out, f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1));
      } else store<f32>(out, load<f32>(at) + inline.always(f32At(weights, 4 * x)) * (load<f32>(at, 4) - load<f32>(at)));
    }
  }
}

/** It may write up to three values past the last row's end. */
export function resampleColumns(
  lines: usize,
  count: i32,
  starts: usize,
  weights: usize,
  isSpline: bool,
  rows: i32,
  out: usize,
): void {
  const row = <usize>count * 4;
  for (let y = 0; y < rows; y++, out += row, weights += 16) {
    const first = lines + <usize>inline.always(i32At(starts, y)) * row;
    const w0 = v128.load32_splat(weights);
    const w1 = v128.load32_splat(weights, 4);
    const w2 = v128.load32_splat(weights, 8);
    const w3 = v128.load32_splat(weights, 12);
    for (let x: usize = 0; x < row; x += 16) {
      const above = v128.load(first + x);
      const below = v128.load(first + x + row);
      if (isSpline) {
        const near = f32x4.add(f32x4.mul(w0, above), f32x4.mul(w1, below));
        const far = f32x4.add(
          f32x4.mul(w2, v128.load(first + x + 2 * row)),
          f32x4.mul(w3, v128.load(first + x + 3 * row)),
        );
        v128.store(out + x, f32x4.add(near, far));
      } else v128.store(out + x, f32x4.add(above, f32x4.mul(w0, f32x4.sub(below, above))));
    }
  }
}

/** Multiplies each value by its factor, in place. */
export function multiplyCells(values: usize, factors: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    v128.store(values + at, f32x4.mul(v128.load(values + at), v128.load(factors + at)));
  }
}

/** Fills rows with the values at so many places past each row's own start in a source. */
export function pickCells(source: usize, starts: usize, rows: i32, columns: usize, count: i32, out: usize): void {
  for (let y = 0; y < rows; y++) {
    const line = source + <usize>inline.always(i32At(starts, y)) * 4;
    for (let x = 0; x < count; x++, out += 4)
      store<i32>(out, inline.always(i32At(line, inline.always(i32At(columns, x)))));
  }
}
