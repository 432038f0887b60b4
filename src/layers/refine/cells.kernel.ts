/** Reads between a level's cells, and adds what was read. */
import { add, both, mul as mul2, pairAt, sub } from '../../core/kernels/simd/pairs.simd';
import { all, max, mul, narrowAt, plus, quadAt, setQuad } from '../../core/kernels/simd/quads.simd';
import { interpolateBlock } from '../../terrain/interpolate.kernel';

/** A place across and one down, and then room for four rows. */
const POINT = memory.data(64, 16);

/** Each point as a grid of one. Places count cells from the world's first, and the cells start at (column, row). */
export function splineCellsAtPoints(
  cells: usize,
  column: f64,
  row: f64,
  width: i32,
  xs: usize,
  ys: usize,
  count: i32,
  out: usize,
): void {
  for (let i = 0; i < count; i++) {
    const x = load<f64>(xs + i * 8);
    const y = load<f64>(ys + i * 8);
    const first = cells + (<i32>(floor(y) - row - 1) * width + <i32>(floor(x) - column - 1)) * 8;
    store<f64>(POINT, x - floor(x));
    store<f64>(POINT, y - floor(y), 8);
    interpolateBlock(first, width, true, POINT, 1, POINT + 8, 1, POINT + 16, out + i * 8, 1);
  }
}

/** Adds a share of float64 values to float32 ones. */
export function addNarrowed(values: usize, share: f32, count: i32, out: usize): void {
  for (let i = 0; i < count; i += 4) setQuad(out, i, plus(quadAt(out, i), share, narrowAt(values, i)));
}

/** Holds float32 values from 0 to `most`, which the spline overshoots a little, and scales them. */
export function finishField(values: usize, count: i32, most: f32, scale: f32): void {
  for (let i = 0; i < count; i += 4)
    setQuad(values, i, mul(all(scale), f32x4.pmin(max(quadAt(values, i), all(0)), all(most))));
}

/** Adds each level's share of its rise over `smooth`, times `amount` and any `weights`. All are float64. */
export function addDetail(
  coarser: usize,
  coarseShare: f64,
  finer: usize,
  fineShare: f64,
  smooth: usize,
  amount: f64,
  weights: usize,
  count: i32,
  out: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const coarse = mul2(both(coarseShare), sub(pairAt(coarser, i), pairAt(smooth, i)));
    const detail = add(coarse, mul2(both(fineShare), sub(pairAt(finer, i), pairAt(smooth, i))));
    const sum = add(pairAt(out, i), mul2(weights ? mul2(both(amount), pairAt(weights, i)) : both(amount), detail));
    if (i + 1 < count) v128.store(out + i * 8, sum);
    else v128.store64_lane(out + i * 8, sum, 0);
  }
}
