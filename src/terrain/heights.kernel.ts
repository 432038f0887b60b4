/** Passes over a batch's float64 heights. */

/** Whether any is NaN, or farther from zero than `most`. */
export function isAnyWild(heights: usize, count: i32, most: f64): bool {
  const end = heights + count * 8;
  let tame = i64x2.splat(-1);
  for (; heights + 16 <= end; heights += 16)
    tame = v128.and(tame, f64x2.le(f64x2.abs(v128.load(heights)), f64x2.splat(most)));
  return !i64x2.all_true(tame) || (heights < end && !(abs(load<f64>(heights)) <= most));
}
