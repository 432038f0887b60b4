/** Small operations on four float32 or two float64 lanes. */

export function lerp4(from: v128, to: v128, share: v128): v128 {
  return f32x4.add(from, f32x4.mul(share, f32x4.sub(to, from)));
}

export function clamp4(value: v128, low: f32, high: f32): v128 {
  return f32x4.pmin(f32x4.pmax(value, f32x4.splat(low)), f32x4.splat(high));
}

/** V8 builds a constant vector anew at each use, in three or four instructions. From memory it takes one. */
const QUINTIC = memory.data<f32>([6, 15, 10]);

/** 6t⁵ − 15t⁴ + 10t³ */
export function quintic4(t: v128): v128 {
  const inner = f32x4.mul(t, f32x4.sub(f32x4.mul(t, v128.load32_splat(QUINTIC)), v128.load32_splat(QUINTIC, 4)));
  return f32x4.mul(f32x4.mul(f32x4.mul(t, t), t), f32x4.add(inner, v128.load32_splat(QUINTIC, 8)));
}

export function dot4(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}

export function dot2(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f64x2.add(f64x2.add(f64x2.mul(ax, bx), f64x2.mul(ay, by)), f64x2.mul(az, bz));
}

/** One float64 of a record, in both lanes. */
export function splatAt(record: usize, index: usize): v128 {
  return v128.load64_splat(record + index * 8);
}

export function numberAt(record: usize, index: usize): f64 {
  return load<f64>(record + index * 8);
}

/** The series P of atan t = t + t³ P(t²), for t from 0 to 1, to 2e-8 (Abramowitz and Stegun 1964, 4.4.49). */
export function arcTangentSeries4(square: v128): v128 {
  let sum = f32x4.sub(f32x4.mul(square, f32x4.splat(0.0028662257)), f32x4.splat(0.0161657367));
  sum = f32x4.add(f32x4.mul(sum, square), f32x4.splat(0.0429096138));
  sum = f32x4.sub(f32x4.mul(sum, square), f32x4.splat(0.07528964));
  sum = f32x4.add(f32x4.mul(sum, square), f32x4.splat(0.1065626393));
  sum = f32x4.sub(f32x4.mul(sum, square), f32x4.splat(0.1420889944));
  sum = f32x4.add(f32x4.mul(sum, square), f32x4.splat(0.1999355085));
  return f32x4.sub(f32x4.mul(sum, square), f32x4.splat(0.3333314528));
}
