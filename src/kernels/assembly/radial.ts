/** Radial profiles, added to `out` at each of `count` distances. In float64, so the wall of a basin is smooth underfoot. */
import { splatAt } from './lib/lanes';

/** As PIECE in layers/craters/profiles.ts. */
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
  const half = f64x2.splat(0.5);
  const toWhole = f64x2.splat(4503599627370496.0); // 2⁵²: adding it rounds, and leaves the integer in the low bits
  for (let at = 0; at < count * 8; at += 16) {
    // In this order, a stray value in a spare lane also comes out as a valid node.
    const position = f64x2.pmin(last, f64x2.abs(f64x2.mul(v128.load(distances + at), nodesPerMetre)));
    const whole = f64x2.add(position, toWhole);
    const t = f64x2.sub(position, f64x2.sub(whole, toWhole));
    const left = inline.always(blendAt(first, second, i32x4.extract_lane(whole, 0), shares));
    const right = inline.always(blendAt(first, second, i32x4.extract_lane(whole, 2), shares));
    const before = f64x2.promote_low_f32x4(v128.shuffle<f32>(left, right, 0, 4, 1, 5));
    const middle = f64x2.promote_low_f32x4(v128.shuffle<f32>(right, left, 5, 1, 4, 0));
    const after = f64x2.promote_low_f32x4(v128.shuffle<f32>(left, right, 2, 6, 3, 7));
    const behind = f64x2.sub(half, t);
    const ahead = f64x2.add(half, t);
    const fromBefore = f64x2.mul(f64x2.mul(behind, behind), f64x2.sub(before, middle));
    const fromAfter = f64x2.mul(f64x2.mul(ahead, ahead), f64x2.sub(after, middle));
    const height = f64x2.add(middle, f64x2.mul(half, f64x2.add(fromBefore, fromAfter)));
    v128.store(out + at, f64x2.add(v128.load(out + at), f64x2.mul(weights, height)));
  }
}
