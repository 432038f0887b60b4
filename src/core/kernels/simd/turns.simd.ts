/** Trigonometry on two float64 lanes, with angles in turns. Good to about 10⁻⁵, and the same on every machine. */

function times(value: v128, factor: f64): v128 {
  return f64x2.mul(value, f64x2.splat(factor));
}

/** c₀ + c₁ s + c₂ s² + c₃ s³ + c₄ s⁴ */
function quartic(s: v128, c0: f64, c1: f64, c2: f64, c3: f64, c4: f64): v128 {
  const high = f64x2.add(f64x2.mul(f64x2.add(times(s, c4), f64x2.splat(c3)), s), f64x2.splat(c2));
  return f64x2.add(f64x2.mul(f64x2.add(f64x2.mul(high, s), f64x2.splat(c1)), s), f64x2.splat(c0));
}

/** By the series of the sine, within a quarter turn of zero. */
export function cosTurns(turns: v128): v128 {
  const x = times(f64x2.sub(f64x2.splat(0.25), f64x2.abs(f64x2.sub(turns, f64x2.nearest(turns)))), 2 * Math.PI);
  return f64x2.mul(x, inline.always(quartic(f64x2.mul(x, x), 1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 371000)));
}

/** atan2(y, x), from −½ to ½ (Abramowitz and Stegun 1964, 4.4.47). */
export function angleTurns(y: v128, x: v128): v128 {
  const across = f64x2.abs(x);
  const up = f64x2.abs(y);
  const ratio = f64x2.div(f64x2.pmin(across, up), f64x2.pmax(f64x2.pmax(across, up), f64x2.splat(1e-300)));
  const series = inline.always(quartic(f64x2.mul(ratio, ratio), 0.999866, -0.3302995, 0.180141, -0.085133, 0.0208351));
  const eighth = times(f64x2.mul(ratio, series), 0.5 / Math.PI);
  const quarter = v128.bitselect(f64x2.sub(f64x2.splat(0.25), eighth), eighth, f64x2.gt(up, across));
  const half = v128.bitselect(f64x2.sub(f64x2.splat(0.5), quarter), quarter, f64x2.lt(x, f64x2.splat(0)));
  return v128.bitselect(f64x2.neg(half), half, f64x2.lt(y, f64x2.splat(0)));
}
