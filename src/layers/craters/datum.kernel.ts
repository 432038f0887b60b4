import { Falloff, falloff } from '../../core/kernels/simd/falloff.simd';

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
