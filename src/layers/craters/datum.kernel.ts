import { Falloff, falloff } from '../../core/kernels/simd/falloff.simd';
import { dot2, numberAt } from '../../core/kernels/simd/lanes.simd';
import { add, both, mul, pairAt, sub } from '../../core/kernels/simd/pairs.simd';

/**
 * z ← z + m · (level + riseEast · east + riseNorth · north − z), where m is strength · falloff(distance) or, if that is
 * more, `mantling` times the ejecta's share (x⁻³ − X⁻³) / (1 − X⁻³), with X at `mantleEnd`. That share fades in just
 * inside the rim, to leave no step.
 */
export function drawToPlane(
  heights: usize,
  indices: usize,
  distances: usize,
  easts: usize,
  norths: usize,
  count: i32,
  level: f64,
  riseEast: f64,
  riseNorth: f64,
  strength: f64,
  shape: i32,
  start: f64,
  end: f64,
  mantling: f64,
  radius: f64,
  mantleEnd: f64,
): void {
  const last = 1 / (mantleEnd * mantleEnd * mantleEnd);
  const mantleScale = mantling / (1 / (radius * radius * radius) - last);
  const reach = max(end, mantleEnd);
  for (let i = 0; i < count; i++) {
    const distance = load<f64>(distances + i * 8);
    if (distance >= reach) continue;
    const plane = level + riseEast * load<f64>(easts + i * 8) + riseNorth * load<f64>(norths + i * 8);
    const height = heights + <usize>load<i32>(indices + i * 4) * 8;
    let share = strength * inline.always(falloff(shape, distance, start, end));
    if (distance < mantleEnd) {
      const buried =
        distance > radius
          ? mantleScale * (1 / (distance * distance * distance) - last)
          : mantling * inline.always(falloff(Falloff.Smoothstep, radius - distance, 0, 0.15 * radius));
      if (buried > share) share = buried;
    }
    store<f64>(height, load<f64>(height) + share * (plane - load<f64>(height)));
  }
}

/**
 * Lists which of the craters from `first` on have fit points that one crater may reach, as int32: those narrower than it
 * at `met`, and the rest `count` places farther on. Writes the lengths of the two lists to `counts`.
 */
export function findFitsMet(
  x: f64,
  y: f64,
  z: f64,
  diameter: f64,
  reach: f64,
  xs: usize,
  ys: usize,
  zs: usize,
  diameters: usize,
  reachPerDiameter: f64,
  first: i32,
  count: i32,
  met: usize,
  counts: usize,
): void {
  store<i64>(counts, 0);
  for (let i = first; i < count; i += 2) {
    const east = sub(pairAt(xs, i), both(x));
    const north = sub(pairAt(ys, i), both(y));
    const up = sub(pairAt(zs, i), both(z));
    const limit = add(both(reach * (1 + 1e-9)), mul(both(reachPerDiameter), pairAt(diameters, i)));
    const lanes = i64x2.bitmask(f64x2.le(inline.always(dot2(east, north, up, east, north, up)), mul(limit, limit)));
    if (lanes === 0) continue;
    for (let one = i; one < min(i + 2, count); one++) {
      if (!(lanes & (1 << (one - i)))) continue;
      const side = <i32>(numberAt(diameters, one) >= diameter);
      const length = load<i32>(counts + 4 * side);
      store<i32>(met + 4 * (side * count + length), one);
      store<i32>(counts + 4 * side, length + 1);
    }
  }
}
