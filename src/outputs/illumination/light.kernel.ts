/** Passes a disc through the sky of every cell. */
import { add, all, max, mul, quadAt, setQuad, sub } from '../../core/kernels/simd/quads.simd';
import { MOMENT_FLOATS, RUN } from './layout';

/** A run's horizons in one direction are followed by the least and the greatest of them. */
const SLOT_BYTES = 4 * RUN + 16;

/**
 * The share of a disc above a straight edge u radii below its middle is ½ + (u √(1 − u²) + asin u) / π. These factors of
 * u, u³ and u⁵ follow it to 0.002, and give exactly 0 once the disc has set.
 */
const SHARE_FACTORS = memory.data<f32>([0.6328125, -0.078125, -0.0546875, 0.5, 1, -1]);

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

function between(one: usize, other: usize, i: i32, weight: v128): v128 {
  return add(quadAt(one, i), mul(weight, sub(quadAt(other, i), quadAt(one, i))));
}

/** Most moments find the whole run lit or dark, and cost nothing for each cell. */
function passRun(slots: usize, moments: usize, count: i32, nights: usize, sums: usize, longest: usize): void {
  for (let i = 0; i < RUN; i += 4) {
    setQuad(nights, i, all(0));
    setQuad(sums, i, all(0));
    setQuad(longest, i, all(0));
  }
  // Constants that are loaded stay in registers. Those that are spelt out would be built again for every cell.
  const linear = v128.load32_splat(SHARE_FACTORS);
  const cubic = v128.load32_splat(SHARE_FACTORS, 4);
  const quintic = v128.load32_splat(SHARE_FACTORS, 8);
  const half = v128.load32_splat(SHARE_FACTORS, 12);
  const whole = v128.load32_splat(SHARE_FACTORS, 16);
  const set = v128.load32_splat(SHARE_FACTORS, 20);
  let lit: f32 = 0;
  let dark = 0;
  let wasLit = true;
  for (let at = moments, end = moments + 4 * MOMENT_FLOATS * count; at < end; at += 4 * MOMENT_FLOATS) {
    const one = slots + <i32>load<f32>(at) * SLOT_BYTES;
    const other = slots + <i32>load<f32>(at, 4) * SLOT_BYTES;
    const elevation = load<f32>(at, 12);
    const radius = load<f32>(at, 16);
    if (elevation + radius <= load<f32>(one, 4 * RUN) && elevation + radius <= load<f32>(other, 4 * RUN)) {
      dark++;
      continue;
    }
    const isLit =
      elevation - radius >= load<f32>(one, 4 * RUN + 4) && elevation - radius >= load<f32>(other, 4 * RUN + 4);
    if (dark > 0 || (isLit && !wasLit)) extendNights(nights, longest, <f32>dark, isLit ? 0 : 1);
    dark = 0;
    wasLit = isLit;
    if (isLit) {
      lit += load<f32>(at, 20);
      continue;
    }
    const weight = v128.load32_splat(at, 8);
    const middle = all(elevation);
    const perRadius = all(1 / radius);
    // A point in the sky needs no shares, and nobody asks for its nights.
    if (radius === 0) {
      const counted = v128.load32_splat(at, 20);
      for (let i = 0; i < RUN; i += 4)
        setQuad(
          sums,
          i,
          add(quadAt(sums, i), v128.and(counted, f32x4.lt(inline.always(between(one, other, i, weight)), middle))),
        );
      continue;
    }
    for (let i = 0; i < RUN; i += 4) {
      const u = f32x4.pmin(whole, max(set, mul(sub(middle, inline.always(between(one, other, i, weight))), perRadius)));
      const squared = mul(u, u);
      const share = add(half, mul(u, add(linear, mul(squared, add(cubic, mul(squared, quintic))))));
      const night = v128.and(add(quadAt(nights, i), whole), f32x4.eq(u, set));
      setQuad(sums, i, add(quadAt(sums, i), share));
      setQuad(nights, i, night);
      setQuad(longest, i, max(quadAt(longest, i), night));
    }
  }
  extendNights(nights, longest, <f32>dark, 0);
  for (let i = 0; i < RUN; i += 4) setQuad(sums, i, add(quadAt(sums, i), all(lit)));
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
