/** Arithmetic on four float32 lanes, named briefly enough for formulas to read as formulas. */

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function max(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/** sum + factor · value */
export function plus(sum: v128, factor: f32, value: v128): v128 {
  return f32x4.add(sum, f32x4.mul(f32x4.splat(factor), value));
}

export function not(share: v128): v128 {
  return f32x4.sub(f32x4.splat(1), share);
}

/** Held to [0, 1]. NaN gives 0. */
export function unit(value: v128): v128 {
  return f32x4.pmin(f32x4.splat(1), f32x4.pmax(f32x4.splat(0), value));
}

/** From 0 at one value to 1 at the other, along 3t² − 2t³. NaN gives 0. */
export function ramp(value: v128, from: f32, to: f32): v128 {
  const t = inline.always(unit(mul(sub(value, all(from)), all(1 / (to - from)))));
  return mul(mul(t, t), sub(all(3), add(t, t)));
}

/** Values `index` to `index + 3` of an array of float32. */
export function quadAt(values: usize, index: i32): v128 {
  return v128.load(values + index * 4);
}

/** The same, of an array of float64. */
export function narrowAt(values: usize, index: i32): v128 {
  const low = f32x4.demote_f64x2_zero(v128.load(values + index * 8));
  return v128.shuffle<i64>(low, f32x4.demote_f64x2_zero(v128.load(values + index * 8, 16)), 0, 2);
}

export function setQuad(values: usize, index: i32, quad: v128): void {
  v128.store(values + index * 4, quad);
}

/** Rounds four numbers down, holds them to [0, 255], and stores them as bytes. */
export function setBytes(bytes: usize, index: i32, quad: v128): void {
  const words = i32x4.trunc_sat_f32x4_s(quad);
  const halves = i16x8.narrow_i32x4_s(words, words);
  v128.store32_lane(bytes + index, i8x16.narrow_i16x8_u(halves, halves), 0);
}

/** sum + a · x + b · y, and so on. */
export function plus2(sum: v128, a: f32, x: v128, b: f32, y: v128): v128 {
  return add(sum, add(mul(all(a), x), mul(all(b), y)));
}

export function plus3(sum: v128, a: f32, x: v128, b: f32, y: v128, c: f32, z: v128): v128 {
  return add(add(sum, mul(all(a), x)), add(mul(all(b), y), mul(all(c), z)));
}
