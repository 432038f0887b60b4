/** Passes over a batch's float64 heights. */

/** Whether any is NaN, or farther from zero than `most`. */
export function isAnyWild(heights: usize, count: i32, most: f64): bool {
  const end = heights + count * 8;
  let tame = i64x2.splat(-1);
  for (; heights + 16 <= end; heights += 16)
    tame = v128.and(tame, f64x2.le(f64x2.abs(v128.load(heights)), f64x2.splat(most)));
  return !i64x2.all_true(tame) || (heights < end && !(abs(load<f64>(heights)) <= most));
}

/** heights = level + above, which is in float32. */
export function raiseHeights(heights: usize, above: usize, count: i32, level: f64): void {
  for (let i = 0; i < count; i += 2)
    v128.store(
      heights + i * 8,
      f64x2.add(f64x2.splat(level), f64x2.promote_low_f32x4(v128.load64_zero(above + i * 4))),
    );
}
