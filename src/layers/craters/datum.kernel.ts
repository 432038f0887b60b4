import { Falloff, falloff } from '../../core/kernels/simd/falloff.simd';
import { dot4, numberAt } from '../../core/kernels/simd/lanes.simd';
import { add, all, mul, quadAt, sub } from '../../core/kernels/simd/quads.simd';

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
 * at `met`, and the rest `count` places farther on. Writes the lengths of the two lists to `counts`. Their places and
 * reaches are float32, and their diameters float64.
 */
export function findFitsMet(
  x: f32,
  y: f32,
  z: f32,
  diameter: f64,
  reach: f32,
  xs: usize,
  ys: usize,
  zs: usize,
  reaches: usize,
  diameters: usize,
  first: i32,
  count: i32,
  met: usize,
  counts: usize,
): void {
  const atX = all(x);
  const atY = all(y);
  const atZ = all(z);
  // More than rounding can take away.
  const own = all(reach * 1.0001 + (abs(x) + abs(y) + abs(z)) * 1e-5);
  store<i64>(counts, 0);
  for (let i = first; i < count; i += 4) {
    const east = sub(quadAt(xs, i), atX);
    const north = sub(quadAt(ys, i), atY);
    const up = sub(quadAt(zs, i), atZ);
    const limit = add(own, quadAt(reaches, i));
    let lanes = i32x4.bitmask(f32x4.le(inline.always(dot4(east, north, up, east, north, up)), mul(limit, limit)));
    for (; lanes !== 0 && i + ctz(lanes) < count; lanes &= lanes - 1) {
      const side = <i32>(numberAt(diameters, i + ctz(lanes)) >= diameter);
      const length = load<i32>(counts + 4 * side);
      store<i32>(met + 4 * (side * count + length), i + ctz(lanes));
      store<i32>(counts + 4 * side, length + 1);
    }
  }
}
