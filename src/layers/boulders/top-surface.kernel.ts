/** The upper surface of a triangle mesh at scattered samples, which are sorted into square bins first. */
import { numberAt } from '../../core/kernels/simd/lanes.simd';

/** Samples this far outside a triangle, as a share of its size, count as in it, so that none slips between two. */
const SLACK = 1e-9;

function binsAcross(count: i32): i32 {
  return <i32>ceil(sqrt(<f64>count)) + 1;
}

export function topSurfaceBytes(vertexCount: i32, count: i32): i32 {
  return 24 * vertexCount + 4 * (binsAcross(count) * binsAcross(count) + count);
}

function extreme(values: usize, count: i32, sign: f64): f64 {
  let most = sign * numberAt(values, 0);
  for (let i = 1; i < count; i++) if (sign * numberAt(values, i) > most) most = sign * numberAt(values, i);
  return sign * most;
}

function least(a: f64, b: f64): f64 {
  return a < b ? a : b;
}

function greatest(a: f64, b: f64): f64 {
  return a > b ? a : b;
}

/** out = matrix · (x, y, z, 1) for each vertex. The matrix is three rows of four. */
function place(vertices: usize, vertexCount: i32, matrix: usize, out: usize): void {
  for (let row = 0; row < 3; row++) {
    const x = numberAt(matrix, 4 * row);
    const y = numberAt(matrix, 4 * row + 1);
    const z = numberAt(matrix, 4 * row + 2);
    const shift = numberAt(matrix, 4 * row + 3);
    for (let at = 0; at < 24 * vertexCount; at += 24) {
      const from = vertices + at;
      store<f64>(out + at + 8 * row, x * load<f64>(from) + y * load<f64>(from, 8) + z * load<f64>(from, 16) + shift);
    }
  }
}

/** Writes each sample's greatest z to `out`, or −∞. Vertices are three float64 each, and triangles three int32. */
export function topSurface(
  vertices: usize,
  vertexCount: i32,
  matrix: usize,
  triangles: usize,
  triangleCount: i32,
  xs: usize,
  ys: usize,
  count: i32,
  work: usize,
  out: usize,
): void {
  const placed = work;
  place(vertices, vertexCount, matrix, placed);
  work += 24 * vertexCount;
  const across = binsAcross(count);
  const left = extreme(xs, count, -1);
  const right = extreme(xs, count, 1);
  const bottom = extreme(ys, count, -1);
  const top = extreme(ys, count, 1);
  const perMetre = <f64>(across - 1) / max(max(right - left, top - bottom), 1e-9);
  // Each bin holds its last sample, and each sample the one before it.
  const earlier = work + 4 * across * across;
  memory.fill(work, 0xff, 4 * across * across);
  for (let i = 0; i < count; i++) {
    const row = <i32>((numberAt(ys, i) - bottom) * perMetre);
    const bin = work + 4 * (row * across + <i32>((numberAt(xs, i) - left) * perMetre));
    store<i32>(earlier + 4 * i, load<i32>(bin));
    store<i32>(bin, i);
    store<f64>(out + 8 * i, -Infinity);
  }
  for (let at = triangles; at < triangles + 12 * triangleCount; at += 12) {
    const a = placed + 24 * load<i32>(at);
    const b = placed + 24 * load<i32>(at, 4);
    const c = placed + 24 * load<i32>(at, 8);
    const ax = load<f64>(a);
    const ay = load<f64>(a, 8);
    const bx = load<f64>(b) - ax;
    const by = load<f64>(b, 8) - ay;
    const cx = load<f64>(c) - ax;
    const cy = load<f64>(c, 8) - ay;
    const area = bx * cy - by * cx;
    if (area <= 0) continue;
    const origin = v128.load(a);
    const low = f64x2.pmin(origin, f64x2.pmin(v128.load(b), v128.load(c)));
    const high = f64x2.pmax(origin, f64x2.pmax(v128.load(b), v128.load(c)));
    const from = f64x2.pmax(low, f64x2(left, bottom));
    const to = f64x2.pmin(high, f64x2(right, top));
    if (v128.any_true(f64x2.gt(from, to))) continue;
    const lastRow = <i32>((f64x2.extract_lane(to, 1) - bottom) * perMetre);
    const firstColumn = <i32>((f64x2.extract_lane(from, 0) - left) * perMetre);
    const lastColumn = <i32>((f64x2.extract_lane(to, 0) - left) * perMetre);
    for (let row = <i32>((f64x2.extract_lane(from, 1) - bottom) * perMetre); row <= lastRow; row++) {
      for (let bin = row * across + firstColumn; bin <= row * across + lastColumn; bin++) {
        for (let i = load<i32>(work + 4 * bin); i >= 0; i = load<i32>(earlier + 4 * i)) {
          const x = numberAt(xs, i) - ax;
          const y = numberAt(ys, i) - ay;
          const towardB = x * cy - y * cx;
          const towardC = bx * y - by * x;
          if (least(least(towardB, towardC), area - towardB - towardC) < -SLACK * area) continue;
          const az = load<f64>(a, 16);
          const z = az + (towardB * (load<f64>(b, 16) - az) + towardC * (load<f64>(c, 16) - az)) / area;
          store<f64>(out + 8 * i, greatest(z, numberAt(out, i)));
        }
      }
    }
  }
}
