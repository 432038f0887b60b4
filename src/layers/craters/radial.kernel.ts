/** Radial profiles, added to `out` at each of `count` distances. In float64, so the wall of a basin is smooth underfoot. */
import { numberAt, splatAt } from '../../core/kernels/simd/lanes.simd';
import { addWidened } from './polar.simd';

/** As PIECE in terms.ts. */
enum Piece {
  End,
  Origin,
  Scale,
  Constant,
  InverseCube = 8,
  Length,
}

/** c₀ + c₁t + … + c₄t⁴ + e / x³, with t = (x − origin) · scale. */
function pieceAt(piece: usize, x: v128): v128 {
  const t = f64x2.mul(f64x2.sub(x, splatAt(piece, Piece.Origin)), splatAt(piece, Piece.Scale));
  let value = splatAt(piece, Piece.Constant + 4);
  value = f64x2.add(f64x2.mul(value, t), splatAt(piece, Piece.Constant + 3));
  value = f64x2.add(f64x2.mul(value, t), splatAt(piece, Piece.Constant + 2));
  value = f64x2.add(f64x2.mul(value, t), splatAt(piece, Piece.Constant + 1));
  value = f64x2.add(f64x2.mul(value, t), splatAt(piece, Piece.Constant));
  if (load<f64>(piece + Piece.InverseCube * 8) === 0) return value;
  return f64x2.add(value, f64x2.div(splatAt(piece, Piece.InverseCube), f64x2.mul(f64x2.mul(x, x), x)));
}

/** A profile in pieces, each up to and including its end in radii, held above `floor`. It is 0 past the last. */
export function addPieces(
  pieces: usize,
  pieceCount: i32,
  floor: f64,
  weight: f64,
  radius: f64,
  distances: usize,
  count: i32,
  out: usize,
): void {
  const radii = f64x2.splat(radius);
  const floors = f64x2.splat(floor);
  const weights = f64x2.splat(weight);
  const end = pieces + pieceCount * Piece.Length * 8;
  for (let at = 0; at < count * 8; at += 16) {
    const x = f64x2.div(v128.load(distances + at), radii);
    let height = f64x2.splat(0);
    let open = i64x2.splat(-1);
    for (let piece = pieces; piece < end; piece += Piece.Length * 8) {
      const within = v128.and(open, f64x2.le(x, splatAt(piece, Piece.End)));
      if (!v128.any_true(within)) continue;
      height = v128.bitselect(f64x2.pmax(inline.always(pieceAt(piece, x)), floors), height, within);
      open = v128.andnot(open, within);
      if (!v128.any_true(open)) break;
    }
    v128.store(out + at, f64x2.add(v128.load(out + at), f64x2.mul(weights, height)));
  }
}

function blendAt(first: usize, second: usize, node: i32, share: v128): v128 {
  const from = v128.load(first + node * 4);
  return f32x4.add(from, f32x4.mul(share, f32x4.sub(v128.load(second + node * 4), from)));
}

/** From the three nodes around each of four samples, one of those nodes for all four. */
function nodesOf(a: v128, b: v128, c: v128, d: v128, node: i32): v128 {
  if (node === 2)
    return v128.shuffle<i64>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 2);
  const ab = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const cd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  return node === 0 ? v128.shuffle<i64>(ab, cd, 0, 2) : v128.shuffle<i64>(ab, cd, 1, 3);
}

/** What a quadratic B-spline adds to the middle node, at t from −½ to ½ of an interval past it. */
function splineChange(a: v128, b: v128, c: v128, d: v128, t: v128): v128 {
  const half = f32x4.splat(0.5);
  const middle = inline.always(nodesOf(a, b, c, d, 1));
  const behind = f32x4.sub(half, t);
  const ahead = f32x4.add(half, t);
  const fromBefore = f32x4.mul(f32x4.mul(behind, behind), f32x4.sub(inline.always(nodesOf(a, b, c, d, 0)), middle));
  const fromAfter = f32x4.mul(f32x4.mul(ahead, ahead), f32x4.sub(inline.always(nodesOf(a, b, c, d, 2)), middle));
  return f32x4.mul(half, f32x4.add(fromBefore, fromAfter));
}

/** A node and a small change from it are summed in float64, which keeps the change's digits. */
function addLowLanes(out: usize, node: v128, change: v128, weights: v128): void {
  const height = f64x2.add(f64x2.promote_low_f32x4(node), f64x2.promote_low_f32x4(change));
  v128.store(out, f64x2.add(v128.load(out), f64x2.mul(weights, height)));
}

/**
 * A blend of two float32 tables that each hold nodes −1 to `intervals` + 1, read by a quadratic B-spline: straight lines
 * between nodes would show as rings under a low sun. It is 0 from the last interval on.
 */
export function addTables(
  first: usize,
  second: usize,
  share: f32,
  intervals: i32,
  weight: f64,
  reach: f64,
  distances: usize,
  count: i32,
  out: usize,
): void {
  const nodesPerMetre = f64x2.splat(<f64>intervals / reach);
  const last = f64x2.splat(<f64>intervals);
  const shares = f32x4.splat(share);
  const weights = f64x2.splat(weight);
  const toWhole = f64x2.splat(4503599627370496.0); // 2⁵²: adding it rounds, and leaves the integer in the low bits
  for (let at = 0; at < count * 8; at += 32) {
    // In this order, a stray value in a spare lane also comes out as a valid node.
    const low = f64x2.pmin(last, f64x2.abs(f64x2.mul(v128.load(distances + at), nodesPerMetre)));
    const high = f64x2.pmin(last, f64x2.abs(f64x2.mul(v128.load(distances + at, 16), nodesPerMetre)));
    const lowNodes = f64x2.add(low, toWhole);
    const highNodes = f64x2.add(high, toWhole);
    const lowT = f32x4.demote_f64x2_zero(f64x2.sub(low, f64x2.sub(lowNodes, toWhole)));
    const highT = f32x4.demote_f64x2_zero(f64x2.sub(high, f64x2.sub(highNodes, toWhole)));
    const t = v128.shuffle<i64>(lowT, highT, 0, 2);
    const a = inline.always(blendAt(first, second, i32x4.extract_lane(lowNodes, 0), shares));
    const b = inline.always(blendAt(first, second, i32x4.extract_lane(lowNodes, 2), shares));
    const c = inline.always(blendAt(first, second, i32x4.extract_lane(highNodes, 0), shares));
    const d = inline.always(blendAt(first, second, i32x4.extract_lane(highNodes, 2), shares));
    const middle = inline.always(nodesOf(a, b, c, d, 1));
    const change = inline.always(splineChange(a, b, c, d, t));
    inline.always(addLowLanes(out + at, middle, change, weights));
    inline.always(
      addLowLanes(
        out + at + 16,
        v128.shuffle<i64>(middle, middle, 1, 1),
        v128.shuffle<i64>(change, change, 1, 1),
        weights,
      ),
    );
  }
}

/** Room for a blended table, and for two float32 for each column. */
export function tablesOnGridBytes(intervals: i32, width: i32): i32 {
  return 4 * (intervals + 8 + 2 * (width + 4));
}

/**
 * As `addTables`, straight onto the heights of a box of a grid on a plane. In float32, so only for small craters. Each
 * loop is short enough for the compiler to keep its values in registers.
 */
export function addTablesOnGrid(
  first: usize,
  second: usize,
  share: f32,
  intervals: i32,
  weight: f32,
  reach: f64,
  x: f64,
  y: f64,
  xs: usize,
  ys: usize,
  columns: i32,
  rows: i32,
  width: i32,
  work: usize,
  heights: usize,
): void {
  for (let node = 0; node < intervals + 4; node += 4)
    v128.store(
      work + 4 * node,
      f32x4.mul(inline.always(blendAt(first, second, node, f32x4.splat(share))), f32x4.splat(weight)),
    );
  const perMetre = <f64>intervals / reach;
  const last = f32x4.splat(<f32>intervals);
  const squares = work + 4 * (intervals + 8);
  const places = squares + 4 * (columns + 4);
  v128.store(squares + 4 * columns, f32x4.splat(Infinity));
  for (let i = 0; i < columns; i++) {
    const east = (numberAt(xs, i) - x) * perMetre;
    store<f32>(squares + 4 * i, <f32>(east * east));
  }
  const toWhole = f32x4.splat(8388608); // 2²³
  // The span of columns within reach, which moves little from row to row.
  let from = 0;
  let to = columns;
  for (let row = 0; row < rows; row++) {
    const north = (numberAt(ys, row) - y) * perMetre;
    const room = <f32>(<f64>(intervals * intervals) - north * north);
    while (from > 0 && load<f32>(squares + 4 * from - 4) < room) from--;
    while (to < columns && load<f32>(squares + 4 * to) < room) to++;
    while (
      from + 1 < to &&
      load<f32>(squares + 4 * from) >= room &&
      load<f32>(squares + 4 * from) > load<f32>(squares + 4 * from, 4)
    )
      from++;
    while (
      from + 1 < to &&
      load<f32>(squares + 4 * to - 4) >= room &&
      load<f32>(squares + 4 * to - 4) > load<f32>(squares + 4 * to - 8)
    )
      to--;
    const northSquared = f32x4.splat(<f32>(north * north));
    for (let i = 4 * from; i < 4 * to; i += 16)
      v128.store(places + i, f32x4.pmin(last, f32x4.sqrt(f32x4.add(v128.load(squares + i), northSquared))));
    let out = heights + 8 * (row * width + from);
    for (let at = places + 4 * from; at < places + 4 * to; at += 16, out += 32) {
      const place = v128.load(at);
      const whole = f32x4.add(place, toWhole);
      const nodes = i32x4.shl(i32x4.sub(whole, toWhole), 2);
      const a = v128.load(work + i32x4.extract_lane(nodes, 0));
      const b = v128.load(work + i32x4.extract_lane(nodes, 1));
      const c = v128.load(work + i32x4.extract_lane(nodes, 2));
      const d = v128.load(work + i32x4.extract_lane(nodes, 3));
      const change = inline.always(splineChange(a, b, c, d, f32x4.sub(place, f32x4.sub(whole, toWhole))));
      inline.always(addWidened(out, f32x4.add(inline.always(nodesOf(a, b, c, d, 1)), change)));
    }
  }
}
