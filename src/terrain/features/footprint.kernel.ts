/**
 * Gathers the samples near a feature into four arrays that lie `stride` bytes apart: distance, east and north from its
 * centre, in float64 metres, and each sample's int32 index. Both kernels return how many there are.
 */
import { dot2, numberAt, splatAt } from '../../core/kernels/simd/lanes.simd';

/** As FRAME in bodies/body.ts. */
enum Frame {
  Origin = 0,
  East = 3,
  North = 6,
  Bend = 12,
}

/** The place of a coordinate among `count` evenly spaced ones, which may run either way. */
function indexOf(value: f64, values: usize, count: i32): f64 {
  const first = numberAt(values, 0);
  return ((value - first) * <f64>(count - 1)) / (numberAt(values, count - 1) - first);
}

/** For a grid on a plane. Works out each row's span, which may hold a sample too many at either end. */
export function gatherOnGrid(
  x: f64,
  y: f64,
  reach: f64,
  xs: usize,
  width: i32,
  ys: usize,
  firstRow: i32,
  lastRow: i32,
  out: usize,
  stride: usize,
): i32 {
  const centre = f64x2.splat(x);
  let count = 0;
  for (let row = firstRow; row <= lastRow; row++) {
    const north = numberAt(ys, row) - y;
    if (abs(north) > reach) continue;
    const half = sqrt(reach * reach - north * north);
    const oneEnd = width > 1 ? indexOf(x - half, xs, width) : 0;
    const otherEnd = width > 1 ? indexOf(x + half, xs, width) : 0;
    const first = <i32>min(max(ceil(min(oneEnd, otherEnd) - 1e-3), 0), <f64>width);
    const last = <i32>max(min(floor(max(oneEnd, otherEnd) + 1e-3), <f64>(width - 1)), -1);
    const norths = f64x2.splat(north);
    const northSquared = f64x2.mul(norths, norths);
    let indices = i32x4.add(i32x4.splat(row * width + first), i32x4(0, 1, 0, 0));
    for (let column = first, at = count; column <= last; column += 2, at += 2) {
      const east = f64x2.sub(v128.load(xs + column * 8), centre);
      v128.store(out + at * 8, f64x2.sqrt(f64x2.add(f64x2.mul(east, east), northSquared)));
      v128.store(out + stride + at * 8, east);
      v128.store(out + 2 * stride + at * 8, norths);
      v128.store64_lane(out + 3 * stride + at * 4, indices, 0);
      indices = i32x4.add(indices, i32x4.splat(2));
    }
    count += max(last - first + 1, 0);
  }
  return count;
}

function along(frame: usize, axis: i32, x: v128, y: v128, z: v128): v128 {
  return inline.always(dot2(splatAt(frame, axis), splatAt(frame, axis + 1), splatAt(frame, axis + 2), x, y, z));
}

/**
 * For any positions: tests `rows` runs of `length` of them, which start at `first` and lie `rowStep` apart, by their
 * chord from the frame's origin. Appends after `count` samples already gathered. `zs` is 0 on a plane.
 */
export function gatherAtPoints(
  frame: usize,
  reach: f64,
  xs: usize,
  ys: usize,
  zs: usize,
  first: i32,
  length: i32,
  rows: i32,
  rowStep: i32,
  out: usize,
  stride: usize,
  count: i32,
): i32 {
  const limit = f64x2.splat(reach);
  for (let start = first; start < first + rows * rowStep; start += rowStep) {
    for (let i = start; i < start + length; i += 2) {
      const x = f64x2.sub(v128.load(xs + i * 8), splatAt(frame, Frame.Origin));
      const y = f64x2.sub(v128.load(ys + i * 8), splatAt(frame, Frame.Origin + 1));
      const z = zs ? f64x2.sub(v128.load(zs + i * 8), splatAt(frame, Frame.Origin + 2)) : f64x2.splat(0);
      const chord = f64x2.sqrt(inline.always(dot2(x, y, z, x, y, z)));
      const inside = i64x2.bitmask(f64x2.le(chord, limit)) & (i + 1 < start + length ? 3 : 1);
      if (inside === 0) continue;
      const east = inline.always(along(frame, Frame.East, x, y, z));
      const north = inline.always(along(frame, Frame.North, x, y, z));
      // Each lane is stored, and then kept only if the count moves past it.
      v128.store64_lane(out + count * 8, chord, 0);
      v128.store64_lane(out + stride + count * 8, east, 0);
      v128.store64_lane(out + 2 * stride + count * 8, north, 0);
      store<i32>(out + 3 * stride + count * 4, i);
      count += inside & 1;
      v128.store64_lane(out + count * 8, chord, 1);
      v128.store64_lane(out + stride + count * 8, east, 1);
      v128.store64_lane(out + 2 * stride + count * 8, north, 1);
      store<i32>(out + 3 * stride + count * 4, i + 1);
      count += inside >> 1;
    }
  }
  return count;
}

/** As `gatherAtPoints`, for runs that start at multiples of their length, which `runs` lists as int32. */
export function gatherInRuns(
  frame: usize,
  reach: f64,
  xs: usize,
  ys: usize,
  zs: usize,
  runs: usize,
  runCount: i32,
  length: i32,
  out: usize,
  stride: usize,
): i32 {
  let count = 0;
  for (let run = runs; run < runs + 4 * runCount; run += 4)
    count = gatherAtPoints(frame, reach, xs, ys, zs, load<i32>(run) * length, length, 1, length, out, stride, count);
  return count;
}

/** asin(s) / s. The series is exact to float64 for the small angles that nearly all features span. */
function arcOverChord(sine: f64): f64 {
  if (sine > 0.02) return Math.asin(min(sine, 1)) / sine;
  const squared = sine * sine;
  return 1 + squared * (1.0 / 6 + squared * (3.0 / 40 + squared * (15.0 / 336)));
}

/**
 * On a whole body, turns gathered chords and tangent offsets into azimuthal equidistant ones:
 * distance = 2 R asin(chord / 2 R), with east and north scaled to that length.
 */
export function unbend(frame: usize, out: usize, stride: usize, count: i32): void {
  const perDiameter = 0.5 / numberAt(frame, Frame.Bend);
  for (let at = out; at < out + count * 8; at += 8) {
    const chord = load<f64>(at);
    const east = load<f64>(at + stride);
    const north = load<f64>(at + 2 * stride);
    const distance = chord * inline.always(arcOverChord(chord * perDiameter));
    const scale = distance / max(sqrt(east * east + north * north), 1e-100);
    store<f64>(at, distance);
    store<f64>(at + stride, east * scale);
    store<f64>(at + 2 * stride, north * scale);
  }
}
