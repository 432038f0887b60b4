/** What `tiles.json` says of a tile's heights. */
import { all, quadAt } from '../../core/kernels/simd/quads.simd';

/**
 * Carries a tally on over `count` float32 heights. It is four float64: the lowest and the highest height, and how many
 * are above the sea and outside a range.
 */
export function tallyHeights(heights: usize, count: i32, lowM: f32, highM: f32, tally: usize): void {
  let lowest = all(<f32>load<f64>(tally));
  let highest = all(<f32>load<f64>(tally, 8));
  let land = 0;
  let clipped = 0;
  for (let i = 0; i < count; i += 4) {
    // Lanes past the end are NaN, which passes no test.
    const heightM = v128.or(quadAt(heights, i), i32x4.ge_s(i32x4(0, 1, 2, 3), i32x4.splat(count - i)));
    lowest = f32x4.pmin(lowest, heightM);
    highest = f32x4.pmax(highest, heightM);
    land += popcnt(i32x4.bitmask(f32x4.gt(heightM, all(0))));
    clipped += popcnt(i32x4.bitmask(v128.or(f32x4.lt(heightM, all(lowM)), f32x4.gt(heightM, all(highM)))));
  }
  lowest = f32x4.pmin(lowest, v128.shuffle<i64>(lowest, lowest, 1, 0));
  highest = f32x4.pmax(highest, v128.shuffle<i64>(highest, highest, 1, 0));
  store<f64>(tally, min(f32x4.extract_lane(lowest, 0), f32x4.extract_lane(lowest, 1)));
  store<f64>(tally, max(f32x4.extract_lane(highest, 0), f32x4.extract_lane(highest, 1)), 8);
  store<f64>(tally, load<f64>(tally, 16) + land, 16);
  store<f64>(tally, load<f64>(tally, 24) + clipped, 24);
}
