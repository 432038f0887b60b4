/** Resampling a raster: onto a grid in two passes that each sum four terms in order, as a lone point does; or at places. */
import { numberAt, splatAt } from '../../core/kernels/simd/lanes.simd';
import { add, both, mul, mulAdd, sub } from '../../core/kernels/simd/pairs.simd';

/** As in terrain/raster/stencil.ts. */
const SNAP = 1e-7;

/** As STENCIL in terrain/raster/stencil.ts. */
enum Stencil {
  Cell = 4,
  Length = 7,
}

/** Interpolates one row of a block at each of `count` stencils. */
function resampleAcross(row: usize, stencils: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) {
    const stencil = stencils + i * Stencil.Length * 8;
    const cells = row + (<i32>numberAt(stencil, Stencil.Cell) - 1) * 8;
    const near = f64x2.mul(v128.load(stencil), v128.load(cells));
    const far = f64x2.mul(v128.load(stencil, 16), v128.load(cells, 16));
    const sum = f64x2.extract_lane(near, 0) + f64x2.extract_lane(near, 1) + f64x2.extract_lane(far, 0);
    store<f64>(out + i * 8, sum + f64x2.extract_lane(far, 1));
  }
}

/** Blends four such rows, `stride` bytes apart, by one stencil's weights. Returns whether any result may be NaN. */
function resampleDown(rows: usize, stride: usize, stencil: usize, count: i32, out: usize): bool {
  const first = splatAt(stencil, 0);
  const second = splatAt(stencil, 1);
  const third = splatAt(stencil, 2);
  const fourth = splatAt(stencil, 3);
  let voids = i64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const at = rows + i * 8;
    let sum = f64x2.add(f64x2.mul(first, v128.load(at)), f64x2.mul(second, v128.load(at + stride)));
    sum = f64x2.add(sum, f64x2.mul(third, v128.load(at + 2 * stride)));
    sum = f64x2.add(sum, f64x2.mul(fourth, v128.load(at + 3 * stride)));
    voids = v128.or(voids, f64x2.ne(sum, sum));
    if (i + 1 < count) v128.store(out + i * 8, sum);
    else v128.store64_lane(out + i * 8, sum, 0);
  }
  return v128.any_true(voids);
}

/**
 * Resamples a square block onto the columns and rows whose stencils are given. `lines` has room for `side` rows of
 * `width`, and then for `side` bytes. Returns whether any result may be NaN.
 */
export function resampleBlock(
  block: usize,
  side: i32,
  columns: usize,
  width: i32,
  rows: usize,
  height: i32,
  lines: usize,
  out: usize,
  outWidth: i32,
): bool {
  const isDone = lines + 8 * side * width;
  for (let line = 0; line < side; line += 16) v128.store(isDone + line, i8x16.splat(0));
  let metVoid = false;
  for (let row = 0; row < height; row++) {
    const stencil = rows + row * Stencil.Length * 8;
    const top = <i32>numberAt(stencil, Stencil.Cell) - 1;
    for (let line = top; line < top + 4; line++) {
      if (!load<u8>(isDone + line)) resampleAcross(block + 8 * line * side, columns, width, lines + 8 * line * width);
      store<u8>(isDone + line, 1);
    }
    if (resampleDown(lines + 8 * top * width, 8 * width, stencil, width, out + 8 * row * outWidth)) metVoid = true;
  }
  return metVoid;
}

/**
 * Cubic convolution at scattered places, given in cells from a raster's first cell's centre, from a patch of it that
 * starts at (left, top) and is `stride` cells wide. A place that is NaN gives NaN. Returns whether any other did.
 * The arithmetic is that of `setStencil` and a lone point, to the bit.
 */
export function resampleAt(
  patch: usize,
  left: i32,
  top: i32,
  stride: i32,
  columns: usize,
  rows: usize,
  count: i32,
  out: usize,
): bool {
  let voids = 0;
  for (let i = 0; i < count; i++) {
    const place = v128.load64_lane(rows + i * 8, v128.load64_zero(columns + i * 8), 1);
    if (v128.any_true(f64x2.ne(place, place))) {
      store<f64>(out + i * 8, NaN);
      continue;
    }
    const cell = f64x2.floor(add(place, both(SNAP)));
    const past = sub(place, cell);
    const t = v128.and(past, f64x2.ge(past, both(SNAP)));
    // Each holds a weight across and a weight down.
    const first = mul(mulAdd(mulAdd(both(-0.5), t, both(1)), t, both(-0.5)), t);
    const second = mulAdd(mul(mulAdd(both(1.5), t, both(-2.5)), t), t, both(1));
    const third = mul(mulAdd(mulAdd(both(-1.5), t, both(2)), t, both(0.5)), t);
    const fourth = mul(mul(mulAdd(both(0.5), t, both(-0.5)), t), t);
    const near = f64x2.shuffle(first, second, 0, 2);
    const far = f64x2.shuffle(third, fourth, 0, 2);
    const whole = i32x4.trunc_sat_f64x2_s_zero(cell);
    const at =
      patch + ((i32x4.extract_lane(whole, 1) - top - 1) * stride + i32x4.extract_lane(whole, 0) - left - 1) * 8;
    const upper = mul(f64x2.shuffle(first, second, 1, 3), inline.always(weighedRows(at, stride * 8, near, far)));
    const lower = mul(
      f64x2.shuffle(third, fourth, 1, 3),
      inline.always(weighedRows(at + stride * 16, stride * 8, near, far)),
    );
    const three = f64x2.extract_lane(upper, 0) + f64x2.extract_lane(upper, 1) + f64x2.extract_lane(lower, 0);
    const sum = three + f64x2.extract_lane(lower, 1);
    voids |= <i32>!(abs(sum) <= Infinity);
    store<f64>(out + i * 8, sum);
  }
  return voids !== 0;
}

/** Four cells by their weights, in one row and in the next. */
function weighedRows(cells: usize, stride: usize, near: v128, far: v128): v128 {
  const a = mul(near, v128.load(cells));
  const b = mul(near, v128.load(cells + stride));
  const c = mul(far, v128.load(cells, 16));
  const d = mul(far, v128.load(cells + stride, 16));
  const two = add(f64x2.shuffle(a, b, 0, 2), f64x2.shuffle(a, b, 1, 3));
  return add(add(two, f64x2.shuffle(c, d, 0, 2)), f64x2.shuffle(c, d, 1, 3));
}

/**
 * Turns coordinates along an axis into cells from the first cell's centre, or NaN more than `slack` cells off the raster,
 * and writes the least and the greatest to `range`. With a period, each is first brought within one east of `west`.
 */
export function placeInCells(
  values: usize,
  count: i32,
  west: f64,
  period: f64,
  origin: f64,
  step: f64,
  cells: f64,
  slack: f64,
  out: usize,
  range: usize,
): void {
  let low = f64x2.splat(Infinity);
  let high = f64x2.splat(-Infinity);
  // Only a raster that rings the body has more slack, and has its places held within it.
  const least = both(slack > SNAP ? 0 : -slack);
  const most = both(slack > SNAP ? cells : cells + slack);
  for (let i = 0; i < count; i += 2) {
    let value = i + 1 < count ? v128.load(values + i * 8) : splatAt(values, i);
    if (period > 0) {
      const turns = f64x2.div(f64x2.sub(value, f64x2.splat(west)), f64x2.splat(period));
      value = f64x2.sub(value, f64x2.mul(f64x2.floor(f64x2.add(turns, f64x2.splat(1e-12))), f64x2.splat(period)));
    }
    const fromEdge = f64x2.div(f64x2.sub(value, f64x2.splat(origin)), both(step));
    const isOn = v128.and(f64x2.ge(fromEdge, f64x2.splat(-slack)), f64x2.le(fromEdge, f64x2.splat(cells + slack)));
    const held = f64x2.sub(f64x2.pmax(f64x2.pmin(fromEdge, most), least), f64x2.splat(0.5));
    const place = v128.bitselect(held, f64x2.splat(NaN), isOn);
    // These keep their first argument when the second is NaN.
    low = f64x2.pmin(low, place);
    high = f64x2.pmax(high, place);
    v128.store(out + i * 8, place);
  }
  store<f64>(range, min(f64x2.extract_lane(low, 0), f64x2.extract_lane(low, 1)));
  store<f64>(range + 8, max(f64x2.extract_lane(high, 0), f64x2.extract_lane(high, 1)));
}

/** Writes a + b u + c u² for each u. */
export function parabolaAt(us: usize, count: i32, a: f64, b: f64, c: f64, out: usize): void {
  for (let i = 0; i < count; i += 2) {
    const u = v128.load(us + i * 8);
    const value = f64x2.add(f64x2.splat(a), f64x2.mul(u, f64x2.add(f64x2.splat(b), f64x2.mul(u, f64x2.splat(c)))));
    if (i + 1 < count) v128.store(out + i * 8, value);
    else v128.store64_lane(out + i * 8, value, 0);
  }
}
