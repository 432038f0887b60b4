/** Passes a disc through the sky of every cell. */
import { add, all, max, mul, plus, quadAt, setQuad, sub } from '../../core/kernels/simd/quads.simd';
import { MOMENT_FLOATS, RUN } from './layout';

/** A run's horizons in one direction are followed by the least and the greatest of them. */
const SLOT_BYTES = 4 * RUN + 16;

/**
 * The share of a disc above a straight edge u radii below its middle, ½ + (u √(1 − u²) + asin u) / π. The smaller part
 * is (1 − |u|)^1.5 times a parabola, to 1e-4, and exactly 0 once the disc has set.
 */
function shareAbove(u: v128): v128 {
  const size = f32x4.pmin(f32x4.abs(u), all(1));
  const rest = sub(all(1), size);
  const part = mul(mul(rest, f32x4.sqrt(rest)), add(all(0.5), mul(size, plus(all(0.11163), -0.01142, size))));
  return v128.bitselect(part, sub(all(1), part), f32x4.lt(u, all(0)));
}

/** Gathers a run's horizons, which lie far apart, where they will stay in the core's cache. */
function gatherRun(horizons: usize, planeBytes: i32, directions: i32, cells: i32, slots: usize): void {
  for (let direction = 0; direction < directions; direction++) {
    const from = horizons + direction * planeBytes;
    const slot = slots + direction * SLOT_BYTES;
    for (let i = cells; i < RUN; i++) store<f32>(from + 4 * i, load<f32>(from));
    let least = quadAt(from, 0);
    let most = least;
    for (let i = 0; i < RUN; i += 4) {
      setQuad(slot, i, quadAt(from, i));
      least = f32x4.pmin(least, quadAt(from, i));
      most = max(most, quadAt(from, i));
    }
    least = f32x4.pmin(least, v128.shuffle<i32>(least, least, 2, 3, 0, 1));
    most = max(most, v128.shuffle<i32>(most, most, 2, 3, 0, 1));
    store<f32>(slot, min(f32x4.extract_lane(least, 0), f32x4.extract_lane(least, 1)), 4 * RUN);
    store<f32>(slot, f32x4.extract_lane(max(most, v128.shuffle<i32>(most, most, 1, 0, 3, 2)), 0), 4 * RUN + 4);
  }
}

/** Counts moments at which the whole run was dark into each cell's night, which goes on unless `kept` is 0. */
function extendNights(nights: usize, longest: usize, moments: f32, kept: f32): void {
  for (let i = 0; i < RUN; i += 4) {
    const night = add(quadAt(nights, i), all(moments));
    setQuad(longest, i, max(quadAt(longest, i), night));
    setQuad(nights, i, mul(night, all(kept)));
  }
}

/** Most moments find the whole run lit or dark, and cost nothing for each cell. */
function passRun(slots: usize, moments: usize, count: i32, nights: usize, sums: usize, longest: usize): void {
  for (let i = 0; i < RUN; i += 4) {
    setQuad(nights, i, all(0));
    setQuad(sums, i, all(0));
    setQuad(longest, i, all(0));
  }
  let lit = 0;
  let dark = 0;
  let wasLit = true;
  for (let at = moments, end = moments + 4 * MOMENT_FLOATS * count; at < end; at += 4 * MOMENT_FLOATS) {
    const one = slots + <i32>load<f32>(at) * SLOT_BYTES;
    const other = slots + <i32>load<f32>(at, 4) * SLOT_BYTES;
    const elevation = load<f32>(at, 12);
    const radius = load<f32>(at, 16);
    if (elevation + radius <= min(load<f32>(one, 4 * RUN), load<f32>(other, 4 * RUN))) {
      dark++;
      continue;
    }
    const isLit = elevation - radius >= load<f32>(one, 4 * RUN + 4) && elevation - radius >= load<f32>(other, 4 * RUN + 4);
    if (dark > 0 || (isLit && !wasLit)) extendNights(nights, longest, <f32>dark, isLit ? 0 : 1);
    dark = 0;
    wasLit = isLit;
    if (isLit) {
      lit++;
      continue;
    }
    const weight = load<f32>(at, 8);
    const perRadius = all(1 / radius);
    for (let i = 0; i < RUN; i += 4) {
      const horizon = plus(quadAt(one, i), weight, sub(quadAt(other, i), quadAt(one, i)));
      const u = mul(sub(all(elevation), horizon), perRadius);
      const night = v128.and(add(quadAt(nights, i), all(1)), f32x4.le(u, all(-1)));
      setQuad(sums, i, add(quadAt(sums, i), inline.always(shareAbove(u))));
      setQuad(nights, i, night);
      setQuad(longest, i, max(quadAt(longest, i), night));
    }
  }
  extendNights(nights, longest, <f32>dark, 0);
  for (let i = 0; i < RUN; i += 4) setQuad(sums, i, add(quadAt(sums, i), all(<f32>lit)));
}

/**
 * Writes the sum of the share of a disc in view, and the most moments in a row with none of it. `horizons` is a plane
 * for each direction; they and the results have rows of `stride`, which has room for whole runs. `work` holds
 * 4 RUN + 16 bytes for each direction, and one more.
 */
export function passDisc(
  horizons: usize,
  directions: i32,
  width: i32,
  height: i32,
  stride: i32,
  moments: usize,
  count: i32,
  work: usize,
  sums: usize,
  longest: usize,
): void {
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column += RUN) {
      const at = 4 * (row * stride + column);
      gatherRun(horizons + at, 4 * stride * height, directions, width - column, work);
      passRun(work, moments, count, work + directions * SLOT_BYTES, sums + at, longest + at);
    }
  }
}
