/** Arithmetic on two float64 lanes, named briefly enough for formulas to read as formulas. */

export function both(value: f64): v128 {
  return f64x2.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

/** a·b + c·d */
export function products(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), f64x2.mul(c, d));
}

/** 3t² − 2t³, with t held to [0, 1]. NaN gives 0. */
export function smoothstep2(value: v128): v128 {
  const t = f64x2.pmin(both(1), f64x2.pmax(both(0), value));
  return mul(mul(t, t), sub(both(3), add(t, t)));
}

/** Values `index` and `index + 1` of an array. */
export function pairAt(values: usize, index: i32): v128 {
  return v128.load(values + index * 8);
}

/** a·b + c */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

export function square(value: v128): v128 {
  return f64x2.mul(value, value);
}

export function oneLess(value: v128): v128 {
  return f64x2.sub(f64x2.splat(1), value);
}

export function toUnit(value: v128): v128 {
  return f64x2.pmin(f64x2.pmax(value, f64x2.splat(0)), f64x2.splat(1));
}

/** Raises the pair at an address to at least the values. */
export function raise(address: usize, values: v128): void {
  v128.store(address, f64x2.pmax(v128.load(address), values));
}
