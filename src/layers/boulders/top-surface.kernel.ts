/** The upper surface of a triangle mesh at scattered samples. */
import { numberAt, splatAt } from '../../core/kernels/simd/lanes.simd';
import { add, both, mul, pairAt, raise, sub } from '../../core/kernels/simd/pairs.simd';

/** Samples this far outside a triangle, as a share of its size, count as in it, so that none slips between two. */
const SLACK = 1e-9;
/** So few samples are tested against every triangle near any of them. */
const LEAF = 8;

/** A triangle that faces up, in float64: its first corner, the other two from that one, and twice its area in plan. */
enum Face {
  AX,
  AY,
  BX,
  BY,
  CX,
  CY,
  AZ,
  BZ,
  CZ,
  Area,
  /** Four float32: the least x and y, and minus the greatest. */
  Box,
  Length = 12,
}

/** For the faces, and for a list of them at each depth of the search. */
export function topSurfaceBytes(triangleCount: i32, count: i32): i32 {
  return (triangleCount + 1) * (8 * Face.Length + 4 * (34 - clz(count)));
}

/**
 * out = matrix · (x, y, z, 1) for each vertex, as three float64. The matrix is three rows of four. Returns how far the
 * farthest lies from the z axis.
 */
export function placeVertices(vertices: usize, vertexCount: i32, matrix: usize, out: usize): f64 {
  const perX = f64x2(numberAt(matrix, 0), numberAt(matrix, 4));
  const perY = f64x2(numberAt(matrix, 1), numberAt(matrix, 5));
  const perZ = f64x2(numberAt(matrix, 2), numberAt(matrix, 6));
  const shift = f64x2(numberAt(matrix, 3), numberAt(matrix, 7));
  let most = both(0);
  for (let from = vertices; from < vertices + 24 * vertexCount; from += 24, out += 24) {
    const level = add(mul(perX, splatAt(from, 0)), mul(perY, splatAt(from, 1)));
    const plan = add(add(level, mul(perZ, splatAt(from, 2))), shift);
    const z = numberAt(matrix, 8) * numberAt(from, 0) + numberAt(matrix, 9) * numberAt(from, 1);
    v128.store(out, plan);
    store<f64>(out, z + numberAt(matrix, 10) * numberAt(from, 2) + numberAt(matrix, 11), 16);
    const squares = mul(plan, plan);
    most = f64x2.pmax(most, add(squares, f64x2.shuffle(squares, squares, 1, 0)));
  }
  return sqrt(f64x2.extract_lane(most, 0));
}

/** Rounding keeps order, so boxes that meet in float64 still do. */
function boxOf(first: v128, second: v128): v128 {
  return v128.shuffle<i64>(f32x4.demote_f64x2_zero(first), f32x4.demote_f64x2_zero(second), 0, 2);
}

/** Writes each sample's greatest z to `out`, or −∞. Triangles are three int32 each. */
export function topSurface(
  vertices: usize,
  triangles: usize,
  triangleCount: i32,
  xs: usize,
  ys: usize,
  count: i32,
  work: usize,
  out: usize,
): void {
  for (let i = 0; i < count; i += 2) v128.store(out + 8 * i, both(-Infinity));
  const list = work + (triangleCount + 1) * 8 * Face.Length;
  let face = work;
  let end = list;
  for (let at = triangles; at < triangles + 12 * triangleCount; at += 12) {
    const a = vertices + 24 * load<i32>(at);
    const b = vertices + 24 * load<i32>(at, 4);
    const c = vertices + 24 * load<i32>(at, 8);
    const origin = v128.load(a);
    const toB = sub(v128.load(b), origin);
    const toC = sub(v128.load(c), origin);
    const products = mul(toB, f64x2.shuffle(toC, toC, 1, 0));
    const area = f64x2.extract_lane(products, 0) - f64x2.extract_lane(products, 1);
    const low = f64x2.pmin(origin, f64x2.pmin(v128.load(b), v128.load(c)));
    const high = f64x2.pmax(origin, f64x2.pmax(v128.load(b), v128.load(c)));
    v128.store(face, origin, 8 * Face.AX);
    v128.store(face, toB, 8 * Face.BX);
    v128.store(face, toC, 8 * Face.CX);
    store<f64>(face, numberAt(a, 2), 8 * Face.AZ);
    store<f64>(face, numberAt(b, 2) - numberAt(a, 2), 8 * Face.BZ);
    store<f64>(face, numberAt(c, 2) - numberAt(a, 2), 8 * Face.CZ);
    store<f64>(face, area, 8 * Face.Area);
    v128.store(face, inline.always(boxOf(low, f64x2.neg(high))), 8 * Face.Box);
    // Each is written, and kept only if the ends move past it: a branch here would be wrong half the time.
    store<usize>(end, face);
    end += 4 * <i32>(area > 0);
    face += 8 * Face.Length * <i32>(area > 0);
  }
  search(list, end, xs, ys, count, out);
}

/** Halves a run of samples, which lie near each other, and hands each half the listed faces that meet the run's box. */
function search(list: usize, end: usize, xs: usize, ys: usize, count: i32, out: usize): void {
  let low = both(Infinity);
  let high = both(-Infinity);
  for (let i = 0; i < count; i++) {
    const place = v128.load64_lane(ys + 8 * i, v128.load64_zero(xs + 8 * i), 1);
    low = f64x2.pmin(low, place);
    high = f64x2.pmax(high, place);
  }
  const box = inline.always(boxOf(high, f64x2.neg(low)));
  let kept = end;
  for (let at = list; at < end; at += 4) {
    const face = load<usize>(at);
    store<usize>(kept, face);
    kept += 4 * <i32>(i32x4.bitmask(f32x4.le(v128.load(face, 8 * Face.Box), box)) === 15);
  }
  if (count > LEAF && kept > end + 8) {
    const half = (count >> 2) << 1;
    search(end, kept, xs, ys, half, out);
    search(end, kept, xs + 8 * half, ys + 8 * half, count - half, out + 8 * half);
  } else for (let at = end; at < kept; at += 4) inline.always(raiseToFace(load<usize>(at), xs, ys, count, out));
}

function raiseToFace(face: usize, xs: usize, ys: usize, count: i32, out: usize): void {
  const area = splatAt(face, Face.Area);
  const least = mul(both(-SLACK), area);
  for (let i = 0; i < count; i += 2) {
    const x = sub(pairAt(xs, i), splatAt(face, Face.AX));
    const y = sub(pairAt(ys, i), splatAt(face, Face.AY));
    const towardB = sub(mul(x, splatAt(face, Face.CY)), mul(y, splatAt(face, Face.CX)));
    const towardC = sub(mul(splatAt(face, Face.BX), y), mul(splatAt(face, Face.BY), x));
    const inside = f64x2.ge(f64x2.pmin(f64x2.pmin(towardB, towardC), sub(sub(area, towardB), towardC)), least);
    const rise = f64x2.div(add(mul(towardB, splatAt(face, Face.BZ)), mul(towardC, splatAt(face, Face.CZ))), area);
    raise(out + 8 * i, v128.bitselect(add(splatAt(face, Face.AZ), rise), both(-Infinity), inside));
  }
}
